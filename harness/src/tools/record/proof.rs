//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::{Baseline, Replay};
use retake_protocol::{Problem, Samples};

use super::RecordEvent;
use crate::game::{LaunchError, Playback, ProcessFailure};
use crate::judge::baseline::{Comparison, Departure};
use crate::judge::verdict::{Cause, Verdict};
use crate::tools::opened::OpenReplay;
use crate::tools::{Emit, Error, doctor};

pub(super) struct Proof<'a> {
    pub(super) opened: &'a OpenReplay,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
    /// The history to agree with: that of the window, and once it is reproduced, that of the headless run.
    pub(super) samples: Option<Samples>,
    pub(super) emit: Emit<'a, RecordEvent>,
}

impl Proof<'_> {
    /// Plays the file, and says whether it does what the person did.
    pub(super) fn reproduces(&mut self) -> Result<bool, Error> {
        let playback = self.play(&self.opened.loaded.replay)?;
        let compared = self.compare(&playback, false);
        let by_state = compared.as_ref().and_then(|comparison| Some((comparison, comparison.departure()?)));
        let frames = [self.departure(&playback), by_state.as_ref().map(|(_, departure)| departure.frame)];
        let Some(frame) = frames.into_iter().flatten().min() else {
            (self.emit)(RecordEvent::Reproduces { panic_frame: self.panic_frame });
            self.samples = self.samples.take().and(playback.samples().cloned());
            return Ok(true);
        };
        self.explain(frame, by_state, &playback)?;
        Ok(false)
    }

    fn explain(
        &self,
        frame: u64,
        by_state: Option<(&Comparison, Departure)>,
        playback: &Playback,
    ) -> Result<(), Error> {
        let context = self.opened.context();
        let inputs = playback.samples().map_or(&[][..], |samples| &samples.inputs);
        let of_state = by_state.as_ref().map(|(comparison, departure)| {
            comparison
                .fault(departure, inputs, context)
                .fact("note", "the window gave `expected`, and the headless run `actual`")
        });
        let faults = of_state.into_iter().chain(self.opened.faults(playback)).collect();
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
        Ok(())
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        let Ok(playback) = self.play(replay) else { return Some(0) };
        let by_state = self.compare(&playback, true).and_then(|comparison| {
            let is_other = !comparison.has_recorded_frames(false) || !comparison.notes().is_empty();
            comparison
                .departure()
                .map(|departure| departure.frame)
                .or(is_other.then(|| playback.frame.unwrap_or(0)))
        });
        self.departure(&playback).into_iter().chain(by_state).min()
    }

    fn compare(&self, playback: &Playback, strict: bool) -> Option<Comparison> {
        let (recorded, present) = self.samples.as_ref().zip(playback.samples())?;
        let settings = Baseline { strict, ..recorded.baseline.clone() };
        Some(Comparison::new(recorded.history.clone(), present.history.clone(), &settings))
    }

    fn play(&self, replay: &Replay) -> Result<Playback, LaunchError> {
        let mut launch = self.opened.test_of(replay);
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        launch.play()
    }

    /// The frame on which it fails where the recorded game did not, or ends without that game's panic.
    fn departure(&self, playback: &Playback) -> Option<u64> {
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
}
