//! Whole runs of a small game on `MinimalPlugins`, with nothing optimised, not even Retake.

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use tempfile::TempDir;

use crate::outside::SMALL_GAME;

/// `small-game/src/bin/playtest.rs` makes the same test.
pub(crate) const SHORT_TEST: &str = r#"<Replay frames="60"><Key key="ArrowRight" duration="30"/>
    <Check tag="Player" component="Transform" property="translation.x" equals="30"/></Replay>"#;

pub(crate) struct SmallGame {
    game: PathBuf,
    retake: PathBuf,
    playtest: PathBuf,
}

impl SmallGame {
    pub(crate) fn build() -> io::Result<Self> {
        let [game, retake, playtest] =
            ["small-game", "retake", "playtest"].map(|name| SMALL_GAME.binary(name));
        Ok(Self { game: game?, retake: retake?, playtest: playtest? })
    }

    /// The seconds of a `retake run` of so many copies of `replay`.
    pub(crate) fn replays(&self, replay: &str, copies: u32, jobs: u32) -> io::Result<f64> {
        let folder = TempDir::new()?;
        let replays = folder.path().join("replays");
        fs::create_dir(&replays)?;
        (0..copies).try_for_each(|copy| fs::write(replays.join(format!("{copy}.xml")), replay))?;
        let mut command = Command::new(&self.retake);
        command.args(["run", "--jobs", &jobs.to_string(), "--game"]).arg(&self.game);
        seconds(command.current_dir(folder.path()))
    }

    /// The seconds of so many short tests with bevy_playtest, all in one process.
    pub(crate) fn playtests(&self, count: u32) -> io::Result<f64> {
        seconds(Command::new(&self.playtest).arg(count.to_string()))
    }
}

/// So many frames, with a key and a check written out for each.
pub(crate) fn busy_replay(frames: u32) -> String {
    let frame = |number: u32| {
        format!(
            "<Key key=\"ArrowRight\"/>\n<Check tag=\"Player\" component=\"Transform\" property=\"translation.x\" equals=\"{number}\"/>\n"
        )
    };
    format!("<Replay>\n{}</Replay>", String::from_iter((1..=frames).map(frame)))
}

fn seconds(command: &mut Command) -> io::Result<f64> {
    let (started, output) = (Instant::now(), command.output()?);
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&[output.stdout, output.stderr].concat())));
    }
    Ok(started.elapsed().as_secs_f64())
}
