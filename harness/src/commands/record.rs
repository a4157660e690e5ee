//! `retake record`. The game sends each frame as it is played, and the file is written here, so that it
//! survives whatever ends the game.

mod proof;

use std::path::{Path, PathBuf};

use retake_format::model::{Action, Baseline, Checksums, Replay};
use retake_format::protocol::{Mode, Report, Samples};
use retake_format::recording::{End, News, Recorder};

use super::convert::{ReplayFile, replay_path};
use super::{GameArgs, SingleReplay, lead_in};
use crate::error::Error;
use crate::launch::{Ending, Playback};
use crate::status::Status;
use crate::text::{count, show_path};
use crate::{baseline, golden, interrupt, report};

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
    let lead_in = args.start.lead_in(&file.path)?;
    if lead_in.replay.restarts() {
        let remedy =
            "record after the part that follows it, and then include the recording below the <Restart>";
        return Err(Error::Command(
            format!("a recording cannot follow a replay with <Restart>; {remedy}").into(),
        ));
    }
    let mut single = SingleReplay::of(lead_in, &file.path, &args.game)?;
    say_aside!("Recording. To finish, close the window, quit the game or press Ctrl-C here.");

    let (mut recorder, mut first_frame, mut end) = (None, 0, None);
    let playback = single.launch(single.request(Mode::Record)).play_with(|report| {
        let Report::Recorded(news) = report else { return };
        match (News::clone(news), &mut recorder) {
            (News::Begin(start, settings), _) => {
                let lead_in = Replay { settings, ..single.loaded.replay.clone() };
                first_frame = start;
                recorder = Some(Recorder::new(lead_in, start, Checksums::DEFAULT_BYTES));
            }
            (News::Frame(frame), Some(recorder)) => drop(recorder.record(frame)),
            (News::End(orderly), _) => end = Some(orderly),
            (News::Frame(_), None) => {}
        }
    })?;
    let Some(mut recording) = recorder.and_then(|recorder| recorder.finish(&ending(&playback, end))) else {
        say_aside!("Nothing was recorded.");
        return Err(single.error(&playback));
    };
    // A game with older hooks sends checksums instead.
    let mut window = playback.samples().cloned();
    if let Some(samples) = &mut window {
        samples.history.truncate(first_frame + recording.frames);
        let has_state = !samples.history.kinds.is_empty();
        recording.replace_checksums(|list| match has_state {
            true => Action::Baseline(Box::new(Baseline::every(list.every))),
            false => Action::Wait { duration: 0 },
        });
        if !has_state {
            say_aside!("warning: the game has no reflected state, so the recording has no baseline");
            window = None;
        }
    }
    let written = match file.write(&recording.replay) {
        Err(Error::Exists(taken)) => {
            let instead = file.write_beside(&recording.replay)?;
            write_baseline(&instead, window.as_ref())?;
            return Err(Error::Taken { taken, instead });
        }
        written => written,
    };
    written.and_then(|_| write_baseline(&file.path, window.as_ref()))?;
    let seconds = recording.frames / u64::from(recording.replay.settings.fps);
    let length = count(recording.frames, "frame");
    say!("wrote {}: {length} ({}:{:02})", show_path(&file.path), seconds / 60, seconds % 60);

    // That Ctrl-C ended the recording. Another one ends the rest.
    interrupt::forget();
    single.loaded = retake_format::load_replay(&file.path).map_err(Error::Invalid)?;
    if let Some(warning) = window.as_ref().and_then(|samples| baseline::unreadable(&samples.history)) {
        say!("\n{}\n", report::fault_text(&warning, report::colour_wanted()));
    }
    let panic_frame = playback.panic.as_ref().map(|panic| panic.frame);
    let mut proof = proof::Proof { single: &single, panic_frame, samples: window };
    if !proof.reproduces()? {
        return Ok(Status::Failure);
    }
    // The headless run has the sample of the last frame too.
    write_baseline(&file.path, proof.samples.as_ref())?;
    if !args.raw {
        let polished = recording.polished(|replay| proof.fails_on(replay));
        if polished != recording.replay {
            file.write(&polished)?;
            say!("tidied it, as far as it still plays the same");
        }
    }
    Ok(if playback.panic.is_some() { Status::Failure } else { Status::Success })
}

fn write_baseline(replay: &Path, samples: Option<&Samples>) -> Result<(), Error> {
    let written = samples.map_or(Ok(()), |samples| golden::write_baseline(replay, samples));
    written.map_err(|(path, source)| Error::Write { path, source })
}

fn ending(playback: &Playback, orderly: Option<End>) -> End {
    match (orderly, &playback.ending) {
        _ if playback.panic.is_some() => End::Panic,
        (Some(orderly), _) => orderly,
        (None, Ending::Exited(status)) => crate::platform::chosen_code(*status).map_or(End::Cut, End::Exit),
        (None, _) => End::Cut,
    }
}
