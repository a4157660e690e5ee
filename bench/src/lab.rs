//! Starting the processes that are measured, in a folder of their own.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use tempfile::TempDir;

use crate::game::{FRAMES, RESULT};

pub(crate) struct Lab {
    folder: TempDir,
    /// The seed that the bare loops get, so that replays play the same match.
    seed: String,
}

/// What one process gave.
pub(crate) struct Reading {
    /// From its start to its end.
    pub(crate) seconds: f64,
    /// By the game's own stopwatch.
    pub(crate) seconds_a_frame: f64,
    /// After a tenth of its frames, and after all.
    pub(crate) kilobytes: [f64; 2],
}

/// Replays of one scene.
#[derive(Clone)]
pub(crate) struct Suite<'a> {
    pub(crate) scene: &'a str,
    pub(crate) frames: u32,
    pub(crate) events: String,
    pub(crate) files: u32,
    pub(crate) jobs: u32,
}

impl<'a> Suite<'a> {
    pub(crate) fn of(scene: &'a str, frames: u32, events: impl Into<String>) -> Self {
        Self { scene, frames, events: events.into(), files: 1, jobs: 1 }
    }
}

impl Lab {
    pub(crate) fn new() -> io::Result<Self> {
        let mut lab = Self { folder: TempDir::new()?, seed: String::new() };
        lab.without_retake("bare", "arena", 1)?;
        lab.seed = fs::read_to_string(lab.path("result"))?.split(' ').take(1).collect();
        Ok(lab)
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub(crate) fn without_retake(&self, the_loop: &str, scene: &str, frames: u32) -> io::Result<Reading> {
        let mut command = self.command(frames)?;
        // These make `pin-entropy` give every such run one seed. Nothing else of Retake is active in them.
        command.args(["game", the_loop, scene]).env("RETAKE_CONNECT", "").env("RETAKE_ENTROPY", "0");
        let home = TempDir::new()?;
        self.time(command.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path()))
    }

    pub(crate) fn replay(&self, suite: &Suite<'_>) -> io::Result<Reading> {
        let Suite { scene, frames, events, files, jobs } = suite;
        let _ = fs::remove_dir_all(self.path("replays"));
        fs::create_dir_all(self.path("replays"))?;
        fs::create_dir_all(self.path("suites"))?;
        let arguments =
            ["game", "retake", scene].map(|argument| format!("<Arg value=\"{argument}\"/>")).concat();
        fs::write(
            self.path("suites/bench.xml"),
            format!("<Suite><Replays path=\"../replays\"/>{arguments}</Suite>"),
        )?;
        let replay = format!("<Replay seed=\"{}\" frames=\"{frames}\">{events}</Replay>", self.seed);
        (0..*files).try_for_each(|file| fs::write(self.path(&format!("replays/{file}.xml")), &replay))?;
        let mut command = self.command(*frames)?;
        // Blessing takes checksums and pictures as a test does, and needs no earlier run.
        command.args(["run", "--bless", "--require-gpu", "--jobs", &jobs.to_string()]);
        self.time(command.env(crate::AS_HARNESS, "1").env("RETAKE_GAME", env::current_exe()?))
    }

    fn command(&self, frames: u32) -> io::Result<Command> {
        let mut command = Command::new(env::current_exe()?);
        command
            .current_dir(self.folder.path())
            .env(FRAMES, frames.to_string())
            .env(RESULT, self.path("result"));
        command.env("BEVY_ASSET_ROOT", concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-game"));
        Ok(command)
    }

    fn time(&self, command: &mut Command) -> io::Result<Reading> {
        let _ = fs::remove_file(self.path("result"));
        let started = Instant::now();
        let output = command.output()?;
        let seconds = started.elapsed().as_secs_f64();
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&[output.stdout, output.stderr].concat())));
        }
        let result = fs::read_to_string(self.path("result"))?;
        match result.split(' ').skip(1).flat_map(str::parse).collect::<Vec<f64>>()[..] {
            [seconds_a_frame, early, late] => {
                Ok(Reading { seconds, seconds_a_frame, kilobytes: [early, late] })
            }
            _ => Err(io::Error::other(format!("the game wrote {result:?}"))),
        }
    }
}
