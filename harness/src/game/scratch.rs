//! The temporary folder of one start of a game: its home and its output.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use retake_format::suite::Suite;
use retake_protocol::{TEST_HOME_VARIABLE, TEST_TEMP_VARIABLE};
use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

use crate::base::{ci, platform};

/// Marks a scratch folder, and is locked for as long as its harness lives.
const IN_USE: &str = "retake-scratch.lock";

/// Tells the game where its user-data folder is, on any system.
const USER_DATA_VARIABLE: &str = "RETAKE_USER_DATA";

/// Output that grows past the first is cut back to the second, so that a runaway game cannot fill the disk.
const MOST_OUTPUT: u64 = 1 << 30;
const OUTPUT_AFTER_CUT: u64 = 16 << 20;

#[derive(Debug)]
pub(super) struct Scratch {
    _in_use: File,
    folder: TempDir,
    /// The bytes of output that have been passed on.
    streamed: u64,
    /// Whether it has got the user data.
    is_furnished: AtomicBool,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        static CLEARED: Once = Once::new();
        let folder = platform::temporary_folder()?;
        CLEARED.call_once(|| {
            if let Some(parent) = folder.path().parent() {
                clear_abandoned(parent);
            }
        });
        Self::of(folder)
    }

    /// One that is not in the system's temporary folder.
    pub(super) fn within(base: &Path) -> io::Result<Self> {
        fs::create_dir_all(base)?;
        clear_abandoned(base);
        Self::of(platform::temporary_folder_in(base)?)
    }

    fn of(folder: TempDir) -> io::Result<Self> {
        // It gets its name only once it is locked, or another harness could take the folder for abandoned.
        let unnamed = folder.path().join("lock");
        let in_use = File::create(&unnamed)?;
        if in_use.lock().is_ok() {
            fs::rename(unnamed, folder.path().join(IN_USE))?;
        }
        Ok(Self { _in_use: in_use, folder, streamed: 0, is_furnished: false.into() })
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    pub(super) fn output_file(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    /// A file and not a pipe: nothing has to drain it, and a helper process that keeps it open is harmless.
    pub(super) fn open_output(&self) -> io::Result<File> {
        File::options().create(true).append(true).open(self.output_file())
    }

    /// Its home and its temporary folder.
    pub(super) fn games_folders(&self) -> [PathBuf; 2] {
        ["home", "tmp"].map(|name| self.folder.path().join(name))
    }

    pub(super) fn take_output(&self, command: &mut Command) -> io::Result<()> {
        let output = self.open_output()?;
        command.stdout(output.try_clone()?).stderr(output);
        Ok(())
    }

    /// Gives the game fresh folders, with the suite's user data in them. A later start finds them as the one before
    /// has left them.
    pub(super) fn isolate(&self, command: &mut Command, suite: &Suite) -> io::Result<()> {
        let [home, temporary] = self.games_folders();
        let is_first = !self.is_furnished.swap(true, Ordering::Relaxed);
        fs::create_dir_all(&temporary)?;
        let user_data = platform::set_up_home(command, &home, &temporary)?;
        if suite.is_offline() {
            platform::disarm_openers(command, &self.folder.path().join("bin"))?;
        }
        command.env(TEST_HOME_VARIABLE, home).env(TEST_TEMP_VARIABLE, temporary);
        for (source, _) in suite.user_data.iter().filter(|_| is_first) {
            copy_into(source, &user_data)
                .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", source.display())))?;
        }
        command.env(USER_DATA_VARIABLE, user_data);
        Ok(())
    }

    /// The output since the last call, if there is any. A failure to read it is not worth failing a test for.
    pub(super) fn new_output(&mut self, is_last: bool) -> Option<Vec<u8>> {
        let (mut output, mut text) = (File::open(self.output_file()).ok()?, Vec::new());
        output.seek(SeekFrom::Start(self.streamed)).ok()?;
        let length = output.metadata().ok()?.len().saturating_sub(self.streamed);
        output.take(length).read_to_end(&mut text).ok()?;
        // On a CI server a line waits for its end, since half a command could not be recognised.
        if ci::obeys_commands() && !is_last {
            text.truncate(text.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1));
        }
        self.streamed += text.len() as u64;
        Some(text).filter(|text| !text.is_empty())
    }

    pub(super) fn limit_output(&mut self) {
        if fs::metadata(self.output_file()).is_ok_and(|file| file.len() > MOST_OUTPUT) {
            let _ = self.cut_output();
        }
    }

    fn cut_output(&mut self) -> io::Result<()> {
        File::options().write(true).open(self.output_file())?.set_len(OUTPUT_AFTER_CUT)?;
        self.streamed = self.streamed.min(OUTPUT_AFTER_CUT);
        File::options()
            .append(true)
            .open(self.output_file())?
            .write_all(b"\n[about 1 GiB of output is left out]\n")
    }
}

/// Removes the scratch folders in `base` whose harness was killed before it could.
fn clear_abandoned(base: &Path) {
    for entry in fs::read_dir(base).into_iter().flatten().flatten() {
        let mark = entry.path().join(IN_USE);
        let is_abandoned = entry.file_name().as_encoded_bytes().starts_with(b"retake-")
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && mark.is_file()
            && File::open(mark).is_ok_and(|file| file.try_lock().is_ok());
        if is_abandoned {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// What a `<UserData>` names: a file, or all that a folder holds, each with its path in the game's own folder.
/// Links are followed, so that the game cannot write through one.
pub(super) fn user_data_entries(source: &Path) -> impl Iterator<Item = io::Result<(DirEntry, PathBuf)>> {
    let base = if source.is_dir() { source } else { source.parent().unwrap_or(source) };
    WalkDir::new(source).follow_links(true).into_iter().map(move |entry| {
        let entry = entry.map_err(io::Error::other)?;
        let path = entry.path().strip_prefix(base).map_err(io::Error::other)?.to_owned();
        Ok((entry, path))
    })
}

fn copy_into(source: &Path, folder: &Path) -> io::Result<()> {
    for entry in user_data_entries(source) {
        let (entry, path) = entry?;
        let copy = folder.join(path);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            // Unlike `fs::copy`, this leaves the copy writable where version control keeps files read-only.
            io::copy(&mut File::open(entry.path())?, &mut File::create(copy)?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scratch_folder_whose_harness_is_gone_is_cleared() {
        let base = tempfile::tempdir().unwrap();
        let folders = ["retake-dead", "retake-live", "retake-mine"].map(|name| base.path().join(name));
        for folder in folders.iter() {
            fs::create_dir(folder).unwrap();
        }
        let [dead, live] = [0, 1].map(|index| File::create(folders[index].join(IN_USE)).unwrap());
        drop(dead);
        live.lock().unwrap();
        clear_abandoned(base.path());
        assert_eq!(folders.map(|folder| folder.exists()), [false, true, true]);

        let mark = Scratch::new().map(|own| File::open(own.folder().join(IN_USE)).unwrap().try_lock());
        assert!(matches!(mark, Ok(Err(fs::TryLockError::WouldBlock))));
    }
}
