//! `serial="true"`: one test at a time, also where each has a process of its own.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use retake_format::suite::Suite;

use super::error::LaunchError;
use super::executable::Game;
use crate::base::platform;

/// If `suite` is serial, waits until no serial test of this game's package runs. The lock is held while the
/// result lives.
pub(crate) fn lock_if_serial(game: &Game, suite: &Suite) -> Result<Option<File>, LaunchError> {
    suite.serial.then(|| lock(game)).transpose().map_err(LaunchError::Prepare)
}

fn lock(game: &Game) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    game.folder.hash(&mut hasher);
    let path = platform::private_folder()?.join(format!("serial-{:016x}", hasher.finish()));
    let file = File::options().create(true).write(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}
