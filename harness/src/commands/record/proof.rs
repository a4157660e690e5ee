//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::Replay;
use retake_format::protocol::{Mode, Problem, Request};

use crate::commands::OneReplay;
use crate::error::Error;
use crate::launch::{Ending, Played};
use crate::outcome::words::{command, path_argument};
use crate::{report, verdict};

pub(super) struct Proof<'a> {
    pub(super) one: &'a OneReplay,
    /// The frame on which the recorded game panicked, which the replay must do too.
    pub(super) panic_frame: Option<u64>,
}

impl Proof<'_> {
    /// Plays the file, and tells the user how that went.
    pub(super) fn reproduces(&self) -> Result<bool, Error> {
        let played = self.play(&self.one.loaded.replay)?;
        if played.ending == Ending::Interrupted {
            return Err(Error::Interrupted);
        }
        let Some(frame) = self.departure(&played) else {
            match self.panic_frame {
                Some(frame) => anstream::println!(
                    "it reproduces: replayed headless, the game panics on frame {frame} again"
                ),
                None => {
                    anstream::println!("it reproduces: replayed headless, every checksum and check holds")
                }
            }
            return Ok(true);
        };
        for fault in verdict::faults(self.one.scene(), &played) {
            anstream::println!("\n{}", report::fault_text(&fault, report::colour_wanted()));
        }
        let when = match verdict::failures(&played).next().map(|failure| &failure.problem) {
            Some(Problem::Checksum { last_good: Some(good), .. }) => {
                format!("after frame {good}, and by frame {frame}")
            }
            _ => format!("on frame {frame}"),
        };
        let mut doctor = vec!["retake".to_owned(), "doctor".to_owned(), path_argument(&self.one.case.path)];
        doctor.extend(self.one.case.game_options.iter().cloned());
        anstream::println!("\nit does not reproduce: replayed headless, the game goes another way {when}");
        anstream::println!("find out why: {}", command(doctor.iter().map(String::as_str)));
        Ok(false)
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        self.play(replay).map_or(Some(0), |played| self.departure(&played))
    }

    fn play(&self, replay: &Replay) -> Result<Played, Error> {
        let mut launch = self.one.launch(Request { replay: replay.clone(), ..self.one.order(Mode::Test) });
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        launch.play()
    }

    fn departure(&self, played: &Played) -> Option<u64> {
        let panic_frame = played.panic.as_ref().map(|panic| panic.frame);
        let ends_alike = match self.panic_frame {
            Some(_) => panic_frame == self.panic_frame,
            None => verdict::mishap(played).is_none() && verdict::standing_summary(played).is_some(),
        };
        let failed = verdict::failures(played).map(|failure| failure.frame).min();
        failed.or_else(|| (!ends_alike).then(|| panic_frame.or(played.frame).unwrap_or(0)))
    }
}
