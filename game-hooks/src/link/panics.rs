//! Reports each panic, on any thread, whether the game's own hook replaces this one or calls it.
//!
//! One that keeps it and never calls it can be told from one that calls it only by a panic.

use std::cell::Cell;
use std::panic::PanicHookInfo;
use std::sync::atomic::{AtomicUsize, Ordering};

use retake_protocol::Report;

use crate::test_paths::masked;

/// The number of the hook that was set last. Earlier ones may still be called.
static LATEST: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The innermost hook that a panic reaches reports it, since a game's hook around that may end the process.
    static IS_REPORTED: Cell<bool> = const { Cell::new(false) };
}

/// Lives inside the hook, and so is dropped when the game replaces that.
struct Reporter {
    number: usize,
    send: fn(&Report),
    frame: fn() -> u64,
}

impl Reporter {
    fn is_latest(&self) -> bool {
        LATEST.load(Ordering::Relaxed) == self.number
    }

    fn tell(&self, panic: &PanicHookInfo<'_>) {
        let message = masked(panic.payload_as_str().unwrap_or("a panic with no message")).into_owned();
        let location = panic.location().map(ToString::to_string);
        (self.send)(&Report::Panic { message, location, frame: (self.frame)() });
        crate::fork::end_if_copy(101);
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        // `set_hook` drops the old hook after it has let go of its lock.
        if self.is_latest() && !std::thread::panicking() {
            report(self.send, self.frame);
        }
    }
}

pub(super) fn report(send: fn(&Report), frame: fn() -> u64) {
    let previous = std::panic::take_hook();
    let reporter = Reporter { number: LATEST.fetch_add(1, Ordering::Relaxed) + 1, send, frame };
    std::panic::set_hook(Box::new(move |panic| {
        IS_REPORTED.set(false);
        // First, so that the harness has the backtrace by the time it learns of the crash.
        previous(panic);
        if !IS_REPORTED.replace(true) {
            reporter.tell(panic);
        }
    }));
}
