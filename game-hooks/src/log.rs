//! Collects the game's log lines from any thread until the player takes them.

use std::sync::{Mutex, OnceLock, PoisonError};

use retake_format::model::Level;
use retake_format::protocol::{LogLine, Report};

use crate::link;

/// A longer line is cut in reports. Checks see all of it.
const REPORTED_BYTES: usize = 2000;

static PENDING: Mutex<Vec<LogLine>> = Mutex::new(Vec::new());

/// The suite's `fail-on-log`.
static FORBIDDEN: OnceLock<Level> = OnceLock::new();

pub(crate) fn forbid(level: Level) {
    FORBIDDEN.get_or_init(|| level);
}

pub(crate) fn record(level: Level, target: &str, message: String) {
    let line = |message: String| LogLine { frame: link::frame(), level, target: target.to_owned(), message };
    // At once, since the lines just before a crash are the ones that matter.
    if level >= Level::Info {
        link::send(&Report::Log(line(message[..message.floor_char_boundary(REPORTED_BYTES)].to_owned())));
    }
    // The player fails the test on the next frame, which a game that ends its own process never reaches.
    if FORBIDDEN.get().is_some_and(|forbidden| level >= *forbidden) {
        link::send(&Report::IfExits(None));
    }
    PENDING.lock().unwrap_or_else(PoisonError::into_inner).push(line(message));
}

pub(crate) fn take() -> Vec<LogLine> {
    std::mem::take(&mut PENDING.lock().unwrap_or_else(PoisonError::into_inner))
}
