//! Noticing that a run is slow because the game's engine is not optimised.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use retake_format::suite::Suite;

use crate::launch::Playback;

pub(crate) const UNOPTIMISED_ADVICE: &str =
    "`retake init --fast` writes a build profile that optimises the crates which a frame spends its time in.";

/// A run that is over sooner would gain too little to be worth a new build.
const SLOW: Duration = Duration::from_secs(5);

/// How many milliseconds unoptimised games have played.
#[derive(Default)]
pub(super) struct Slowness(AtomicU64);

impl Slowness {
    pub(super) fn note(&self, suite: &Suite, playback: &Playback) {
        if playback.is_unoptimised && !suite.real_pace {
            self.0.fetch_add(playback.time.as_millis() as u64, Ordering::Relaxed);
        }
    }

    pub(super) fn advice(&self) -> Option<String> {
        let time = Duration::from_millis(self.0.load(Ordering::Relaxed));
        (time >= SLOW).then(|| {
            format!(
                "note: these tests took {} s in a game that is not optimised. {UNOPTIMISED_ADVICE}",
                time.as_secs()
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::launch::Ending;

    #[test]
    fn only_time_that_optimisation_would_save_counts() {
        let slowness = Slowness::default();
        let note = |seconds, is_unoptimised, real_pace| {
            let mut playback = Playback::example(Ending::Interrupted);
            (playback.time, playback.is_unoptimised) = (Duration::from_secs(seconds), is_unoptimised);
            slowness.note(&Suite { real_pace, ..Suite::default() }, &playback);
            slowness.advice()
        };
        assert_eq!([note(60, false, false), note(60, true, true), note(3, true, false)], [None, None, None]);
        assert!(
            note(3, true, false).unwrap().starts_with("note: these tests took 6 s in a game that is not")
        );
    }
}
