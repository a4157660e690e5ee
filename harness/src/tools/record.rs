//! `retake record`. The game sends each frame as it is played, and the file is written here, so that it
//! survives whatever ends the game.

mod cast;
mod files;
mod proof;
mod take;

use std::path::PathBuf;
use std::time::SystemTime;

use retake_format::model::{Action, Baseline, Date, Replay};
use retake_format::recording::End;
use retake_protocol::Job;

use self::cast::Cast;
use self::take::{Take, write};
use super::Emit;
use super::doctor::DoctorEvent;
use crate::base::files::Changes;
use crate::base::interrupt;
use crate::base::platform::chosen_code;
use crate::base::text::show_path;
use crate::game::{GameEvent, Playback};
use crate::judge::baseline::history_of;
use crate::judge::golden::{self, Objection};
use crate::judge::outcome::{Fault, NextCommand};
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::reflect::{self, ReflectEvent};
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
    cast: cast::Options,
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
    /// The baseline cannot read all of the game. The next question is about this.
    Unread(Box<Fault>),
    Reflect(ReflectEvent),
    /// The play is kept, and its baseline is yet to be blessed.
    Unblessed(NextCommand),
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

/// What is to be done about the game's types that a baseline cannot read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remedy {
    Reflect,
    Exclude,
    None,
}

/// What the user is asked.
pub(crate) struct Questions<'a> {
    /// It is told whether reflecting is still on offer.
    pub(crate) remedy: &'a dyn Fn(bool) -> Remedy,
    /// Whether the change that `retake reflect` has shown is to be made.
    pub(crate) agrees: &'a dyn Fn() -> bool,
}

