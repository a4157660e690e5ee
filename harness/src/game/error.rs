//! Why the harness cannot start a game. What a game does wrong is no error, but a part of its playback.

use std::path::PathBuf;
use std::{env, io};

use crate::base::text::show_path;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LaunchError {
    #[error("there is no game at {}", show_path(.0))]
    NoGame(PathBuf),
    #[error(
        "cannot prepare a game's temporary files: {0}\nhelp: check that the temporary folder {dir} exists and has room",
        dir = show_path(&env::temp_dir())
    )]
    Prepare(#[from] io::Error),
    #[error("interrupted")]
    Interrupted,
}
