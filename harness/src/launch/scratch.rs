//! The temporary folder of one start of a game: its home and its output.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use retake_format::suite::Suite;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::platform;

/// Tells the game where its user-data folder is, on any system.
const USER_DATA_VARIABLE: &str = "RETAKE_USER_DATA";

/// Output that grows past the first is cut back to the second, so that a runaway game cannot fill the disk.
const MOST_OUTPUT: u64 = 1 << 30;
const OUTPUT_AFTER_CUT: u64 = 16 << 20;

pub(super) struct Scratch {
    folder: TempDir,
    /// The bytes of output that have been shown.
    echoed: u64,
}

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { folder: platform::temporary_folder()?, echoed: 0 })
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    pub(super) fn output_file(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    /// Gives the game fresh folders, with the suite's user data in them, and takes its output.
    pub(super) fn isolate(&self, command: &mut Command, suite: &Suite) -> io::Result<()> {
        let temporary = self.folder.path().join("tmp");
        fs::create_dir(&temporary)?;
        let user_data = platform::set_up_home(command, &self.folder.path().join("home"), &temporary)?;
        for (source, _) in &suite.user_data {
            copy_into(source, &user_data)
                .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", source.display())))?;
        }
        // A file and not a pipe: nothing has to drain it, and a helper process that keeps it open is harmless.
        let output = File::options().create(true).append(true).open(self.output_file())?;
        command.env(USER_DATA_VARIABLE, user_data).stdout(output.try_clone()?).stderr(output);
        Ok(())
    }

    /// Shows the new output if asked to, and keeps the file within bounds. Neither is worth failing a test for.
    pub(super) fn poll_output(&mut self, echo: bool) {
        let length = fs::metadata(self.output_file()).map_or(0, |metadata| metadata.len());
        if echo && length > self.echoed {
            let _ = self.echo_up_to(length);
        }
        if length > MOST_OUTPUT {
            let _ = self.cut_output();
        }
    }

    fn echo_up_to(&mut self, length: u64) -> io::Result<()> {
        let mut output = File::open(self.output_file())?;
        output.seek(SeekFrom::Start(self.echoed))?;
        self.echoed += io::copy(&mut output.take(length - self.echoed), &mut io::stderr().lock())?;
        Ok(())
    }

    fn cut_output(&mut self) -> io::Result<()> {
        File::options().write(true).open(self.output_file())?.set_len(OUTPUT_AFTER_CUT)?;
        self.echoed = self.echoed.min(OUTPUT_AFTER_CUT);
        File::options()
            .append(true)
            .open(self.output_file())?
            .write_all(b"\n[about 1 GiB of output is left out]\n")
    }
}

/// Copies a file, or what a folder holds. Links are followed, so that the game cannot write through one.
fn copy_into(source: &Path, folder: &Path) -> io::Result<()> {
    let base = if source.is_dir() { source } else { source.parent().unwrap_or(source) };
    for entry in WalkDir::new(source).follow_links(true) {
        let entry = entry.map_err(io::Error::other)?;
        let copy = folder.join(entry.path().strip_prefix(base).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            // Unlike `fs::copy`, this leaves the copy writable where version control keeps files read-only.
            io::copy(&mut File::open(entry.path())?, &mut File::create(copy)?)?;
        }
    }
    Ok(())
}
