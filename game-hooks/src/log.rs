//! Collects the game's log lines from any thread until the player takes them.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use retake_format::model::Level;
use retake_format::protocol::{LogLine, Report};

use crate::link::Link;

/// A longer line is cut in reports. Checks see all of it.
const REPORTED_BYTES: usize = 2000;

/// An engine logs before there is a run, and from any thread.
static OF_PROCESS: LazyLock<Arc<Log>> = LazyLock::new(|| Arc::new(Log::new(Link::of_process())));

pub(crate) struct Log {
    link: Arc<Link>,
    pending: Mutex<Vec<LogLine>>,
    /// The suite's `fail-on-log`.
    forbidden: OnceLock<Level>,
}

impl Log {
    pub(crate) fn new(link: Arc<Link>) -> Self {
        Self { link, pending: Mutex::default(), forbidden: OnceLock::new() }
    }

    pub(crate) fn of_process() -> Arc<Self> {
        Arc::clone(&OF_PROCESS)
    }

    pub(crate) fn forbid(&self, level: Level) {
        self.forbidden.get_or_init(|| level);
    }

    pub(crate) fn record(&self, level: Level, target: &str, message: String) {
        let line =
            |message: String| LogLine { frame: self.link.frame(), level, target: target.to_owned(), message };
        // At once, since the lines just before a crash are the ones that matter.
        if level >= Level::Info {
            self.link
                .send(&Report::Log(line(message[..message.floor_char_boundary(REPORTED_BYTES)].to_owned())));
        }
        // The player fails the test on the next frame, which a game that ends its own process never reaches.
        if self.forbidden.get().is_some_and(|forbidden| level >= *forbidden) {
            self.link.send(&Report::IfExits(None));
        }
        self.pending.lock().unwrap_or_else(PoisonError::into_inner).push(line(message));
    }

    pub(crate) fn take(&self) -> Vec<LogLine> {
        std::mem::take(&mut self.pending.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// [`Log::record`] in the log of the process.
#[cfg(engine)]
pub(crate) fn record(level: Level, target: &str, message: String) {
    OF_PROCESS.record(level, target, message);
}
