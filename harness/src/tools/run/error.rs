//! Why a run cannot begin, or stops before its end.

use std::io;
use std::path::PathBuf;

use crate::base::text::{sanitize, show_path};
use crate::game::LaunchError;
use crate::report::ReportError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RunError {
    #[error("no replay has the category `{}`; {}", sanitize(.wanted), known_categories(.known))]
    NoSuchCategory { wanted: String, known: Vec<String> },
    #[error("no test is in a case named `{}`", sanitize(.0))]
    NoSuchCase(String),
    #[error("none of the {0} tests is selected")]
    NothingSelected(usize),
    #[error("cannot write {}: {source}", show_path(.path))]
    Logfile { path: PathBuf, source: io::Error },
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Report(#[from] ReportError),
}

fn known_categories(known: &[String]) -> String {
    if known.is_empty() {
        "none has any".into()
    } else {
        format!("there are: {}", sanitize(&known.join(", ")))
    }
}
