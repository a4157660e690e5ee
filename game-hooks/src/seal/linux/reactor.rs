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
    THREAD.store(thread_state::own_number(), Ordering::Relaxed);
}

/// Has the timers that are due wake what waits for them. Says whether any can have.
pub(super) fn show_time() -> bool {
    let own = THREAD.load(Ordering::Relaxed);
    if own == 0 || SHOWN.swap(clock::shared(), Ordering::Relaxed) == clock::shared() {
        return false;
    }
    // A thread in its `block_on` runs the reactor itself.
    let away = turns::with_table(|table| {
        let seats = table.seats.iter().filter(|seat| seat.state == State::Away);
        Vec::from_iter(seats.map(|seat| seat.gate.thread.load(Ordering::Relaxed)))
    });
    Mode::Own.run(|| {
        for thread in away.into_iter().flatten().chain([own]) {
            // It may just have read the old time, and would miss a signal that came before its sleep.
            if next_sleep(thread) == Activity::Asleep(libc::SYS_epoll_pwait) || thread == own {
                let arguments = [std::process::id() as usize, thread as usize, SIGNAL as usize, 0, 0, 0];
                // SAFETY: it takes only numbers, and the signal has a handler.
                unsafe { raw(libc::SYS_tgkill, arguments) };
                next_sleep(thread);
            }
        }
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

fn next_sleep(thread: libc::pid_t) -> Activity {
    let began = host::now();
    loop {
        match thread_state::activity(thread) {
            Activity::Busy if host::now() - began < PATIENCE => std::thread::yield_now(),
            activity => return activity,
        }
    }
}
