//! Collects the game's log lines from any thread until the player takes them.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use retake_format::model::Level;
use retake_protocol::{LogLine, Report};

use crate::link::Link;
use crate::player::LastWords;
use crate::test_paths::masked;

/// A longer line is cut in reports. Checks see all of it.
const REPORTED_BYTES: usize = 2000;

/// An engine logs before there is a run, and from any thread.
static OF_PROCESS: LazyLock<Arc<Log>> = LazyLock::new(|| Arc::new(Log::new(Link::of_process())));

pub(crate) struct Log {
    link: Arc<Link>,
    pending: Mutex<Vec<LogLine>>,
    /// The suite's `fail-on-log`.
    forbidden: OnceLock<Level>,
    last_words: Mutex<LastWords>,
}

impl Log {
    pub(crate) fn new(link: Arc<Link>) -> Self {
        Self { link, pending: Mutex::default(), forbidden: OnceLock::new(), last_words: Mutex::default() }
    }

    pub(crate) fn of_process() -> Arc<Self> {
        Arc::clone(&OF_PROCESS)
    }

    pub(crate) fn forbid(&self, level: Level) {
        self.forbidden.get_or_init(|| level);
    }

    /// Has the lines of the next Update decide these checks, in case the game ends its process in it.
    pub(crate) fn await_last_words(&self, words: LastWords) {
        if words.awaits_a_line() {
            self.link.send(&Report::EpilogueFailures(words.failures()));
        }
        *self.last_words.lock().unwrap_or_else(PoisonError::into_inner) = words;
    }

    pub(crate) fn record(&self, level: Level, target: &str, message: String) {
        let message = masked(message).into_owned();
        let line = LogLine { frame: self.link.frame(), level, target: target.to_owned(), message };
        // At once, since the lines just before a crash or an exit are the ones that matter.
        if level >= Level::Info || self.forbidden.get().is_some_and(|forbidden| level >= *forbidden) {
            let message = line.message[..line.message.floor_char_boundary(REPORTED_BYTES)].to_owned();
            self.link.send(&Report::Log(LogLine { message, target: target.to_owned(), ..line }));
        }
        let mut last_words = self.last_words.lock().unwrap_or_else(PoisonError::into_inner);
        if last_words.hear(&line) {
            self.link.send(&Report::EpilogueFailures(last_words.failures()));
        }
        self.pending.lock().unwrap_or_else(PoisonError::into_inner).push(line);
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
