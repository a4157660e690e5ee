//! A project in a temporary folder, and running the `retake` command in it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use dungeon_fixture::SWITCHES;
use platformer_fixture::TUNING;
use tempfile::TempDir;

use crate::scenes::ARENA;

/// A project with one replay, `a.xml`, of one scene.
pub(crate) struct Project(TempDir);

/// How a command has ended.
pub(crate) struct Answer {
    pub(crate) has_succeeded: bool,
    pub(crate) seconds: f64,
    pub(crate) printed: String,
}

impl Project {
    pub(crate) fn new(scene: &str, replay: &str) -> io::Result<Self> {
        let folder = TempDir::new()?;
        let arguments =
            ["game", "retake", scene].map(|argument| format!("<Arg value=\"{argument}\"/>")).concat();
        fs::create_dir(folder.path().join("suites"))?;
        let suite = format!("<Suite><Replays path=\"../a.xml\"/>{arguments}</Suite>");
        fs::write(folder.path().join("suites/bench.xml"), suite)?;
        fs::write(folder.path().join("a.xml"), replay)?;
        Ok(Self(folder))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn command(&self, arguments: &str) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command.args(arguments.split(' ')).current_dir(self.path());
        command
            .env(crate::AS_HARNESS, "1")
            .env("RETAKE_GAME", env::current_exe()?)
            .env("BEVY_ASSET_ROOT", ARENA);
        Ok(command)
    }

    /// `tuning` changes the game, if that is the platformer or the dungeon.
    pub(crate) fn retake(&self, arguments: &str, tuning: &str) -> io::Result<Answer> {
        let mut command = self.command(arguments)?;
        command.env(TUNING, tuning).env(SWITCHES, tuning);
        let (started, output) = (Instant::now(), command.output()?);
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        match output.status.code() {
            Some(code @ (0 | 1)) => {
                Ok(Answer { has_succeeded: code == 0, seconds: started.elapsed().as_secs_f64(), printed })
            }
            _ => Err(io::Error::other(printed)),
        }
    }
}
