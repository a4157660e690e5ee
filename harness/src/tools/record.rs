//! `retake record`. The game sends each frame as it is played, and the file is written here, so that it
//! survives whatever ends the game.

mod proof;
mod take;

use std::path::PathBuf;

use retake_format::model::Baseline;
use retake_format::recording::End;
use retake_protocol::Job;

use self::take::{Take, write};
use super::Emit;
use super::doctor::DoctorEvent;
use crate::base::files::Changes;
use crate::base::interrupt;
use crate::base::platform::chosen_code;
use crate::base::text::show_path;
use crate::game::{GameEvent, Playback};
use crate::judge::baseline;
use crate::judge::golden::{self, Objection};
use crate::judge::outcome::{Fault, NextCommand};
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::replay_file::{ReplayFile, replay_path};
use crate::tools::{Error, lead_in};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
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
    start: lead_in::Options,
    #[command(flatten)]
    game: GameOptions,
}

pub(crate) enum RecordEvent {
    Began,
    Output(Vec<u8>),
    NothingRecorded,
    /// The game has no reflected state.
    NoBaseline,
    Written {
        path: PathBuf,
        frames: u64,
        fps: u32,
    },
    Warning(Box<Fault>),
    /// Replayed headless, it does what the person did. That may be to panic on a frame.
    Reproduces {
        panic_frame: Option<u64>,
    },
    /// Replayed headless, it goes another way by `frame`. The search for the cause follows.
    Departs {
        faults: Vec<Fault>,
        last_match: Option<u64>,
        frame: u64,
    },
    Doctor(DoctorEvent),
    Explained {
        faults: Vec<Fault>,
        cause: &'static str,
        next: NextCommand,
    },
    Tidied,
    /// It is kept, but a test of it fails.
    Fails(Objection),
}

/// Says whether the recording passes as a test.
pub(crate) fn run(options: Options, emit: Emit<'_, RecordEvent>) -> Result<bool, Error> {
    let mut file = ReplayFile::claim(&options.file, options.force)?;
    golden::baseline_path(&file.path, Baseline::DEFAULT_NAME)?;
    let lead_in = options.start.lead_in(&file.path)?;
    if lead_in.replay.restarts() {
        let remedy =
            "record after the part that follows it, and then include the recording below the <Restart>";
        return Err(Error::Other(
            format!("a recording cannot follow a replay with <Restart>; {remedy}").into(),
        ));
    }
    let mut opened = OpenReplay::of(lead_in, &file.path, &options.game, Purpose::Change)?;
    emit(RecordEvent::Began);
    let mut take = Take::after(&opened.loaded.replay);
    let playback = opened.launch(Job::Record).start()?.finish_with(|event| match event {
        GameEvent::Report(report) => {
            take.hear(report);
            take.save_now_and_then(&mut file);
        }
        GameEvent::Output(text) => emit(RecordEvent::Output(text)),
        GameEvent::Tick(_) | GameEvent::Page(_) => {}
    })?;
    let Some((recording, window)) = take.until(&ending(&playback, take.end.clone())) else {
        emit(RecordEvent::NothingRecorded);
        return Err(opened.error(&playback));
    };
    if window.is_none() && playback.samples().is_some() {
        emit(RecordEvent::NoBaseline);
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
    emit(RecordEvent::Written {
        path: file.path.clone(),
        frames: recording.frames,
        fps: recording.replay.settings.fps,
    });

    // That Ctrl-C ended the recording. Another one ends the rest.
    interrupt::forget();
    let written = opened.reload()?;
    if let Some(warning) = window.as_ref().and_then(|samples| baseline::unreadable(&samples.history)) {
        emit(RecordEvent::Warning(Box::new(warning)));
    }
    let panic_frame = playback.panic.as_ref().map(|panic| panic.frame);
    let mut proof = proof::Proof { opened: &opened, panic_frame, samples: window, emit };
    if !proof.reproduces()? {
        return Ok(false);
    }
    let mut changes = Changes::default();
    // The headless run has the sample of the last frame too.
    if let Some(samples) = &proof.samples {
        golden::add_baseline(&mut changes, &file.path, samples)?;
    }
    let polished = (!options.raw).then(|| recording.polished(|replay| proof.fails_on(replay)));
    let mut tidy = changes.clone();
    if let Some(polished) = polished.filter(|polished| *polished != recording.replay) {
        tidy.edit(&file.path, written, file.content_of(&polished));
    }
    // A replay of a panic fails in every suite, as it is meant to. After Ctrl-C, tidying has stopped where it was.
    let objection_to = |changes: &Changes| match playback.panic {
        Some(_) => Ok(None),
        None => opened.prover(None).objection(changes),
    };
    interrupt::forget();
    let mut objection = objection_to(&tidy)?;
    if tidy != changes && objection.is_none() {
        tidy.commit()?;
        emit(RecordEvent::Tidied);
    } else {
        objection = if tidy == changes { objection } else { objection_to(&changes)? };
        changes.commit()?;
    }
    let has_passed = playback.panic.is_none() && objection.is_none();
    if let Some(objection) = objection {
        emit(RecordEvent::Fails(objection));
    }
    Ok(has_passed)
}

fn ending(playback: &Playback, orderly: Option<End>) -> End {
    if playback.panic.is_some() {
        return End::Panic;
    }
    orderly.unwrap_or_else(|| playback.exit_status().and_then(chosen_code).map_or(End::Cut, End::Exit))
}
