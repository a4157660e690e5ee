//! CI servers, which obey commands that they find in the log. No user's text may be one.

use std::env;

pub(crate) fn is_on_github() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// Whether this is a CI server. Nearly all set `CI`.
pub(crate) fn is_set() -> bool {
    let is_off =
        |value: &str| ["", "0", "false", "no", "off"].iter().any(|off| value.eq_ignore_ascii_case(off));
    env::var("CI").is_ok_and(|value| !is_off(&value)) || obeys_commands()
}

/// Whether this is GitHub Actions, Azure Pipelines or TeamCity.
pub(crate) fn obeys_commands() -> bool {
    is_on_github() || ["TF_BUILD", "TEAMCITY_VERSION"].into_iter().any(|name| env::var_os(name).is_some())
}

/// On a server that obeys commands, `text` with a space put into each.
pub(crate) fn without_commands(text: &str) -> String {
    if obeys_commands() { defuse(text) } else { text.to_owned() }
}

/// `##…[` counts anywhere in a line, and `::` at its start. Colour codes may be stripped later, so they hide nothing.
fn defuse(text: &str) -> String {
    let defuse_line = |line: &str| {
        let plain = anstream::adapter::strip_str(line).to_string();
        let starts_command = |line: &str| line.trim_start().starts_with("::");
        let marks = ["##[", "##vso[", "##teamcity["];
        if !starts_command(&plain) && !marks.iter().any(|mark| plain.contains(mark) || line.contains(mark)) {
            return line.to_owned();
        }
        let plain = if starts_command(&plain) { plain.replacen(':', ": ", 1) } else { plain };
        marks.iter().fold(plain, |line, mark| line.replace(mark, &mark.replacen("##", "## ", 1)))
    };
    text.split_inclusive(['\n', '\r']).map(defuse_line).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_command_the_server() {
        for (text, expected) in [
            ("a::b ##[error]\n   ::stop-commands::x\n", "a::b ## [error]\n   : :stop-commands::x\n"),
            ("a\r:::error::x", "a\r: ::error::x"),
            ("\x1b[1m::error::x", ": :error::x"),
            ("##vso[a] ##teamcity[b]", "## vso[a] ## teamcity[b]"),
            ("\x1b[1mplain::name\n", "\x1b[1mplain::name\n"),
        ] {
            assert_eq!(super::defuse(text), expected);
        }
    }
}
