//! Background work that finishes on the same frame on every run.
//!
//! The engine's pools get no threads of their own. Between two Updates one helper thread polls every
//! task that is ready, while the game waits. It is a helper and not the game's own thread so that a
//! task which never returns can be left behind.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bevy::log::warn;
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPool, TaskPoolBuilder};

use crate::platform::MainThread;

/// A task that has not yielded for this long is taken to be one that never will.
const PATIENCE: Duration = Duration::from_secs(5);
/// How often the helper looks whether the game is blocked on a task, and for how many looks in a row it
/// must be. A lock that is merely busy is free again sooner.
const LOOK_EVERY: Duration = Duration::from_millis(10);
const BLOCKED_LOOKS: u32 = 5;

static HELPER: Mutex<Option<Helper>> = Mutex::new(None);
/// Odd while the game's own code runs. It changes twice a frame.
static PHASE: AtomicU64 = AtomicU64::new(1);
/// Assets that are being read or decoded, which does end however long it takes.
static LOADS: AtomicUsize = AtomicUsize::new(0);
static HAS_BLOCKED: AtomicBool = AtomicBool::new(false);
/// Set to let the compute pool's one thread start.
static COMPUTE_THREAD: OnceLock<()> = OnceLock::new();

/// Must come before the engine makes its own pools.
pub(super) fn pin_pools(renders: bool) {
    IoTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(0).build());
    AsyncComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(0).build());
    // With one thread, parallel queries run in order; with none, the engine divides by zero. The thread
    // sleeps until something needs it, since waking it costs more than the work that it would share.
    let asleep = || *COMPUTE_THREAD.wait();
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(1).on_thread_spawn(asleep).build());
    if renders {
        COMPUTE_THREAD.get_or_init(|| ());
    }
    // A Bevy without `multi_threaded` ignores all this, and runs every task on the game's thread.
    if IoTaskPool::get().thread_num() == 0 {
        *HELPER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Helper::start(MainThread::current()));
    }
}

/// Whether the engine has its threaded pools, and they are held still.
pub(super) fn are_pinned() -> bool {
    HELPER.lock().unwrap_or_else(PoisonError::into_inner).is_some()
}

/// Runs the game's own code, which may block on a task.
pub(super) fn while_game_runs<R>(game: impl FnOnce() -> R) -> R {
    let enter =
        |parity: u64| PHASE.store((PHASE.load(Ordering::Relaxed) + 2) & !1 | parity, Ordering::Relaxed);
    enter(1);
    let result = game();
    enter(0);
    result
}

/// Returns when every task that was ready has had its turn.
pub(super) fn settle() {
    let mut helper = HELPER.lock().unwrap_or_else(PoisonError::into_inner);
    while let Some(current) = helper.as_ref().filter(|current| !current.poll_pools()) {
        warn!(
            "a background task has run for {PATIENCE:?} without yielding, and is left to run by itself; \
             tasks=\"threads\" in the suite avoids this wait"
        );
        *helper = Some(Helper::start(current.main.clone()));
    }
}

/// Marks an asset as loading for as long as it lives.
pub(super) struct Loading(());

impl Loading {
    pub(super) fn begin() -> Self {
        LOADS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        LOADS.fetch_sub(1, Ordering::Relaxed);
    }
}

struct Helper {
    requests: Sender<()>,
    replies: Receiver<()>,
    main: MainThread,
}

impl Helper {
    fn start(main: MainThread) -> Self {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        let watched = main.clone();
        let thread = std::thread::Builder::new().name("retake tasks".to_owned()).stack_size(8 << 20);
        thread.spawn(move || serve(&inbox, &outbox, &watched)).expect("the system refused to start a thread");
        Self { requests, replies, main }
    }

    /// False if a task has kept the helper.
    fn poll_pools(&self) -> bool {
        let _ = self.requests.send(());
        // Counted in looks and not by the clock, so that neither many loads in a row nor a paused machine
        // use up a task's time.
        let mut looks = 0;
        while self.replies.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            looks = if LOADS.load(Ordering::Relaxed) > 0 { 0 } else { looks + 1 };
            if LOOK_EVERY * looks > PATIENCE {
                return false;
            }
        }
        true
    }
}

fn serve(requests: &Receiver<()>, replies: &Sender<()>, main: &MainThread) {
    let (mut phase, mut since, mut blocked_looks) = (0, Instant::now(), 0);
    loop {
        // A game that has blocked once will again, perhaps on every frame.
        let interval = if HAS_BLOCKED.load(Ordering::Relaxed) { LOOK_EVERY / 20 } else { LOOK_EVERY };
        match requests.recv_timeout(interval) {
            Ok(()) => {
                poll_pools();
                let _ = replies.send(());
            }
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                let now = PHASE.load(Ordering::Relaxed);
                if std::mem::replace(&mut phase, now) != now || now.is_multiple_of(2) {
                    (since, blocked_looks) = (Instant::now(), 0);
                    continue;
                }
                blocked_looks = if main.is_parked() { blocked_looks + 1 } else { 0 };
                // A game may also spin until its task is done, which only the time gives away.
                if blocked_looks >= BLOCKED_LOOKS || since.elapsed() > PATIENCE {
                    HAS_BLOCKED.store(true, Ordering::Relaxed);
                    COMPUTE_THREAD.get_or_init(|| ());
                    poll_pools();
                }
            }
        }
    }
}

fn poll_pools() {
    let pools: [&TaskPool; 3] = [IoTaskPool::get(), AsyncComputeTaskPool::get(), ComputeTaskPool::get()];
    // A scope runs the pool's queue until its own task, which joins the end of it, is done.
    for pool in pools {
        pool.scope(|scope| scope.spawn(async {}));
    }
}
