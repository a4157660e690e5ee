//! The timers of `async-io`. Its reactor waits past the C library, and so by the real clock. But whenever it is woken it reads
//! the clock again, and that one is the replay's.
//!
//! A signal would not do to wake it. It would go back to sleep until the same deadline, which is late if the clock has moved
//! while that was worked out.

use std::fs::{self, File};
use std::io::Write;
use std::os::fd::{BorrowedFd, RawFd};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering};
use std::time::Duration;

use super::clock;
use super::turns::{self, State};
use crate::host;
use crate::seal::Mode;
use crate::thread_state::{self, Activity};

pub(super) const THREAD_NAME: &str = "async-io";
/// When its next timer ends is unknown, so a frame that waits for one gets there in steps of so many nanoseconds.
const STEP: u64 = 1_000_000;
/// A reactor that is flooded with packets never sleeps.
const PATIENCE: Duration = Duration::from_secs(1);
/// Under which the crate `polling` watches the descriptors that wake it.
const NOTIFY_KEY: &str = "ffffffffffffffff";

/// 0 in a game that has none.
static THREAD: AtomicI32 = AtomicI32::new(0);
/// The time that it has last been shown.
static SHOWN: AtomicU64 = AtomicU64::new(0);
static NOTIFIERS: OnceLock<Vec<File>> = OnceLock::new();

/// Called by the reactor's own thread.
pub(super) fn introduce() {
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
        let notifiers = NOTIFIERS.get_or_init(|| {
            // Its thread starts before its descriptors are made.
            wait_for_poll(own);
            find_notifiers()
        });
        for mut notifier in notifiers {
            _ = notifier.write(&1_u64.to_ne_bytes());
        }
        // The reactor is locked until all that is due has been woken, so the next poll comes after that.
        wait_for_poll(own);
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

/// Those of all that use `polling`, to whom a needless wake-up does no harm.
fn find_notifiers() -> Vec<File> {
    let descriptors = fs::read_dir("/proc/self/fdinfo").into_iter().flatten().flatten();
    let infos = String::from_iter(descriptors.filter_map(|entry| fs::read_to_string(entry.path()).ok()));
    let notifier = |line: &str| {
        let ["tfd:", number, "events:", _, "data:", NOTIFY_KEY, ..] =
            Vec::from_iter(line.split_whitespace())[..]
        else {
            return None;
        };
        let is_counter =
            fs::read_link(format!("/proc/self/fd/{number}")).ok()?.ends_with("anon_inode:[eventfd]");
        let number: RawFd = number.parse().ok().filter(|_| is_counter)?;
        // SAFETY: it has just been seen open, and the game's threads wait meanwhile.
        unsafe { BorrowedFd::borrow_raw(number) }.try_clone_to_owned().ok().map(File::from)
    };
    infos.lines().filter_map(notifier).collect()
}

/// Returns when a thread sleeps in the reactor's poll. One in `block_on` may run the reactor itself. The reactor's own thread
/// then waits on a futex, and takes up to 10 ms to step in when the other has left.
fn wait_for_poll(own: libc::pid_t) {
    let began = host::now();
    let is_polled = || match thread_state::activity(own) {
        Activity::Busy => false,
        Activity::Asleep(libc::SYS_futex) => is_polled_by_another(),
        Activity::Asleep(_) | Activity::Ended => true,
    };
    while !is_polled() && host::now() - began < PATIENCE {
        std::thread::yield_now();
    }
}

fn is_polled_by_another() -> bool {
    let gates = turns::with_table(|table| {
        let seats = table.seats.iter().filter(|seat| matches!(seat.state, State::Away | State::Running));
        Vec::from_iter(seats.map(|seat| seat.gate))
    });
    gates.into_iter().flatten().any(|gate| gate.activity() == Activity::Asleep(libc::SYS_epoll_pwait))
}
