//! Having wasm-bindgen write a module's JavaScript. It is a program and not a crate here, since its version must be
//! the game's.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use super::BrowserError;
use crate::base::paths;
use crate::base::text::show_path;

pub(super) const SCRIPT: &str = "game.js";
pub(super) const MODULE: &str = "game_bg.wasm";

/// Binds `module` into `folder`, unless that holds the bindings of the build with this `stamp` already. They stay as
/// they are for as long as the file that it gives is open.
pub(super) fn bind(module: &Path, version: &str, stamp: &str, folder: &Path) -> Result<File, BrowserError> {
    // Under nextest each test is a process, and the first binds for all.
    let take_turn = || {
        fs::create_dir_all(folder)?;
        let file = File::create(folder.join("lock"))?;
        file.lock().map(|()| file)
    };
    let turn = take_turn().map_err(BrowserError::of_file(folder))?;
    let stamp_file = folder.join("stamp");
    if fs::read_to_string(&stamp_file).is_ok_and(|stored| stored == stamp) {
        return Ok(turn);
    }
    let mut command = bindgen(version)?;
    fs::write(&stamp_file, "").map_err(BrowserError::of_file(folder))?;
    command
        .args(["--target", "web", "--no-typescript", "--out-name", "game", "--out-dir"])
        .args([folder, module]);
    let output = command.output().map_err(|error| BrowserError::Bindgen(error.to_string()))?;
    if !output.status.success() {
        return Err(BrowserError::Bindgen(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    fs::write(stamp_file, stamp).map_err(BrowserError::of_file(folder))?;
    Ok(turn)
}

fn bindgen(version: &str) -> Result<Command, BrowserError> {
    let missing = |found| BrowserError::NoBindgen { wanted: version.to_owned(), found };
    let program = paths::find_program("wasm-bindgen").ok_or_else(|| missing("none is on PATH".into()))?;
    let said =
        Command::new(&program).arg("--version").output().map_err(BrowserError::of_file(&program))?.stdout;
    match String::from_utf8_lossy(&said).split_whitespace().nth(1) {
        Some(found) if found == version => Ok(Command::new(program)),
        found => Err(missing(format!("{} is {}", show_path(&program), found.unwrap_or("another")))),
    }
}
