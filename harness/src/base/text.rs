//! Users' text, made fit to be shown: on a terminal, in a command, as a file name.

use std::borrow::Cow;
use std::path::Path;

/// Whether a character would act on a terminal, reorder the text around it, or be refused by XML.
pub(crate) fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line, with unsafe characters spelt as Rust spells them.
pub(crate) fn sanitize(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

/// A line of a game's output without its colour codes, and of a length that can be read.
pub(crate) fn output_line(line: &str) -> String {
    let plain = anstream::adapter::strip_str(&cut(line, 4000)).to_string();
    cut(&sanitize(&plain.replace('\t', "    ")), 1000).into_owned()
}

/// At most `most` characters, and an ellipsis if there were more.
pub(crate) fn cut(text: &str, most: usize) -> Cow<'_, str> {
    match (text.len() > most).then(|| text.char_indices().nth(most)).flatten() {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// A path from where the user typed the command.
pub(crate) fn show_path(path: &Path) -> String {
    sanitize(&crate::base::paths::shown(path).to_string_lossy())
}

/// A path as a word of a command, which no program takes for an option. It has forward slashes on Windows too,
/// which every shell there leaves alone.
pub(crate) fn path_argument(path: &Path) -> String {
    let shown = crate::base::paths::with_forward_slashes(&crate::base::paths::shown(path));
    if shown.starts_with('-') { format!("./{shown}") } else { shown }
}

/// A command that this system's shell splits into exactly these words.
pub(crate) fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let quote = if cfg!(windows) { quote_for_windows } else { quote_for_posix };
    words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
}

fn quote_for_posix(word: &str) -> String {
    match shlex::try_quote(word) {
        Ok(quoted) if !word.contains(is_unsafe) => quoted.into_owned(),
        _ => {
            let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"./-_:".contains(&byte);
            let spell =
                |byte: u8| if plain(byte) { char::from(byte).into() } else { format!("\\{byte:03o}") };
            format!("$'{}'", word.bytes().map(spell).collect::<String>())
        }
    }
}

/// For both cmd and PowerShell where one spelling serves both, and else for PowerShell.
fn quote_for_windows(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "./-_:".contains(c)) {
        return word.to_owned();
    }
    // A backslash at the end would take the closing quote into the word.
    if !word.contains(|c| is_unsafe(c) || "\"“”„$`%".contains(c)) && !word.ends_with('\\') {
        return format!("\"{word}\"");
    }
    // PowerShell ends a string at a typographic quote too.
    let double = |c: char| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
    format!("'{}'", sanitize(word).chars().flat_map(double).collect::<String>())
}

/// The end of `text` as a file name that every system, URL and CI server takes as it is.
pub(crate) fn file_name(text: &str) -> String {
    let keep = |c: char| if fits_file_name(c) { c } else { '-' };
    let name: String = text.replace("::", ".").chars().map(keep).collect();
    name[name.len().saturating_sub(60)..].trim_matches('.').to_owned()
}

/// Whether it is made as [`file_name`] makes names, and so stays in its folder.
pub(crate) fn is_file_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && name.chars().all(fits_file_name)
}

fn fits_file_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || "._-".contains(character)
}

/// `1 frame`, `2 frames`.
pub(crate) fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`, each between backticks.
pub(crate) fn alternatives(words: &[String]) -> String {
    let quoted: Vec<_> = words.iter().map(|word| format!("`{}`", sanitize(word))).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_spelt_out_or_stripped() {
        assert_eq!(sanitize("a\x1b[2J\0\n\u{202e}é\u{9b}"), r"a\u{1b}[2J\u{0}\n\u{202e}é\u{9b}");
        assert_eq!(output_line("\x1b[31mred\x1b[0m\tx\x1b]0;title\x07\r"), r"red    x\r");
    }

    #[cfg(unix)]
    #[test]
    fn a_shell_reads_a_command_back_as_its_words() {
        let words = ["plain::name", "two words", "it's", "$(echo no)`x`", "a\nb\x1b'é", "*", "", "!!;#"];
        let typed = command(["printf", "%s|"].into_iter().chain(words));
        assert!(!typed.contains(is_unsafe), "{typed:?}");
        let printed = std::process::Command::new("bash").args(["-c", &typed]).output().unwrap().stdout;
        assert_eq!(String::from_utf8(printed).unwrap(), words.join("|") + "|");
    }

    #[test]
    fn a_word_on_windows_has_double_quotes_unless_a_shell_would_read_into_them() {
        for (word, quoted) in [
            ("replays/é.xml", "replays/é.xml"),
            (r"C:\it's a & b.exe", r#""C:\it's a & b.exe""#),
            ("it's $x", "'it''s $x'"),
            ("%x%", "'%x%'"),
            ("a`n", "'a`n'"),
            ("“a’", "'“a’’'"),
            (r"a\", r"'a\'"),
        ] {
            assert_eq!(quote_for_windows(word), quoted);
        }
    }

    #[test]
    fn a_file_name_stays_in_its_folder() {
        assert_eq!(file_name("../a b/é::c.png"), "-a-b--.c.png");
        assert_eq!(file_name(".."), "");
    }
}
