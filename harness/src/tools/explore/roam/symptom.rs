//! The ways in which a game goes wrong, and which of them are the same fault.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use retake_format::model::{Action, Check, CheckLog, LogPattern, Start};
use retake_protocol::{Flaw, LogLine, Problem};

use crate::base::text::{cut, sanitize};
use crate::judge::verdict::Cause;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(NUMBER_PATTERN).expect("it is a valid pattern"));
const NUMBER_PATTERN: &str = r"-?[0-9]+(\.[0-9]+)?";
const LONGEST_WORDING: usize = 120;

#[derive(Clone, Debug)]
pub(crate) enum Symptom {
    Panic {
        message: String,
        location: Option<String>,
    },
    /// The game has ended in this way, which is not that of quitting.
    Crash {
        how: String,
        screen: String,
    },
    /// `is_certain` if it was given the whole time that the user allows a frame.
    Hang {
        screen: String,
        is_certain: bool,
    },
    Error(LogLine),
    NotFinite(Box<Check>),
    /// A check of `--always`.
    Broken(Box<Check>),
    BadLayout(Box<Flaw>),
}

fn first_line(message: &str) -> &str {
    let line = message.trim().lines().next().unwrap_or_default();
    line.char_indices().nth(LONGEST_WORDING).map_or(line, |(end, _)| &line[..end])
}

fn wording(message: &str) -> String {
    NUMBER.replace_all(first_line(message), "#").into_owned()
}

fn on(screen: &str) -> String {
    if screen.is_empty() { String::new() } else { format!(" in {screen}") }
}

impl Symptom {
    /// What all the occurrences of one fault have in common.
    pub(crate) fn identity(&self) -> String {
        match self {
            // A dependency panics in one place for many callers, as Bevy does for any system's error.
            Self::Panic { location: Some(place), .. } if Path::new(place).is_relative() => {
                format!("panic {place}")
            }
            Self::Panic { message, .. } => format!("panic {}", wording(message)),
            Self::Crash { how, screen } => format!("crash {how} {screen}"),
            Self::Hang { screen, .. } => format!("hang {screen}"),
            Self::Error(line) => format!("error {}", wording(&line.message)),
            Self::NotFinite(check) => format!("not-finite {}", check.subject),
            Self::Broken(check) => format!("always {} {:?}", check.subject, check.conditions),
            Self::BadLayout(flaw) => format!("layout {}", flaw.identity()),
        }
    }

    /// Faults of one family may be one fault in many words.
    pub(super) fn family(&self) -> String {
        match self {
            Self::Panic { location, .. } => format!("panic {location:?}"),
            Self::Error(line) => format!("error {}", line.target),
            other => other.identity(),
        }
    }

    /// The kind, and a few words that tell it from others of that kind.
    pub(crate) fn title(&self) -> (&'static str, String) {
        match self {
            Self::Panic { message, .. } => ("panic", wording(message)),
            Self::Crash { screen, .. } => ("crash", screen.clone()),
            Self::Hang { screen, .. } => ("hang", screen.clone()),
            Self::Error(line) => ("error", wording(&line.message)),
            Self::NotFinite(check) => ("not-finite", values_of(check)),
            Self::Broken(check) => ("always", values_of(check)),
            Self::BadLayout(flaw) => ("layout", flaw.identity()),
        }
    }

    pub(crate) fn headline(&self) -> String {
        sanitize(&match self {
            Self::Panic { message, location } => {
                let at = location.as_ref().map(|place| format!(" at {place}")).unwrap_or_default();
                format!("a panic{at}: {}", first_line(message))
            }
            Self::Crash { how, screen } => format!("a crash{}: {how}", on(screen)),
            Self::Hang { screen, .. } => format!("a hang{}", on(screen)),
            Self::Error(line) => {
                format!("a line of level {} in the log: {}", line.level.name(), first_line(&line.message))
            }
            Self::NotFinite(check) => format!("a place that is not finite: {}", check.subject),
            Self::Broken(check) => format!("a check that does not always hold: {}", cut(&as_xml(check), 200)),
            Self::BadLayout(flaw) => format!("a flaw in the layout: {flaw}"),
        })
    }

