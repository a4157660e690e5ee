//! Background work that finishes on the same frame on every run.
//!
//! The threads of the engine's pools never start. Between two Updates a runner thread polls every task that
//! is ready, while the game waits. It is not the game's own thread, so that a task which never returns can
//! be left behind. It does the same when the game blocks on a task in mid-frame.
//!
//! Where the game's threads take turns, the seal knows when that is, and runs the runner. On Windows it knows of
//! `block_on`. For the rest a monitor thread guesses.

#[cfg(target_os = "linux")]
mod file_pool;
mod foreseen;
mod runner;
mod threads;
mod wait;

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy::log::warn;
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPool, TaskPoolBuilder};

pub(crate) use self::foreseen::settle_before_known_waits;
pub(crate) use self::runner::Loading;
use self::runner::Runner;
use self::threads::Thread;
use self::wait::{LOOK_EVERY, Stuck, Wait};
use crate::fork::Threads;
use crate::log::hint;
use crate::seal::{self, Mode};
use crate::stopwatch::Account;

static ARE_PINNED: AtomicBool = AtomicBool::new(false);
static RUNNER: Mutex<Option<Runner>> = Mutex::new(None);
/// Odd while a frame of the game runs. It changes at each step of Retake's loop.
static PHASE: AtomicU64 = AtomicU64::new(1);

/// The monitor holds it whenever it is awake.
static MONITOR_TURN: Mutex<()> = Mutex::new(());

/// Must come before the engine makes its own pools, on the game's thread.
pub(crate) fn pin_pools() {
    // Parallel queries and slices divide their work by the number of threads. With one, they run in order.
    let pool = || {
        let builder = TaskPoolBuilder::new().num_threads(1).thread_name("retake pool".to_owned());
        let asleep = || loop {
            std::thread::park();
        };
        Mode::Own.run(|| builder.on_thread_spawn(asleep).build())
    };
    let mut is_ours = false;
    IoTaskPool::get_or_init(|| {
        is_ours = true;
        pool()
    });
    if !is_ours {
        return;
    }
    AsyncComputeTaskPool::get_or_init(pool);
    ComputeTaskPool::get_or_init(pool);
    // A Bevy without `multi_threaded` has pools that hold nothing, and runs every task on the game's thread.
    if size_of::<TaskPool>() > 0 {
        ARE_PINNED.store(true, Ordering::Relaxed);
        start_threads();
    }
}

fn start_threads() {
    #[cfg(seals)]
    if seal::holds_threads() {
        return seal::hand_over_chores(runner::CHORES);
    }
    // In a copy of the game, the old runner's thread may have been cut off in the middle of using its channels.
    std::mem::forget(RUNNER.lock().unwrap_or_else(PoisonError::into_inner).replace(Runner::start()));
    #[cfg(patches_imports)]
    seal::work_while_parked(threads::parker(), settle);
    let game = Thread::current().with_block_on();
    let monitor = std::thread::Builder::new().name("retake monitor".to_owned());
    monitor.spawn(move || watch(&game)).expect("the system refused to start a thread");
}

/// Apart from Retake's own and the pool that reads files, they only wait for a signal, a sound card or a changed file.
pub(crate) const THREADS: Threads = Threads {
    dispensable: &["retake ", runner::NAME, "blocking-", "ctrl-c", "cpal_", "notify-rs"],
    keep: |rest| {
        let turn = MONITOR_TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new_copy = rest();
        PHASE.fetch_add(2, Ordering::Relaxed);
        drop(turn);
        if is_new_copy {
            #[cfg(target_os = "linux")]
            file_pool::revive();
            are_pinned().then(start_threads);
        }
    },
};

/// Whether the engine has its threaded pools, and they are held still.
pub(crate) fn are_pinned() -> bool {
    ARE_PINNED.load(Ordering::Relaxed)
}

/// Runs a frame of the game, which may wait for a task in any way.
pub(crate) fn while_game_runs<R>(game: impl FnOnce() -> R) -> R {
    let enter =
        |parity: u64| PHASE.store((PHASE.load(Ordering::Relaxed) + 2) & !1 | parity, Ordering::Relaxed);
    enter(1);
    let result = game();
    enter(0);
    result
}

/// Returns when every task that was ready has had its turn, and every load has finished.
pub(crate) fn settle() {
    if seal::holds_threads() {
        return Account::TASKS.charge(seal::rest);
    }
    let mut runner = RUNNER.lock().unwrap_or_else(PoisonError::into_inner);
    warn_of(Account::TASKS.charge(|| Mode::Own.run(|| runner.as_mut().map_or(0, Runner::poll_pools))));
    // What the monitor has seen of this wait is out of date.
    PHASE.fetch_add(2, Ordering::Relaxed);
}

fn warn_of(abandoned: usize) {
    for _ in 0..abandoned {
        warn!(
            "a background task keeps its thread without yielding, and is left to run by itself, on no fixed \
             frame; tasks=\"threads\" in the suite runs all tasks that way"
        );
    }
}

/// Runs the tasks whenever the game cannot go on without them.
fn watch(game: &Thread) {
    let (mut phase, mut wait, mut interval) = (0, Wait::default(), LOOK_EVERY);
    loop {
        std::thread::sleep(interval);
        let _turn = MONITOR_TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let now = PHASE.load(Ordering::Relaxed);
        if std::mem::replace(&mut phase, now) != now {
            wait = Wait::default();
            continue;
        }
        // The game's code also runs outside its frames, as when it shuts down. But there a long wait may be
        // Retake's own.
        let is_due = |stuck: &Stuck| *stuck == Stuck::Certainly || !now.is_multiple_of(2);
        let Some(stuck) = wait.look(game, interval).filter(is_due) else { continue };
        let Ok(mut runner) = RUNNER.try_lock() else { continue };
        // Or the game would wake with its own task done, and race the others.
        let paused = game.pause();
        let is_same_frame = PHASE.load(Ordering::Relaxed) == phase;
        let abandoned = runner.as_mut().filter(|_| is_same_frame).map_or(0, Runner::poll_pools);
        drop((runner, paused));
        warn_of(abandoned);
        if stuck == Stuck::Presumably && !std::mem::replace(&mut wait.was_reported, true) {
            hint(
                "one frame took so long that Retake ran the game's tasks in the middle of it, in case the game \
                 was waiting for one. Wait for a task with `block_on`, or set tasks=\"threads\" in the suite",
            );
        }
        // A game that has blocked once will again, perhaps on every frame.
        interval = if stuck == Stuck::Certainly { Duration::from_micros(500) } else { LOOK_EVERY };
    }
}
