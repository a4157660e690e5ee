//! Noticing that a run is slow because the game's engine is not optimised.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use retake_format::suite::Suite;

use crate::game::Playback;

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

    pub(super) fn time(&self) -> Option<Duration> {
        Some(Duration::from_millis(self.0.load(Ordering::Relaxed))).filter(|time| *time >= SLOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Ending;

    #[test]
    fn only_time_that_optimisation_would_save_counts() {
        let slowness = Slowness::default();
        let note = |seconds, is_unoptimised, real_pace| {
            let mut playback = Playback::example(Ending::Cancelled);
            (playback.time, playback.is_unoptimised) = (Duration::from_secs(seconds), is_unoptimised);
            slowness.note(&Suite { real_pace, ..Suite::default() }, &playback);
            slowness.time()
        };
        assert_eq!([note(60, false, false), note(60, true, true), note(3, true, false)], [None, None, None]);
        assert_eq!(note(3, true, false), Some(Duration::from_secs(6)));
    }
}
