//! What a way between a game and a harness must do.

use std::error::Error;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use retake_protocol::{Command, Report, Request};

/// The exit code of a game whose harness is gone or cannot be reached.
pub(crate) const NO_HARNESS: i32 = 70;

/// The public `Hooks` holds one, and so needs all of these bounds to keep its own.
pub(super) trait Transport: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Called once, before all else.
    fn receive_request(&mut self) -> Result<Request, Box<dyn Error>>;

    /// In a game that stands by.
    #[cfg(all(seals, engine))]
    fn next_request(&self) -> Result<Request, Box<dyn Error>> {
        Err("the harness sends only one request".into())
    }

    /// Tells the harness that its copy has ended.
    #[cfg(all(seals, engine))]
    fn end_copy(&self, _: retake_protocol::CopyEnd) {}

    /// Waits for a command, and gives `None` if `patience` runs out first.
    fn command(&self, _patience: Option<Duration>) -> Option<Command> {
        Some(Command::End)
    }

    /// Called from any thread, also while it panics. A report that cannot be delivered is dropped.
    fn send(&self, report: &Report);

    /// Leaves the frame where the harness finds it even after a crash. It must cost next to nothing.
    fn show_progress(&self, frame: u64);
}
