//! Starting the processes that are measured, each in a folder of its own.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io};

use tempfile::TempDir;

use crate::game::{FRAMES, RACE, RESULT};
use crate::scenes::ARENA;

#[derive(Clone)]
pub(crate) struct Lab {
    game: PathBuf,
    /// The seed that the bare loops get, so that replays play the same match.
    seed: u64,
    race: Option<SocketAddr>,
}

/// What one process gave.
pub(crate) struct Reading {
    /// From its start to its end.
    pub(crate) seconds: f64,
    /// After a tenth of its frames, and after all.
    pub(crate) kilobytes: [u64; 2],
    seed: u64,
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
    /// For an executable that has this scene.
    pub(crate) fn new(game: PathBuf, scene: &str) -> io::Result<Self> {
        let lab = Self { game, seed: 0, race: None };
        Ok(Self { seed: lab.without_retake("bare", scene, 1)?.seed, ..lab })
    }

    /// Has its games ask for their turns at this address.
    pub(crate) fn racing(&self, address: SocketAddr) -> Self {
        Self { race: Some(address), ..self.clone() }
    }

    pub(crate) fn without_retake(&self, the_loop: &str, scene: &str, frames: u32) -> io::Result<Reading> {
        let (home, mut command) = (TempDir::new()?, Command::new(&self.game));
        // These make `pin-entropy` give every such run one seed. Nothing else of Retake is active in them.
        command.args(["game", the_loop, scene]).env("RETAKE_CONNECT", "").env("RETAKE_ENTROPY", "0");
        self.time(command.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path()), home.path(), frames)
    }

    pub(crate) fn replay(&self, suite: &Suite<'_>) -> io::Result<Reading> {
        let Suite { scene, frames, events, files, jobs } = suite;
        let folder = TempDir::new()?;
        let (replays, suites) = (folder.path().join("replays"), folder.path().join("suites"));
        [&replays, &suites].into_iter().try_for_each(fs::create_dir)?;
        let arguments =
            ["game", "retake", scene].map(|argument| format!("<Arg value=\"{argument}\"/>")).concat();
        fs::write(
            suites.join("bench.xml"),
            format!("<Suite><Replays path=\"../replays\"/>{arguments}</Suite>"),
        )?;
        let replay = format!("<Replay seed=\"{}\" frames=\"{frames}\">{events}</Replay>", self.seed);
        (0..*files).try_for_each(|file| fs::write(replays.join(format!("{file}.xml")), &replay))?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["run", "--require-gpu", "--jobs", &jobs.to_string()]);
        command.env(crate::AS_HARNESS, "1").env("RETAKE_GAME", &self.game);
        // What is timed is a passing run.
        if ["<Baseline", "<Checksums", "<Screenshot"].iter().any(|golden| events.contains(golden)) {
            Self { race: None, ..self.clone() }.time(
                command.env("RETAKE_BLESS", "1"),
                folder.path(),
                *frames,
            )?;
            command.env_remove("RETAKE_BLESS");
        }
        self.time(&mut command, folder.path(), *frames)
    }

    fn time(&self, command: &mut Command, folder: &Path, frames: u32) -> io::Result<Reading> {
        let result = folder.join("result");
        command.current_dir(folder).env(FRAMES, frames.to_string()).env(RESULT, &result);
        command.env("BEVY_ASSET_ROOT", ARENA).envs(self.race.map(|address| (RACE, address.to_string())));
        let started = Instant::now();
        let output = command.output()?;
        let seconds = started.elapsed().as_secs_f64();
        if !output.status.success() {
            return Err(io::Error::other(String::from_utf8_lossy(&[output.stdout, output.stderr].concat())));
        }
        let result = fs::read_to_string(result)?;
        match result.split(' ').flat_map(str::parse).collect::<Vec<u64>>()[..] {
            [seed, early, late] => Ok(Reading { seconds, kilobytes: [early, late], seed }),
            _ => Err(io::Error::other(format!("the game wrote {result:?}"))),
        }
    }
}
