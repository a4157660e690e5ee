//! Why a tool cannot do its work. It gathers the errors of the parts below the tools.

use std::path::PathBuf;

use retake_format::source::Invalid;

use super::run::RunError;
use crate::base::files::WriteError;
use crate::base::text::show_path;
use crate::discover::DiscoverError;
use crate::game::LaunchError;
use crate::judge::outcome::{Fault, Outcome};
use crate::project::ProjectError;
use crate::report::{ReportError, failure_text, fault_text};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Discover(#[from] DiscoverError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    Write(#[from] WriteError),
    /// An error that only one tool has.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
    #[error("{} exists; add --force to replace it", show_path(.0))]
    Exists(PathBuf),
    #[error("{reason}; the recording is in {}", show_path(.instead))]
    WrittenElsewhere { reason: String, instead: PathBuf },
    #[error("{}", invalid_text(.0))]
    Invalid(Invalid),
    /// A mistake in a file that is no test, but tells a tool what to do.
    #[error("{}", invalid_text(.0))]
    InvalidArgument(Invalid),
    /// The game crashed, hung or never connected.
    #[error("{}", failure_text(.0, true))]
    Game(Box<Outcome>),
    /// The tool can do nothing with a replay that plays like this one.
    #[error("{0}")]
    Unsuitable(String),
    #[error("the time of --for was up before the replay had been played to its end")]
    OutOfTime,
}

impl Error {
    pub(crate) const INTERRUPTED: Self = Self::Launch(LaunchError::Interrupted);

    pub(crate) fn is_interruption(&self) -> bool {
        matches!(
            self,
            Self::Launch(LaunchError::Interrupted) | Self::Run(RunError::Launch(LaunchError::Interrupted))
        )
    }
}

fn invalid_text(invalid: &Invalid) -> String {
    Vec::from_iter(Fault::of_invalid(invalid).iter().map(|fault| fault_text(fault, true))).join("\n\n")
}
