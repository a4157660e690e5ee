//! Collects the game's log lines from any thread until the player takes them.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use regex::RegexSet;
use retake_format::model::Level;
use retake_protocol::{LogLine, Report};

use crate::link::{self, Link};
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
    /// Its `<AllowLog>`s.
    allowed: OnceLock<RegexSet>,
    last_words: Mutex<LastWords>,
}

impl Log {
    pub(crate) fn new(link: Arc<Link>) -> Self {
        Self {
            link,
            pending: Mutex::default(),
            forbidden: OnceLock::new(),
            allowed: OnceLock::new(),
            last_words: Mutex::default(),
        }
    }

    pub(crate) fn of_process() -> Arc<Self> {
        Arc::clone(&OF_PROCESS)
    }

    pub(crate) fn forbid(&self, level: Level) {
        self.forbidden.get_or_init(|| level);
    }

    pub(crate) fn allow(&self, patterns: &[String]) {
        // An empty set would take time to build too.
        if let Some(set) =
            Some(patterns).filter(|all| !all.is_empty()).and_then(|all| RegexSet::new(all).ok())
        {
            self.allowed.get_or_init(|| set);
        }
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
        let is_allowed = self.allowed.get().is_some_and(|allowed| allowed.is_match(&message));
        let line = LogLine {
            frame: self.link.frame(),
            level,
            target: target.to_owned(),
            message,
            is_allowed,
            peer: None,
        };
        // At once, since the lines just before a crash or an exit are the ones that matter.
        if level >= Level::Info || self.forbidden.get().is_some_and(|forbidden| level >= *forbidden) {
            let message = line.message[..line.message.floor_char_boundary(REPORTED_BYTES)].to_owned();
            self.link.send(&Report::Log(LogLine { message, target: target.to_owned(), peer: None, ..line }));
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

/// Those that the harness has yet to get. A game may do much before it reaches the hooks.
static HINTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Gives advice that the harness shows with any failure of this test, a crash or a hang included.
pub(crate) fn hint(message: impl Into<String>) {
    HINTS.lock().unwrap_or_else(PoisonError::into_inner).push(message.into());
    send_hints();
}

pub(crate) fn send_hints() {
    if !link::is_open() {
        return;
    }
    let hints = std::mem::take(&mut *HINTS.lock().unwrap_or_else(PoisonError::into_inner));
    for message in hints {
        link::send(&Report::Log(LogLine::hint(message)));
    }
}