/// Says whether the recording passes as a test.
pub(crate) fn run(options: Options, emit: Emit<'_, RecordEvent>, ask: &Questions<'_>) -> Result<bool, Error> {
    let mut file = ReplayFile::claim(&options.file, options.force)?;
    golden::baseline_path(&file.path, Baseline::DEFAULT_NAME)?;
    let mut lead_in = options.start.lead_in(&file.path)?;
    if options.start.after.is_none() {
        lead_in.replay.settings.date = Date::of(SystemTime::now());
    }
    let cast = Cast::of(&options.cast, &mut lead_in, &file.path)?;
    if lead_in.replay.restarts() && !lead_in.replay.has_peers() {
        let remedy =
            "record after the part that follows it, and then include the recording below the <Restart>";
        return Err(Error::Other(
            format!("a recording cannot follow a replay with <Restart>; {remedy}").into(),
        ));
    }
    let mut opened = OpenReplay::of(lead_in, &file.path, &options.game, Purpose::Change)?;
    emit(RecordEvent::Began);
    let mut take = Take::after(&opened.loaded.replay, cast);
    let mut launch = opened.launch(Job::Record);
    launch.recorded_peer.clone_from(&options.cast.peer);
    let project = launch.request.project.clone().unwrap_or_default();
    let playback = launch.start()?.finish_with(|event| match event {
        GameEvent::Report(mut report) => {
            for dropped in files::dropped_in(&mut report) {
                match files::keep(dropped, &file.path, &project) {
                    Ok(kept) => *dropped = kept,
                    Err(error) => emit(RecordEvent::Output(format!("retake: {error}\n").into_bytes())),
                }
            }
            take.hear(report);
            take.save_now_and_then(&mut file);
        }
        GameEvent::Output(text) => emit(RecordEvent::Output(text)),
        GameEvent::Tick(_) | GameEvent::Page(_) => {}
    })?;
    let Some((recording, window)) =
        take.until(&ending(&playback, take.end.clone(), options.cast.peer.as_deref()))
    else {
        emit(RecordEvent::NothingRecorded);
        return Err(opened.error(&playback));
    };
    if window.is_none() && playback.samples().is_some() {
        emit(RecordEvent::NoBaseline);
    }
    let cast = take.cast;
    if let Err(error) = write(&mut file, &cast.around(&recording.replay), window.as_ref()) {
        let mut other = file.neighbour();
        write(&mut other, &cast.around(&recording.replay), window.as_ref())?;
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
    let panic_frame = playback.panic.as_ref().map(|panic| panic.frame);
    let of_window = window.as_ref().and_then(|samples| history_of(samples).to_bytes().ok());
    let mut proof = proof::Proof {
        opened: &opened,
        cast: &cast,
        panic_frame,
        window: of_window,
        reproduced: None,
        course: Default::default(),
        emit,
    };
    if !proof.reproduces()? {
        return Ok(false);
    }
    let polished = (!options.raw).then(|| recording.polished(|replay| proof.fails_on(replay)));
    // After Ctrl-C, tidying has stopped where it was.
    interrupt::forget();
    let mut versions = Vec::from_iter(polished.filter(|polished| *polished != recording.replay));
    versions.push(recording.replay);
    let mut versions = Vec::from_iter(versions.iter().map(|replay| cast.around(replay)));
    if let Some(unread) = window.map(|samples| samples.unread).filter(|unread| !unread.is_empty())
        && !settle_unread(&mut opened, &options.game, &mut versions, unread, emit, ask)?
    {
        emit(RecordEvent::Unblessed(opened.context().bless_step()));
        return Ok(false);
    }
    let mut objection = None;
    for (replay, versions_left) in versions.iter().zip((0..versions.len()).rev()) {
        let mut changes = Changes::default();
        changes.edit(&file.path, written.clone(), file.content_of(replay));
        if let Some(samples) = proof::baseline_of(&opened, replay)? {
            golden::add_baseline(&mut changes, &file.path, &samples)?;
        }
        // A replay of a panic fails in every suite, as it is meant to.
        objection = if panic_frame.is_some() { None } else { opened.prover(None).objection(&changes)? };
        if objection.is_none() || versions_left == 0 {
            changes.commit()?;
            if versions_left > 0 {
                emit(RecordEvent::Tidied);
            }
            break;
        }
    }
    let has_passed = panic_frame.is_none() && objection.is_none();
    if let Some(objection) = objection {
        emit(RecordEvent::Fails(objection));
    }
    Ok(has_passed)
}

/// Has the types reflected or excluded, as the user chooses. Says whether none is left unread.
fn settle_unread(
    opened: &mut OpenReplay,
    game: &GameOptions,
    versions: &mut [Replay],
    mut unread: Vec<String>,
    emit: Emit<'_, RecordEvent>,
    ask: &Questions<'_>,
) -> Result<bool, Error> {
    let mut can_reflect = true;
    while let Some(fault) = golden::unread("the baseline", &unread) {
        emit(RecordEvent::Unread(Box::new(fault)));
        match (ask.remedy)(std::mem::take(&mut can_reflect)) {
            Remedy::None => return Ok(false),
            Remedy::Reflect => {
                let on_event = |event| emit(RecordEvent::Reflect(event));
                match reflect::run(
                    &reflect::Options::beside_other_changes(game.package()),
                    &on_event,
                    ask.agrees,
                ) {
                    Err(error) if !error.is_interruption() => {
                        on_event(ReflectEvent::Refused(error.to_string()))
                    }
                    done => done?,
                }
                // That builds the game again.
                *opened = OpenReplay::of(opened.loaded.clone(), &opened.case.path, game, Purpose::Change)?;
                unread = proof::baseline_of(opened, &opened.loaded.replay)?.unwrap_or_default().unread;
            }
            Remedy::Exclude => {
                unread.sort();
                for event in versions.iter_mut().flat_map(|replay| replay.strips.iter_mut().flatten()) {
                    if let Action::Baseline(baseline) = &mut event.action {
                        baseline.exclude.clone_from(&unread);
                    }
                }
                break;
            }
        }
    }
    Ok(true)
}

/// `peer` is the one that was recorded.
fn ending(playback: &Playback, orderly: Option<End>, peer: Option<&str>) -> End {
    if playback.panic.is_some() {
        return End::Panic;
    }
    let is_own_exit = playback.failed_peer.as_ref().map(|(name, _)| name.as_str()) == peer;
    orderly.unwrap_or_else(|| {
        playback.exit_status().filter(|_| is_own_exit).and_then(chosen_code).map_or(End::Cut, End::Exit)
    })
}
