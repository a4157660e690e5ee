//! When to save long work, so that little of it is lost if the process is killed.

use std::time::{Duration, Instant};

const LEAST_INTERVAL: Duration = Duration::from_secs(1);
/// Saving takes no more than one part in so many of the time, however much there is to save.
const SHARE: u32 = 30;

#[derive(Clone, Copy)]
pub(crate) struct Autosave {
    due: Instant,
}

impl Autosave {
    pub(crate) fn new() -> Self {
        Self { due: Instant::now() + LEAST_INTERVAL }
    }

    pub(crate) fn if_due(&mut self, save: impl FnOnce()) {
        let began = Instant::now();
        if began >= self.due {
            save();
            self.due = Instant::now() + LEAST_INTERVAL.max(began.elapsed() * SHARE);
        }
    }
}
