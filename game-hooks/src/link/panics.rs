//! Reports each panic, on any thread, whatever hook the game sets.

use std::sync::atomic::{AtomicUsize, Ordering};

use retake_format::protocol::Report;

/// The number of the hook that reports. Earlier ones may still be called, and only pass the panic on.
static LATEST: AtomicUsize = AtomicUsize::new(0);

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
        // First, so that the harness has the backtrace by the time it learns of the crash.
        previous(panic);
        if reporter.is_latest() {
            let message = panic.payload_as_str().unwrap_or("a panic with no message").to_owned();
            let location = panic.location().map(ToString::to_string);
            send(&Report::Panic { message, location, frame: frame() });
        }
    }));
}
