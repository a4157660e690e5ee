//! Large replays take turns, so that a run needs the memory of one of them however many jobs it has.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

static LARGE: Mutex<()> = Mutex::new(());

/// One test's turn, if it comes to need one. It lasts until this is dropped.
#[derive(Default)]
pub(super) struct LargeReplayLock(Rc<OnceCell<MutexGuard<'static, ()>>>);

impl LargeReplayLock {
    /// What waits for the turn, when it is called.
    pub(super) fn waiter(&self) -> impl FnOnce() + use<> {
        let turn = self.0.clone();
        move || {
            turn.get_or_init(|| LARGE.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }
}
