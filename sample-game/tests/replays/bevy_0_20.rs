//! The same replays on Bevy 0.20, which gives sprites a `Mesh2d` and draws a few pixels differently.
//!
//! They are played from a copy, in which the files of `bevy-0-20/` take the place of their namesakes.
//! `RETAKE_BLESS=1` stores there what blessing changes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const OWN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/replays/bevy-0-20");

pub(crate) fn with_own_goldens(play: fn(&Path) -> ExitCode) -> io::Result<ExitCode> {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("workspace");
    let (released, replays) = (Path::new(WORKSPACE).join("replays"), copy.join("replays"));
    // nextest starts this once for each test, after a listing that has made the copy.
    if env::var_os("NEXTEST_TEST_NAME").is_none() {
        let _ = fs::remove_dir_all(&copy);
        copy_files(&Path::new(WORKSPACE).join("suites"), &copy.join("suites"), |_| true)?;
        copy_files(&released, &replays, |_| true)?;
        copy_files(Path::new(OWN), &replays, |_| true)?;
    }
    let code = play(&copy);
    if env::var_os("RETAKE_BLESS").is_some_and(|bless| bless == "1") {
        let differs = |file: &Path| fs::read(replays.join(file)).ok() != fs::read(released.join(file)).ok();
        copy_files(&replays, Path::new(OWN), differs)?;
    }
    Ok(code)
}

/// `is_wanted` gets a file's path within `from`.
fn copy_files(from: &Path, to: &Path, is_wanted: impl Fn(&Path) -> bool) -> io::Result<()> {
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(from.join(&folder))? {
            let path = folder.join(entry?.file_name());
            if from.join(&path).is_dir() {
                folders.push(path);
            } else if is_wanted(&path) {
                fs::create_dir_all(to.join(&folder))?;
                fs::copy(from.join(&path), to.join(&path))?;
            }
        }
    }
    Ok(())
}
