//! Ctrl-C. The first asks the run to stop in good order; the second ends the process at once.
//!
//! A [`Cancel`] asks the same of one piece of work, in a process that goes on.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Once};
use std::thread;
use std::time::Duration;

/// As a shell reports a program that Ctrl-C has ended.
pub(crate) const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static OF_THREAD: RefCell<Option<Cancel>> = const { RefCell::new(None) };
}

#[derive(Clone, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub(crate) fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Does work that takes a [request](Self::request) for a Ctrl-C.
    pub(crate) fn around<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = OF_THREAD.replace(Some(self.clone()));
        let result = work();
        OF_THREAD.set(outer);
        result
    }
}

/// Work for a new thread, which is cancelled together with that of this one.
pub(crate) fn inherited<T>(work: impl FnOnce() -> T) -> impl FnOnce() -> T {
    let cancel = OF_THREAD.with_borrow(Clone::clone);
    move || {
        OF_THREAD.set(cancel);
        work()
    }
}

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

/// Makes the next Ctrl-C a first one again. Work with a [`Cancel`] forgets only that, since Ctrl-C is for the whole process.
pub(crate) fn forget() {
    OF_THREAD.with_borrow(|own| {
        own.as_ref().map_or(&REQUESTED, |cancel| &cancel.0).store(false, Ordering::Relaxed)
    });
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

/// Whether the user has pressed Ctrl-C, or has cancelled this thread's work.
pub(crate) fn requested() -> bool {
    let is_cancelled =
        |own: &Option<Cancel>| own.as_ref().is_some_and(|cancel| cancel.0.load(Ordering::Relaxed));
    REQUESTED.load(Ordering::Relaxed) || OF_THREAD.with_borrow(is_cancelled)
}
