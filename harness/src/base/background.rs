//! Work on a thread of its own, which ends with its handle.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::interrupt::{self, Cancel};

const GLANCE: Duration = Duration::from_millis(5);

/// Dropping it cancels the work, and does not wait for that.
pub(crate) struct Background<T> {
    cancel: Cancel,
    thread: Option<JoinHandle<T>>,
}

impl<T: Send + 'static> Background<T> {
    pub(crate) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        let cancel = Cancel::default();
        let own = cancel.clone();
        Self { cancel, thread: Some(thread::spawn(move || own.around(work))) }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits until it has ended or `is_enough`. False if the waiting itself is cancelled.
    pub(crate) fn wait(&self, is_enough: impl Fn() -> bool) -> bool {
        while !self.has_ended() && !is_enough() && !interrupt::requested() {
            thread::sleep(GLANCE);
        }
        !interrupt::requested()
    }

    /// Waits for its result.
    pub(crate) fn finish(mut self) -> T {
        let thread = self.thread.take().expect("only this takes it");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        self.cancel.request();
    }
}
