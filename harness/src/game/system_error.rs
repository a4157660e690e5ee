//! The message with which Bevy panics when a system, or its like, returns an `Err`.

const OPENING: &str = "Encountered an error in ";
const KINDS: [&str; 4] = ["system", "run condition", "command", "observer"];

/// How the text begins that Bevy gives for every name when it is built without its `debug` feature.
const NO_NAME: &str = "<Enable the debug feature";

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SystemError<'a> {
    /// One of [`KINDS`].
    pub(crate) kind: &'a str,
    pub(crate) name: Option<&'a str>,
    /// The error's lines, without the backtrace that may follow them.
    pub(crate) lines: Vec<&'a str>,
}

impl<'a> SystemError<'a> {
    pub(crate) fn parse(message: &'a str) -> Option<Self> {
        let (kind, rest) = message.strip_prefix(OPENING)?.split_once(" `")?;
        let (name, error) = rest.split_once("`:")?;
        let lines = error.trim_start().lines().take_while(|line| !is_backtrace(line));
        KINDS.contains(&kind).then(|| Self {
            kind,
            name: Some(name).filter(|name| !name.starts_with(NO_NAME)),
            lines: lines.filter(|line| !line.trim().is_empty()).collect(),
        })
    }

    /// As in "the system `game::set_icon`".
    pub(crate) fn subject(&self) -> String {
        match self.name {
            Some(name) => format!("the {} `{name}`", self.kind),
            None => format!("one of the game's {}s", self.kind),
        }
    }
}

/// A frame of a backtrace is an indented number, a colon and a function.
fn is_backtrace(line: &str) -> bool {
    line.starts_with(' ')
        && line.split_once(": ").is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_read_without_its_backtrace() {
        for kind in KINDS {
            let message = format!(
                "{OPENING}{kind} `a::b<c::D>`: no `x`: y\nz\n   2: a::b\n      at a.rs:1\nnote: noisy"
            );
            let expected = SystemError { kind, name: Some("a::b<c::D>"), lines: vec!["no `x`: y", "z"] };
            assert_eq!(SystemError::parse(&message), Some(expected));
        }
        assert_eq!(SystemError::parse("Encountered an error in level `one`: no door"), None);
    }
}