    /// Whether the game cannot go on.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(self, Self::Panic { .. } | Self::Crash { .. } | Self::Hang { .. })
    }

    /// The event that makes a replay fail on it, and the frame for that if it showed on `frame`.
    pub(crate) fn check(&self, frame: u64) -> Option<(u64, Action)> {
        match self {
            Self::Panic { .. } | Self::Crash { .. } | Self::Hang { .. } => None,
            Self::NotFinite(check) | Self::Broken(check) => Some((1, Action::Check(check.clone()))),
            Self::BadLayout(_) => Some((frame, Action::CheckLayout(Box::default()))),
            Self::Error(line) => {
                let words = first_line(&line.message);
                let pattern = match Vec::from_iter(NUMBER.split(words).map(regex::escape)) {
                    pieces if pieces.len() > 1 => LogPattern::Matches(pieces.join(NUMBER_PATTERN)),
                    _ => LogPattern::Contains(words.to_owned()),
                };
                let check =
                    CheckLog { pattern, level: Some(line.level), within: 0, exists: false, message: None };
                Some((frame, Action::CheckLog(Box::new(check))))
            }
        }
    }

    /// Whether a replay with its [check](Self::check), which has failed for this cause, shows it.
    pub(crate) fn is_shown_by(&self, cause: &Cause) -> bool {
        match (self, cause, cause.problem()) {
            (Self::Panic { message, location }, Cause::Process(failure), _) => {
                failure.panic_site() == Some(location.as_ref().unwrap_or(message))
            }
            (Self::Crash { .. }, Cause::Process(failure), _) => {
                failure.exit_status().is_some_and(|status| !status.success())
            }
            (Self::Crash { .. }, _, Some(Problem::QuitEarly { code })) => *code != 0,
            (Self::Hang { .. }, ..) => cause.is_hang(),
            (Self::Error(line), _, Some(Problem::LogForbidden { line: shown, .. })) => {
                wording(&line.message) == wording(&shown.message)
            }
            (Self::NotFinite(_) | Self::Broken(_), _, Some(Problem::Mismatch { .. })) => true,
            (Self::BadLayout(flaw), _, Some(Problem::Layout { flaws })) => {
                flaws.iter().any(|shown| shown.identity() == flaw.identity())
            }
            _ => false,
        }
    }
}

pub(crate) fn as_xml(check: &Check) -> String {
    let fps = retake_format::model::Settings::default().fps;
    retake_format::event_to_xml(Start::After(0), &Action::Check(Box::new(check.clone())), fps)
}

/// The values of the attributes that name its subject.
fn values_of(check: &Check) -> String {
    Vec::from_iter(check.subject.to_string().split('"').skip(1).step_by(2)).join(" ")
}

#[cfg(test)]
mod tests {
    use retake_format::model::Level;

    use super::*;

    fn error(message: &str) -> Symptom {
        Symptom::Error(LogLine {
            is_allowed: false,
            peer: None,
            frame: 0,
            level: Level::Error,
            target: String::new(),
            message: message.into(),
        })
    }

    fn panic(location: &str, message: &str) -> String {
        Symptom::Panic { message: message.into(), location: Some(location.into()) }.identity()
    }

    #[test]
    fn numbers_do_not_tell_errors_apart_and_the_check_takes_any() {
        let (one, other) = ("slot (3) of 12v1 is at -0.5", "slot (40) of 7v0 is at 2");
        assert_eq!(error(one).identity(), error(other).identity());
        assert_ne!(error(one).identity(), error("no slot").identity());
        let Some((9, Action::CheckLog(check))) = error(one).check(9) else { panic!("it has no check") };
        let LogPattern::Matches(pattern) = check.pattern else { panic!("it takes one number only") };
        let matches =
            [one, other, "slot 3 of 12v1 is at 1"].map(|line| Regex::new(&pattern).unwrap().is_match(line));
        assert_eq!(matches, [true, true, false]);
    }

    #[test]
    fn only_a_dependencys_panics_are_told_apart_by_their_words() {
        let outside = std::env::temp_dir().join("handler.rs:1:1").display().to_string();
        assert_eq!(panic("src/a.rs:1:1", "no Zoe"), panic("src/a.rs:1:1", "no Max"));
        assert_ne!(panic("src/a.rs:1:1", "no Zoe"), panic("src/a.rs:2:1", "no Zoe"));
        assert_ne!(panic(&outside, "error in system `jump`"), panic(&outside, "error in system `shoot`"));
    }
}
