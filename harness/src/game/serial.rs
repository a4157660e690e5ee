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
    let lock = || lock_file(game, "serial").and_then(|file| file.lock().map(|()| file));
    suite.serial.then(lock).transpose().map_err(LaunchError::Prepare)
}

/// It is the same file in every process that tests this game's package.
pub(super) fn lock_file(game: &Game, purpose: &str) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    game.folder.hash(&mut hasher);
    let path = platform::private_folder()?.join(format!("{purpose}-{:016x}", hasher.finish()));
    File::options().create(true).write(true).truncate(false).open(path)
}
