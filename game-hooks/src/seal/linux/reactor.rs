//! The timers of `async-io`. Its reactor waits past the C library, and so by the real clock. But a signal makes it read the
//! clock again, and that one is the replay's.

use std::ffi::c_int;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::Duration;

use super::clock;
use super::turns::{self, State};
use crate::host;
use crate::seal::Mode;
use crate::system_call::raw;
use crate::thread_state::{self, Activity};

pub(super) const THREAD_NAME: &str = "async-io";
/// Programs ignore it by default.
const SIGNAL: c_int = libc::SIGURG;
/// When its next timer ends is unknown, so a frame that waits for one gets there in steps of so many nanoseconds.
const STEP: u64 = 1_000_000;
/// A reactor that is flooded with packets never sleeps.
const PATIENCE: Duration = Duration::from_secs(1);

/// 0 in a game that has none.
static THREAD: AtomicI32 = AtomicI32::new(0);
/// The time that it has last been shown.
static SHOWN: AtomicU64 = AtomicU64::new(0);

/// Called by the reactor's own thread.
pub(super) fn introduce() {
    extern "C" fn wake(_: c_int) {
        clock::forgive();
    }
    // SAFETY: the handler only writes a variable of its own thread, and the C library has other calls go on after it.
    unsafe { libc::signal(SIGNAL, wake as extern "C" fn(c_int) as libc::sighandler_t) };
    // A timer that it ended early would find that it is not due, and never ask to be woken again.
    clock::forbid_lead();
    THREAD.store(thread_state::own_number(), Ordering::Relaxed);
}

/// Has the timers that are due wake what waits for them. Says whether any can have.
pub(super) fn show_time() -> bool {
    let own = THREAD.load(Ordering::Relaxed);
    if own == 0 || SHOWN.swap(clock::shared(), Ordering::Relaxed) == clock::shared() {
        return false;
    }
    Mode::Own.run(|| {
        // One that is still awake may just have read the old time, and would miss the signal.
        for thread in wait_for_pollers(own) {
            let arguments = [std::process::id() as usize, thread as usize, SIGNAL as usize, 0, 0, 0];
            // SAFETY: it takes only numbers, and the signal has a handler.
            unsafe { raw(libc::SYS_tgkill, arguments) };
        }
        // The reactor is locked until all that is due has been woken, so the next poll comes after that.
        wait_for_pollers(own);
    });
    true
}

/// Moves the clock on in a frame that can only be waiting for a timer.
pub(super) fn step_if_stalled() {
    if THREAD.load(Ordering::Relaxed) != 0 && turns::with_table(|table| table.is_stalled()) == Some(true) {
        clock::advance(clock::shared() + STEP);
        show_time();
    }
}

/// Waits until a thread sleeps in the reactor's poll, and gives those that may be doing so. A thread in `block_on` runs the
/// reactor itself. Meanwhile the reactor's own waits on a futex, and it may take 10 ms to step in when the other has left.
fn wait_for_pollers(own: libc::pid_t) -> Vec<libc::pid_t> {
    let began = host::now();
    loop {
        let own_activity = thread_state::activity(own);
        let is_backing_off = own_activity == Activity::Asleep(libc::SYS_futex);
        if own_activity != Activity::Busy && !is_backing_off || host::now() - began >= PATIENCE {
            return vec![own];
        }
        let others = is_backing_off.then(other_pollers).unwrap_or_default();
        if !others.is_empty() {
            return others;
        }
        std::thread::yield_now();
    }
}

fn other_pollers() -> Vec<libc::pid_t> {
    let gates = turns::with_table(|table| {
        let seats = table.seats.iter().filter(|seat| matches!(seat.state, State::Away | State::Running));
        Vec::from_iter(seats.map(|seat| seat.gate))
    });
    let polling = gates.into_iter().flatten();
    let polling = polling.filter(|gate| gate.activity() == Activity::Asleep(libc::SYS_epoll_pwait));
    polling.map(|gate| gate.thread.load(Ordering::Relaxed)).collect()
}
