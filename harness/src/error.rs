//! Why a command cannot do its work, and the exit code of every ending.

use std::io;
use std::path::PathBuf;

use retake_format::source::Invalid;

use crate::commands::InitError;
use crate::outcome::{Fault, harmless, show_path};
use crate::project::CargoError;
use crate::report::{self, ReportError};

/// How a command or a test run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    /// A replay failed or is invalid, or a fault was found.
    Failure,
    /// A wrong call or set-up.
    Unusable,
    Interrupted,
}

impl Status {
    /// Prints what is wrong with a command line, or the help that it asked for.
    pub(crate) fn of_usage(error: &clap::Error) -> Self {
        let _ = error.print();
        if error.use_stderr() { Self::Unusable } else { Self::Success }
    }

    pub(crate) fn command_code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Failure => 1,
            Self::Unusable => 2,
            Self::Interrupted => 130,
        }
    }

    /// A test target follows libtest.
    pub(crate) fn test_code(self) -> u8 {
        match self {
            Self::Failure | Self::Unusable => 101,
            Self::Success | Self::Interrupted => self.command_code(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("there is no game at {}", show_path(.0))]
    NoGame(PathBuf),
    #[error("{} does not exist", show_path(.0))]
    NoSuchPath(PathBuf),
    #[error("{} exists; add --force to replace it", show_path(.0))]
    Exists(PathBuf),
    #[error("no replay found in {}\nA replay is a .xml file whose root is <Replay>, or a .retake file.", list(.0))]
    NoReplays(Vec<PathBuf>),
    #[error("no replay has the category `{}`; {}", harmless(.wanted), known_categories(.known))]
    NoSuchCategory { wanted: String, known: Vec<String> },
    #[error("none of the {0} tests is selected")]
    NothingSelected(usize),
    #[error("cannot prepare a game's temporary files: {0}")]
    Prepare(#[source] io::Error),
    #[error("cannot write {}: {source}", show_path(.path))]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot watch for changes: {0}")]
    Watch(#[from] notify::Error),
    #[error(transparent)]
    Cargo(#[from] CargoError),
    #[error(transparent)]
    Init(#[from] InitError),
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error("{}", invalid_text(.0))]
    Invalid(Invalid),
    /// The game crashed, hung or never connected; in the words of a failed test.
    #[error("{0}")]
    Game(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Tells the user, and gives the status to end with.
    pub(crate) fn report(&self) -> Status {
        match self {
            Self::Invalid(_) | Self::Game(_) | Self::Interrupted => anstream::eprintln!("{self}"),
            _ => anstream::eprintln!("error: {self}"),
        }
        self.status()
    }

    fn status(&self) -> Status {
        match self {
            Self::Invalid(_) | Self::Game(_) => Status::Failure,
            Self::Interrupted => Status::Interrupted,
            _ => Status::Unusable,
        }
    }
}

fn list(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| show_path(path)).collect::<Vec<_>>().join(" or ")
}

fn known_categories(known: &[String]) -> String {
    if known.is_empty() {
        "none has any".into()
    } else {
        format!("there are: {}", harmless(&known.join(", ")))
    }
}

fn invalid_text(invalid: &Invalid) -> String {
    let texts = Fault::of_invalid(invalid)
        .into_iter()
        .map(|fault| report::fault_text(&fault, report::colour_wanted()));
    texts.collect::<Vec<_>>().join("\n\n")
}
