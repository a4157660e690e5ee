//! Playing a new recording headless, to see whether it does what the person did.

use retake_format::model::Replay;
use retake_format::protocol::{Mode, Problem, Request};

use crate::commands::SingleReplay;
use crate::error::Error;
use crate::launch::{Ending, Playback};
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
        let playback = self.play(&self.single.loaded.replay)?;
        if playback.ending == Ending::Interrupted {
            return Err(Error::Interrupted);
        }
        let Some(frame) = self.departure(&playback) else {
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
        for fault in verdict::faults(self.single.context(), &playback) {
            anstream::println!("\n{}", report::fault_text(&fault, report::colour_wanted()));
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
        anstream::println!("\nit does not reproduce: replayed headless, the game goes another way {when}");
        anstream::println!("find out why: {}", command(doctor.iter().map(String::as_str)));
        Ok(false)
    }

    /// The frame on which a variant of the recording goes another way. One that cannot be played does at once.
    pub(super) fn fails_on(&self, replay: &Replay) -> Option<u64> {
        self.play(replay).map_or(Some(0), |playback| self.departure(&playback))
    }

    fn play(&self, replay: &Replay) -> Result<Playback, Error> {
        let mut launch =
            self.single.launch(Request { replay: replay.clone(), ..self.single.request(Mode::Test) });
        // The suite's limit was set before this replay was thought of.
        launch.timeout = None;
        Ok(launch.play()?)
    }

    fn departure(&self, playback: &Playback) -> Option<u64> {
        let panic_frame = playback.panic.as_ref().map(|panic| panic.frame);
        let ends_alike = match self.panic_frame {
            Some(_) => panic_frame == self.panic_frame,
            None => {
                verdict::process_failure(playback).is_none() && verdict::final_summary(playback).is_some()
            }
        };
        let failed = verdict::failures(playback).map(|failure| failure.frame).min();
        failed.or_else(|| (!ends_alike).then(|| panic_frame.or(playback.frame).unwrap_or(0)))
    }
}
