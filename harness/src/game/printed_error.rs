//! Why a game died, by what it printed.

use std::path::Path;

use super::output::last_lines;
use super::system_error::SystemError;

/// Enough for an error with its backtrace, and the noise of shutting down.
const SEARCHED_BYTES: u64 = 1 << 20;

/// The exit codes of a Rust program that panicked, and of one whose `main` returned an `Err`.
const PANIC_CODE: i32 = 101;
const MAIN_ERROR_CODE: i32 = 1;
/// The exit code of a program that lacks a shared library.
const LOADER_CODE: i32 = 127;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum PrintedError {
    Panic {
        message: String,
        location: Option<String>,
    },
    /// From `main`, or from the system's loader.
    Other(String),
}

impl PrintedError {
    /// Searches the file with a game's output. `code` is none if a signal ended the game.
    pub(crate) fn find(output: &Path, code: Option<i32>) -> Option<Self> {
        Self::in_lines(&last_lines(output, SEARCHED_BYTES).ok()?, code)
    }

    /// Only what fits the exit code counts, since a game may print such lines and carry on.
    fn in_lines(lines: &[String], code: Option<i32>) -> Option<Self> {
        let mut rests = (0..lines.len()).map(|index| (lines[index].as_str(), &lines[index + 1..]));
        match code {
            Some(MAIN_ERROR_CODE) => rests.rev().find_map(|(line, rest)| main_error(line, rest)),
            Some(LOADER_CODE) => rests.find_map(|(line, _)| {
                Some(Self::Other(line[line.find("error while loading shared libraries")?..].to_owned()))
            }),
            // An abort is a signal, and on Windows a negative code.
            Some(PANIC_CODE | ..=-1) | None => rests.find_map(|(line, rest)| panic(line, rest)),
            Some(_) => None,
        }
    }
}

fn panic(line: &str, rest: &[String]) -> Option<PrintedError> {
    let is_message = |line: &&String| {
        !line.is_empty()
            && !["note: run with", "stack backtrace:"].iter().any(|start| line.starts_with(start))
    };
    let message = rest.iter().take_while(is_message).map(String::as_str);
    if SystemError::parse(line).is_some() {
        let message = [line].into_iter().chain(message).collect::<Vec<_>>().join("\n");
        return Some(PrintedError::Panic { message, location: None });
    }
    let location = line.strip_prefix("thread '")?.split_once(" panicked at ")?.1.strip_suffix(':')?;
    let message = message.collect::<Vec<_>>().join("\n");
    Some(PrintedError::Panic { message, location: Some(location.to_owned()) })
}

/// Some error types begin their text on the next line.
fn main_error(line: &str, rest: &[String]) -> Option<PrintedError> {
    let mut lines = [line.strip_prefix("Error:")?].into_iter().chain(rest.iter().map(String::as_str));
    lines.find(|line| !line.trim().is_empty()).map(|line| PrintedError::Other(line.trim().to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(output: &str, code: Option<i32>) -> Option<PrintedError> {
        PrintedError::in_lines(&Vec::from_iter(output.lines().map(str::to_owned)), code)
    }

    #[test]
    fn the_first_panic_is_found_with_its_place() {
        let output = "ready\n\nthread 'main' (41) panicked at src/main.rs:3:5:\nno level\n  left: 1\n\
                      note: run with `RUST_BACKTRACE=1`\nthread 'io' panicked at a.rs:1:1:\npoisoned";
        let first = PrintedError::Panic {
            message: "no level\n  left: 1".into(),
            location: Some("src/main.rs:3:5".into()),
        };
        assert_eq!(find(output, Some(101)), Some(first.clone()));
        assert_eq!(find(output, None), Some(first));
        assert_eq!(find(output, Some(3)), None);
    }

    #[test]
    fn a_systems_error_is_found_without_a_panic_line_but_not_in_the_log() {
        let message = "Encountered an error in system `game::icon`: no window";
        let found = find(
            &format!("12:00 ERROR bevy_ecs: Encountered an error in system `a`: b\n{message}"),
            Some(101),
        );
        assert_eq!(found, Some(PrintedError::Panic { message: message.into(), location: None }));
    }

    #[test]
    fn an_error_of_main_or_the_loader_counts_only_with_its_exit_code() {
        let other = |message: &str| Some(PrintedError::Other(message.into()));
        assert_eq!(
            find("Error: survived\nError: no save\n\nCaused by:\n    gone", Some(1)),
            other("no save")
        );
        assert_eq!(find("Error: \n   0: no save", Some(1)), other("0: no save"));
        assert_eq!(find("Error: survived", Some(2)), None);
        let missing = "error while loading shared libraries: libasound.so.2";
        assert_eq!(find(&format!("/a/game: {missing}"), Some(127)), other(missing));
    }
}
