//! Playing a new recording headless, to see whether it does what the person did.

use std::cell::OnceCell;
use std::ops::Range;

use retake_format::model::{Action, Event, Replay, Start, StripId};
use retake_protocol::{Comparison, Problem, Recorded, Samples};

use super::RecordEvent;
use super::cast::Cast;
use crate::game::{Launch, LaunchError, Playback, ProcessFailure};
use crate::judge::baseline::frames;
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::opened::OpenReplay;
use crate::tools::{Emit, Error, doctor};

pub(super) struct Proof<'a> {
    pub(super) opened: &'a OpenReplay,
    pub(super) cast: &'a Cast,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
    /// The file of the baseline that the window has given.
    pub(super) window: Option<Vec<u8>>,
    /// What the first headless run has found by that. A variant must find the same.
    pub(super) reproduced: Option<Comparison>,
    /// A hash of its gameplay on each frame, once that is needed.
    pub(super) course: OnceCell<Option<Vec<u64>>>,
    pub(super) emit: Emit<'a, RecordEvent>,
}

fn comparison(playback: &Playback) -> Option<&Comparison> {
    playback.samples()?.comparison.as_ref()
}

/// The frames of each `Drag`, and a second in which what it has dropped may glide into place.
fn times_of_drags(replay: &Replay) -> Vec<Range<u64>> {
    let time_of = |event: &Event| match (event.start, &event.action) {
        (Start::At(start), drag @ Action::Drag(_)) => {
            Some(start..start + drag.least_length() + u64::from(replay.settings.fps))
        }
        _ => None,
    };
    replay.strip(StripId::ROOT).iter().filter_map(time_of).collect()
}

impl Proof<'_> {
    /// Plays the file, and says whether it does what the person did.
    pub(super) fn reproduces(&mut self) -> Result<bool, Error> {
        let playback = self.play(&self.opened.loaded.replay)?;
        let Some(frame) = self.departure(&playback) else {
            (self.emit)(RecordEvent::Reproduces { panic_frame: self.panic_frame });
            self.reproduced = comparison(&playback).cloned();
            return Ok(true);
        };
        let context = self.opened.context();
        let by_state = comparison(&playback).and_then(|found| Some((found, found.departure.as_ref()?)));
        let of_state = by_state.map(|(found, departure)| {
            frames::fault(found, departure, context)
                .fact("note", "the window gave `expected`, and the headless run `actual`")
        });
        let faults = of_state.into_iter().chain(self.opened.faults(&playback)).collect();
        let last_match = match playback.failures().next().map(|failure| &failure.problem) {
            Some(Problem::Checksum { last_good, .. }) => *last_good,
            _ => by_state
                .filter(|(_, departure)| departure.frame == frame)
                .and_then(|(_, departure)| departure.last_match),
        };
        (self.emit)(RecordEvent::Departs { faults, last_match, frame });
        let (faults, cause) =
            doctor::explain_recording(self.opened, frame, &|event| (self.emit)(RecordEvent::Doctor(event)))?;
        (self.emit)(RecordEvent::Explained { faults, cause, next: context.doctor_step() });
        Ok(false)
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        let (drags, replay) = (times_of_drags(replay), &self.cast.around(replay));
        if !drags.is_empty() {
            return self.fails_beside(replay, &drags);
        }
        let Ok(playback) = self.play(replay) else { return Some(0) };
        let is_other = comparison(&playback) != self.reproduced.as_ref();
        self.departure(&playback).or(is_other.then(|| playback.frame.unwrap_or(0)))
    }

    /// A `Drag` takes the straight way, and what it carries follows. So the game may differ meanwhile, but not afterwards.
    fn fails_beside(&self, replay: &Replay, drags: &[Range<u64>]) -> Option<u64> {
        let hashed = |replay: &Replay| {
            let mut launch = self.launch(replay);
            launch.hash_frames();
            launch.request.probe.hashes_only_gameplay = true;
            launch.play().ok()
        };
        let course = self.course.get_or_init(|| Some(hashed(&self.opened.loaded.replay)?.checksums));
        let Some((course, playback)) = course.as_ref().zip(hashed(replay)) else { return Some(0) };
        let frames = course.len().max(playback.checksums.len()) as u64;
        let counts = |frame: &u64| frame + 1 == frames || !drags.iter().any(|drag| drag.contains(frame));
        let differs = |&frame: &u64| course.get(frame as usize) != playback.checksums.get(frame as usize);
        self.failure(&playback).into_iter().chain((0..frames).filter(counts).find(differs)).min()
    }

    fn launch(&self, replay: &Replay) -> Launch {
        let mut launch = self.opened.test_of(replay);
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        launch.request.goldens.baselines.clear();
        launch
    }

    /// Only the gameplay is compared, so that input whose effect is only seen or heard can be tidied away.
    fn play(&self, replay: &Replay) -> Result<Playback, LaunchError> {
        let mut launch = self.launch(replay);
        for event in launch.request.replay.strips.iter_mut().flatten() {
            if let (Action::Baseline(baseline), Some(file)) = (&mut event.action, &self.window) {
                (baseline.looks, baseline.sounds) = (false, false);
                launch
                    .request
                    .goldens
                    .baselines
                    .push((baseline.name.clone(), Recorded::Frames(file.clone())));
            }
        }
        launch.play()
    }

    /// The frame on which it fails where the recorded game did not, or ends without that game's panic.
    fn failure(&self, playback: &Playback) -> Option<u64> {
        match Verdict::without_goldens(playback).cause() {
            None => self.panic_frame.map(|_| playback.frame.unwrap_or(0)),
            Some(cause @ Cause::Process(ProcessFailure::Panicked { .. }))
                if self.panic_frame == Some(cause.frame()) =>
            {
                None
            }
            Some(cause) => Some(cause.frame()),
        }
    }

    /// The same, or that on which it differs from that game.
    fn departure(&self, playback: &Playback) -> Option<u64> {
        let by_state =
            comparison(playback).and_then(|found| found.departure.as_ref()).map(|departure| departure.frame);
        self.failure(playback).into_iter().chain(by_state).min()
    }
}

/// The baseline of a headless run, which knows the last frame and the systems too.
pub(super) fn baseline_of(opened: &OpenReplay, replay: &Replay) -> Result<Option<Samples>, Error> {
    if !replay.events().any(|event| matches!(event.action, Action::Baseline(_))) {
        return Ok(None);
    }
    let mut launch = opened.test_of(replay);
    (launch.timeout, launch.request.takes_baselines) = (None, true);
    launch.request.goldens.baselines.clear();
    let playback = launch.play()?;
    if playback.was_cancelled() { Err(Error::INTERRUPTED) } else { Ok(playback.samples().cloned()) }
}
