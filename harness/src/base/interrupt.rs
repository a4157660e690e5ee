//! Ctrl-C. The first asks the run to stop in good order; the second ends the process at once.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// As a shell reports a program that Ctrl-C has ended.
pub(crate) const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C makes [`requested`] true.
pub(crate) fn listen() {
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        // This fails where the program has a handler of its own. Games still end with the process.
        let _ = ctrlc::set_handler(|| {
            if REQUESTED.swap(true, Ordering::Relaxed) {
                std::process::exit(EXIT_CODE.into());
            }
        });
    });
}

/// Makes the next Ctrl-C a first one again.
pub(crate) fn forget() {
    REQUESTED.store(false, Ordering::Relaxed);
}

/// Does something that blocks, such as reading a line. `None` if the user presses Ctrl-C meanwhile.
pub(crate) fn unless_requested<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, result) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    while !requested() {
        match result.recv_timeout(Duration::from_millis(50)) {
            Err(RecvTimeoutError::Timeout) => {}
            done => return done.ok(),
        }
    }
    None
}

/// Whether the user has pressed Ctrl-C.
pub(crate) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}
