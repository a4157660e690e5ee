//! The thread that polls the pools' tasks.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};

use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPool};

use super::threads::Thread;
use super::wait::{LOOK_EVERY, Stuck, Wait};

/// Assets that are being read or decoded, which does end however long it takes.
static OPEN_LOADS: AtomicUsize = AtomicUsize::new(0);
/// Goes up whenever a load begins or ends.
static LOAD_STEPS: AtomicU64 = AtomicU64::new(0);

pub(super) const NAME: &str = "task runner";

/// The asset processor hands an asset through this many tasks between two reads, at the most.
const QUIET_ROUNDS: u32 = 4;

#[cfg(seals)]
pub(super) const CHORES: crate::seal::Chores = crate::seal::Chores {
    thread_name: NAME,
    round: poll_all,
    is_loading: || OPEN_LOADS.load(Ordering::Relaxed) > 0,
};

/// Marks an asset as loading for as long as it lives.
pub(crate) struct Loading(());

impl Loading {
    pub(crate) fn begin() -> Self {
        OPEN_LOADS.fetch_add(1, Ordering::Relaxed);
        LOAD_STEPS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        OPEN_LOADS.fetch_sub(1, Ordering::Relaxed);
        LOAD_STEPS.fetch_add(1, Ordering::Relaxed);
    }
}

pub(super) struct Runner {
    requests: Sender<()>,
    replies: Receiver<()>,
    thread: Thread,
}

impl Runner {
    pub(super) fn start() -> Self {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let (introduce, introduction) = mpsc::channel();
        let serve = move || {
            crate::entropy::pin_thread();
            let _ = introduce.send(Thread::current());
            for () in inbox {
                poll_all();
                let _ = outbox.send(());
            }
        };
        let thread = std::thread::Builder::new().name(NAME.to_owned()).stack_size(8 << 20);
        thread.spawn(serve).expect("the system refused to start a thread");
        Self { requests, replies, thread: introduction.recv().expect("the thread sends before it can end") }
    }

    /// Gives the number of tasks that kept their thread, each of which has been left with it.
    pub(super) fn poll_pools(&mut self) -> usize {
        let mut abandoned = 0;
        while !self.finishes_round() {
            *self = Self::start();
            abandoned += 1;
        }
        abandoned
    }

    fn finishes_round(&self) -> bool {
        let _ = self.requests.send(());
        let mut wait = Wait::default();
        while self.replies.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            match wait.look(&self.thread, LOOK_EVERY) {
                Some(Stuck::Presumably) | None if OPEN_LOADS.load(Ordering::Relaxed) > 0 => {
                    wait = Wait::default()
                }
                // It also waits when it has just finished.
                Some(_) => return self.replies.try_recv().is_ok(),
                None => {}
            }
        }
        true
    }
}

/// A scope runs the pool's queue until its own task, which joins the end of it, is done.
fn poll(pool: &TaskPool) {
    pool.scope(|scope| scope.spawn(async {}));
}

fn poll_all() {
    let computing = || {
        poll(AsyncComputeTaskPool::get());
        poll(ComputeTaskPool::get());
    };
    let mut steps = LOAD_STEPS.load(Ordering::Relaxed);
    poll(IoTaskPool::get());
    computing();
    // One poll of a pool stops after some 200 tasks, and a load starts the loads that it depends on.
    let mut rounds_left = 0;
    loop {
        let now = LOAD_STEPS.load(Ordering::Relaxed);
        if std::mem::replace(&mut steps, now) != now {
            rounds_left = QUIET_ROUNDS;
        } else if rounds_left == 0 {
            return;
        } else if OPEN_LOADS.load(Ordering::Relaxed) > 0 {
            // A loader waits for work that it has handed to another pool.
            computing();
        }
        rounds_left -= 1;
        poll(IoTaskPool::get());
    }
}
