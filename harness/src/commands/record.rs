//! `retake record`. The game sends each frame as it is played, and the file is written here, so that it
//! survives whatever ends the game.

mod proof;
mod take;

use std::path::PathBuf;

use retake_format::model::Baseline;
use retake_format::protocol::Mode;
use retake_format::recording::End;

use self::take::{Take, write};
use super::replay_file::{ReplayFile, replay_path};
use super::{GameArgs, Purpose, SingleReplay, lead_in};
use crate::error::Error;
use crate::files::Changes;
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
    golden::baseline_path(&file.path, Baseline::DEFAULT_NAME)?;
    let lead_in = args.start.lead_in(&file.path)?;
    if lead_in.replay.restarts() {
        let remedy =
            "record after the part that follows it, and then include the recording below the <Restart>";
        return Err(Error::Command(
            format!("a recording cannot follow a replay with <Restart>; {remedy}").into(),
        ));
    }
    let mut single = SingleReplay::of(lead_in, &file.path, &args.game, Purpose::Change)?;
    say_aside!("Recording. To finish, close the window, quit the game or press Ctrl-C here.");

    let mut take = Take::after(&single.loaded.replay);
    let playback = single.launch(single.request(Mode::Record)).play_with(|report| {
        take.hear(report);
        take.save_now_and_then(&mut file);
    })?;
    let Some((recording, window)) = take.until(&ending(&playback, take.end.clone())) else {
        say_aside!("Nothing was recorded.");
        return Err(single.error(&playback));
    };
    if window.is_none() && playback.samples().is_some() {
        say_aside!("warning: the game has no reflected state, so the recording has no baseline");
    }
    if let Err(error) = write(&mut file, &recording.replay, window.as_ref()) {
        let mut other = file.neighbour();
        write(&mut other, &recording.replay, window.as_ref())?;
        let reason = match error {
            Error::Exists(taken) => {
                format!("{} appeared during the recording, and was left as it is", show_path(&taken))
            }
            other => other.to_string(),
        };
        return Err(Error::WrittenElsewhere { reason, instead: other.path });
    }
    let seconds = recording.frames / u64::from(recording.replay.settings.fps);
    let length = count(recording.frames, "frame");
    say!("wrote {}: {length} ({}:{:02})", show_path(&file.path), seconds / 60, seconds % 60);

    // That Ctrl-C ended the recording. Another one ends the rest.
    interrupt::forget();
    let written = single.reload()?;
    if let Some(warning) = window.as_ref().and_then(|samples| baseline::unreadable(&samples.history)) {
        say!("\n{}\n", report::fault_text(&warning, report::colour_wanted()));
    }
    let panic_frame = playback.panic.as_ref().map(|panic| panic.frame);
    let mut proof = proof::Proof { single: &single, panic_frame, samples: window };
    if !proof.reproduces()? {
        return Ok(Status::Failure);
    }
    let mut changes = Changes::default();
    // The headless run has the sample of the last frame too.
    proof.samples.iter().try_for_each(|samples| golden::add_baseline(&mut changes, &file.path, samples))?;
    let polished = (!args.raw).then(|| recording.polished(|replay| proof.fails_on(replay)));
    let mut tidy = changes.clone();
    if let Some(polished) = polished.filter(|polished| *polished != recording.replay) {
        tidy.edit(&file.path, written, file.content_of(&polished));
    }
    // A replay of a panic fails in every suite, as it is meant to. After Ctrl-C, tidying has stopped where it was.
    let objection_to = |changes: &Changes| match playback.panic {
        Some(_) => Ok(None),
        None => single.prover(None).objection(changes),
    };
    interrupt::forget();
    let mut objection = objection_to(&tidy)?;
    if tidy != changes && objection.is_none() {
        tidy.commit()?;
        say!("tidied it, as far as it still plays the same");
    } else {
        objection = if tidy == changes { objection } else { objection_to(&changes)? };
        changes.commit()?;
    }
    if let Some(objection) = &objection {
        say!("\nthe recording is kept, but its test {} fails:", objection.test);
        objection
            .faults
            .iter()
            .for_each(|fault| say!("\n{}", report::fault_text(fault, report::colour_wanted())));
    }
    Ok(if playback.panic.is_some() || objection.is_some() { Status::Failure } else { Status::Success })
}

fn ending(playback: &Playback, orderly: Option<End>) -> End {
    match (orderly, &playback.ending) {
        _ if playback.panic.is_some() => End::Panic,
        (Some(orderly), _) => orderly,
        (None, Ending::Exited(status)) => crate::platform::chosen_code(*status).map_or(End::Cut, End::Exit),
        (None, _) => End::Cut,
    }
}
