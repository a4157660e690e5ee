//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::{Baseline, Replay};
use retake_format::protocol::{Mode, Problem, Request, Samples};

use crate::baseline::{Comparison, Departure};
use crate::batch::{self, BatchError, Conclusion, Finished};
use crate::commands::{SingleReplay, doctor};
use crate::error::Error;
use crate::launch::Playback;
use crate::{report, verdict};

pub(super) struct Proof<'a> {
    pub(super) single: &'a SingleReplay,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
    /// The history to agree with: that of the window, and once it is reproduced, that of the headless run.
    pub(super) samples: Option<Samples>,
}

impl Proof<'_> {
    /// Plays the file, and tells the user how that went.
    pub(super) fn reproduces(&mut self) -> Result<bool, Error> {
        let Finished { conclusion, playback } = self.play(&self.single.loaded.replay)?;
        let compared = self.compare(&playback, false);
        let by_state = compared.as_ref().and_then(|comparison| Some((comparison, comparison.departure()?)));
        let frames = [self.departure(conclusion, &playback), by_state.as_ref().map(|(_, it)| it.frame)];
        let Some(frame) = frames.into_iter().flatten().min() else {
            match self.panic_frame {
                Some(frame) => {
                    say!("it reproduces: replayed headless, the game panics on frame {frame} again")
                }
                None => say!("it reproduces: replayed headless, the state is the same and every check holds"),
            }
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
        let context = self.single.context();
        let inputs = playback.samples().map_or(&[][..], |samples| &samples.inputs);
        let of_state = by_state.as_ref().map(|(comparison, departure)| {
            comparison
                .fault(departure, inputs, context)
                .fact("note", "the window gave `expected`, and the headless run `actual`")
        });
        for fault in of_state.into_iter().chain(verdict::faults(context, playback)) {
            say!("\n{}", report::fault_text(&fault, report::colour_wanted()));
        }
        let last_match = match verdict::failures(playback).next().map(|failure| &failure.problem) {
            Some(Problem::Checksum { last_good, .. }) => *last_good,
            _ => by_state.filter(|(_, departure)| departure.frame == frame).and_then(|(_, it)| it.last_match),
        };
        let when = last_match
            .map_or(format!("on frame {frame}"), |good| format!("after frame {good}, and by frame {frame}"));
        say!("\nit does not reproduce: replayed headless, the game goes another way {when}");
        say!("looking for the cause; Ctrl-C stops that, and the recording is kept\n");
        doctor::explain_recording(self.single, frame)?;
        say!("\nexamine it again: {}", context.doctor_step().command);
        Ok(())
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        let Ok(Finished { conclusion, playback }) = self.play(replay) else { return Some(0) };
        let by_state = self.compare(&playback, true).and_then(|comparison| {
            let is_other = !comparison.has_recorded_frames() || !comparison.notes().is_empty();
            comparison.departure().map(|it| it.frame).or(is_other.then(|| playback.frame.unwrap_or(0)))
        });
        self.departure(conclusion, &playback).into_iter().chain(by_state).min()
    }

    fn compare(&self, playback: &Playback, strict: bool) -> Option<Comparison> {
        let (recorded, present) = self.samples.as_ref().zip(playback.samples())?;
        let settings = Baseline { strict, ..recorded.baseline.clone() };
        Some(Comparison::new(recorded.history.clone(), present.history.clone(), &settings))
    }

    fn play(&self, replay: &Replay) -> Result<Finished, BatchError> {
        let mut launch =
            self.single.launch(Request { replay: replay.clone(), ..self.single.request(Mode::Test) });
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        batch::play(launch)
    }

    fn departure(&self, conclusion: Conclusion, playback: &Playback) -> Option<u64> {
        match conclusion {
            Conclusion::Passed => self.panic_frame.map(|_| playback.frame.unwrap_or(0)),
            Conclusion::Panicked { frame } => Some(frame).filter(|_| self.panic_frame != Some(frame)),
            Conclusion::Failed { frame } | Conclusion::Crashed { frame } | Conclusion::TimedOut { frame } => {
                Some(frame)
            }
            Conclusion::NotPlayed => Some(0),
        }
    }
}
