//! Why the harness cannot start a game. What a game does wrong is no error, but a part of its playback.

use std::io;
use std::path::PathBuf;

use crate::text::show_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LaunchError {
    #[error("there is no game at {}", show_path(.0))]
    NoGame(PathBuf),
    #[error("cannot prepare a game's temporary files: {0}")]
    Prepare(#[source] io::Error),
}
