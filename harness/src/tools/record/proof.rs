//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::{Action, Replay};
use retake_protocol::{Comparison, Problem, Recorded, Samples};

use super::RecordEvent;
use crate::game::{LaunchError, Playback, ProcessFailure};
use crate::judge::baseline::frames;
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::opened::OpenReplay;
use crate::tools::{Emit, Error, doctor};

pub(super) struct Proof<'a> {
    pub(super) opened: &'a OpenReplay,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
    /// The file of the baseline that the window has given.
    pub(super) window: Option<Vec<u8>>,
    /// What the first headless run has found by that. A variant must find the same.
    pub(super) reproduced: Option<Comparison>,
    pub(super) emit: Emit<'a, RecordEvent>,
}

fn comparison(playback: &Playback) -> Option<&Comparison> {
    playback.samples()?.comparison.as_ref()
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
        let Ok(playback) = self.play(replay) else { return Some(0) };
        let is_other = comparison(&playback) != self.reproduced.as_ref();
        self.departure(&playback).or(is_other.then(|| playback.frame.unwrap_or(0)))
    }

    /// Only the gameplay is compared, so that input whose effect is only seen or heard can be tidied away.
    fn play(&self, replay: &Replay) -> Result<Playback, LaunchError> {
        let mut launch = self.opened.test_of(replay);
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        launch.request.goldens.baselines.clear();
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

    /// The frame on which it fails or differs where the recorded game did not, or ends without that game's panic.
    fn departure(&self, playback: &Playback) -> Option<u64> {
        let by_verdict = match Verdict::without_goldens(playback).cause() {
            None => self.panic_frame.map(|_| playback.frame.unwrap_or(0)),
            Some(cause @ Cause::Process(ProcessFailure::Panicked { .. }))
                if self.panic_frame == Some(cause.frame()) =>
            {
                None
            }
            Some(cause) => Some(cause.frame()),
        };
        let by_state =
            comparison(playback).and_then(|found| found.departure.as_ref()).map(|departure| departure.frame);
        by_verdict.into_iter().chain(by_state).min()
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
