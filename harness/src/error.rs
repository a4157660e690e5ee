//! Why a command or the test target cannot do its work. It gathers the errors of the stages below them.

use std::path::PathBuf;

use retake_format::source::Invalid;

use crate::batch::BatchError;
use crate::discover::DiscoverError;
use crate::files::WriteError;
use crate::launch::LaunchError;
use crate::outcome::Fault;
use crate::project::ProjectError;
use crate::report::{self, ReportError};
use crate::run::RunError;
use crate::status::Status;
use crate::text::show_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Discover(#[from] DiscoverError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Batch(#[from] BatchError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Report(#[from] ReportError),
    /// An error that only one command has.
    #[error(transparent)]
    Command(Box<dyn std::error::Error>),
    #[error("{} exists; add --force to replace it", show_path(.0))]
    Exists(PathBuf),
    #[error("{reason}; the recording is in {}", show_path(.instead))]
    WrittenElsewhere { reason: String, instead: PathBuf },
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("cannot watch for changes: {0}")]
    Watch(#[from] notify::Error),
    #[error("{}", invalid_text(.0))]
    Invalid(Invalid),
    /// A mistake in a file that is no test, but tells a command what to do.
    #[error("{}", invalid_text(.0))]
    InvalidArgument(Invalid),
    /// The game crashed, hung or never connected. The text is that of a failed test.
    #[error("{0}")]
    Game(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Tells the user, and gives the status to end with.
    pub(crate) fn report(&self) -> Status {
        let status = self.status();
        let has_label = matches!(self, Self::InvalidArgument(_));
        let label = if status == Status::Unusable && !has_label { "error: " } else { "" };
        say_aside!("{label}{self}");
        status
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Self::Invalid(_) | Self::Game(_) | Self::Batch(BatchError::OutOfTime) => Status::Failure,
            Self::Interrupted | Self::Batch(BatchError::Interrupted) | Self::Run(RunError::Interrupted) => {
                Status::Interrupted
            }
            _ => Status::Unusable,
        }
    }
}

fn invalid_text(invalid: &Invalid) -> String {
    let texts = Fault::of_invalid(invalid)
        .into_iter()
        .map(|fault| report::fault_text(&fault, report::colour_wanted()));
    texts.collect::<Vec<_>>().join("\n\n")
}
