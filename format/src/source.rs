//! Where things are written: files, places in them, and mistakes at those places.

mod display;
mod position;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use self::position::Cursor;
use crate::model::Replay;
pub use crate::place::{Place, Site};

/// A file that was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Where it was read from.
    pub path: PathBuf,
    /// Its decoded text. Empty for a packed file.
    pub text: Arc<str>,
}

/// A replay with all that it includes.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedReplay {
    /// What to play.
    pub replay: Replay,
    /// The files that [`Place::file`] counts in.
    pub files: Vec<SourceFile>,
}

/// A stretch of one line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The file.
    pub path: PathBuf,
    /// From 1, or 0 when the file as a whole is meant.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In characters.
    pub length: u32,
    /// The line itself, without its line end.
    pub line_text: String,
}

/// A mistake in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where.
    pub span: Span,
    /// How to mend it.
    pub help: Option<String>,
    /// The elements that included the file, innermost first.
    pub included_from: Vec<Span>,
}

/// Why a file cannot be used.
///
/// ```
/// # use retake_format::source::Invalid as InvalidReplay;
/// fn explain(invalid: &InvalidReplay) {
///     for diagnostic in &invalid.diagnostics {
///         eprintln!("line {}: {}", diagnostic.span.line, diagnostic.message);
///     }
/// }
/// # explain(&retake_format::parse_replay("<Chek/>", "a.xml".as_ref()).unwrap_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// Every mistake that was found; at least one.
    pub diagnostics: Vec<Diagnostic>,
    /// Every file that was read or looked for, so that a watcher knows what could mend it.
    pub files: Vec<PathBuf>,
}
