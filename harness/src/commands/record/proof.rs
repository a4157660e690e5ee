//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::Replay;
use retake_format::protocol::{Mode, Problem, Request};

use crate::batch::{self, BatchError, Conclusion, Finished};
use crate::commands::SingleReplay;
use crate::error::Error;
use crate::launch::Playback;
use crate::text::{command, path_argument};
use crate::{report, verdict};

pub(super) struct Proof<'a> {
    pub(super) single: &'a SingleReplay,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
}

impl Proof<'_> {
    /// Plays the file, and tells the user how that went.
    pub(super) fn reproduces(&self) -> Result<bool, Error> {
        let Finished { conclusion, playback } = self.play(&self.single.loaded.replay)?;
        let Some(frame) = self.departure(conclusion, &playback) else {
            match self.panic_frame {
                Some(frame) => {
                    say!("it reproduces: replayed headless, the game panics on frame {frame} again")
                }
                None => {
                    say!("it reproduces: replayed headless, every checksum and check holds")
                }
            }
            return Ok(true);
        };
        for fault in verdict::faults(self.single.context(), &playback) {
            say!("\n{}", report::fault_text(&fault, report::colour_wanted()));
        }
        let when = match verdict::failures(&playback).next().map(|failure| &failure.problem) {
            Some(Problem::Checksum { last_good: Some(good), .. }) => {
                format!("after frame {good}, and by frame {frame}")
            }
            _ => format!("on frame {frame}"),
        };
        let mut doctor =
            vec!["retake".to_owned(), "doctor".to_owned(), path_argument(&self.single.case.path)];
        doctor.extend(self.single.case.game_options.iter().cloned());
        say!("\nit does not reproduce: replayed headless, the game goes another way {when}");
        say!("find out why: {}", command(doctor.iter().map(String::as_str)));
        Ok(false)
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        self.play(replay).map_or(Some(0), |finished| self.departure(finished.conclusion, &finished.playback))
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
