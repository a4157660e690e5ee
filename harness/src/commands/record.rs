//! `retake record`. The game sends each frame as it is played, and the file is written here, so that it
//! survives whatever ends the game.

mod lead_in;
mod proof;

use std::path::PathBuf;

use retake_format::model::{Checksums, Replay};
use retake_format::protocol::{Mode, Report};
use retake_format::recording::{End, News, Recorder};

use super::convert::{ReplayFile, replay_path};
use super::{GameArgs, SingleReplay};
use crate::error::Error;
use crate::interrupt;
use crate::launch::{Ending, Playback};
use crate::status::Status;
use crate::text::{count, show_path};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The replay to write: XML if it ends in .xml, packed if in .retake
    #[arg(value_parser = replay_path)]
    file: PathBuf,
    /// Replace FILE if it exists
    #[arg(long)]
    force: bool,
    /// Keep all input as it came: write no click by its button, and leave no motion out
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    start: lead_in::Args,
    #[command(flatten)]
    game: GameArgs,
}

pub(crate) fn run(args: Args) -> Result<Status, Error> {
    let mut file = ReplayFile::claim(&args.file, args.force)?;
    let mut single = SingleReplay::of(args.start.lead_in(&file)?, &file.path, &args.game)?;
    say_aside!("Recording. To finish, close the window, quit the game or press Ctrl-C here.");

    let (mut recorder, mut end) = (None, None);
    let playback = single.launch(single.request(Mode::Record)).play_with(|report| {
        let Report::Recorded(news) = report else { return };
        match (News::clone(news), &mut recorder) {
            (News::Begin(start, settings), _) => {
                let lead_in = Replay { settings, ..single.loaded.replay.clone() };
                recorder = Some(Recorder::new(lead_in, start, Checksums::DEFAULT_BYTES));
            }
            (News::Frame(frame), Some(recorder)) => drop(recorder.record(frame)),
            (News::End(orderly), _) => end = Some(orderly),
            (News::Frame(_), None) => {}
        }
    })?;
    let Some(recording) = recorder.and_then(|recorder| recorder.finish(&ending(&playback, end))) else {
        say_aside!("Nothing was recorded.");
        return Err(single.error(&playback));
    };
    match file.write(&recording.replay) {
        Err(Error::Exists(taken)) => {
            return Err(Error::Taken { taken, instead: file.write_beside(&recording.replay)? });
        }
        written => written?,
    };
    let seconds = recording.frames / u64::from(recording.replay.settings.fps);
    let length = count(recording.frames, "frame");
    say!("wrote {}: {length} ({}:{:02})", show_path(&file.path), seconds / 60, seconds % 60);

    // That Ctrl-C ended the recording. Another one ends the rest.
    interrupt::forget();
    single.loaded = retake_format::load_replay(&file.path).map_err(Error::Invalid)?;
    let proof =
        proof::Proof { single: &single, panic_frame: playback.panic.as_ref().map(|panic| panic.frame) };
    if !proof.reproduces()? {
        return Ok(Status::Failure);
    }
    if !args.raw {
        let polished = recording.polished(|replay| proof.fails_on(replay));
        if polished != recording.replay {
            file.write(&polished)?;
            say!("tidied it, as far as it still plays the same");
        }
    }
    Ok(if playback.panic.is_some() { Status::Failure } else { Status::Success })
}

fn ending(playback: &Playback, orderly: Option<End>) -> End {
    match (orderly, &playback.ending) {
        _ if playback.panic.is_some() => End::Panic,
        (Some(orderly), _) => orderly,
        (None, Ending::Exited(status)) => status.code().map_or(End::Cut, End::Exit),
        (None, _) => End::Cut,
    }
}
