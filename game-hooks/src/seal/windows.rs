//! The seal on Windows: the clock, and a turn for the tasks while the game is parked. Threads run freely.
//!
//! The first thread's sleeps take no real time. Any other wait does, and one that runs out puts its thread's time on to its
//! end, or the caller would wait again for ever.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Mode, clock};
use crate::imports::{self, replacement};

#[link(name = "kernel32")]
unsafe extern "system" {
    fn QueryPerformanceFrequency(frequency: *mut i64) -> i32;
}

const INFINITE: u32 = u32::MAX;
const WAIT_TIMEOUT: u32 = 258;
/// Windows counts from 1601, and in steps of 100 ns.
const BEFORE_1970: Duration = Duration::from_secs(11_644_473_600);

/// Empty where the game has the real clock.
static FIRST_DATE: OnceLock<Duration> = OnceLock::new();
/// While it is set, the first thread stays in the wait that it is in.
static IS_HELD: AtomicBool = AtomicBool::new(false);
/// The addresses on which the first thread parks, and what is to be done before it does.
static WHILE_PARKED: OnceLock<(Range<usize>, fn())> = OnceLock::new();

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Game) };
    static IS_MAIN: Cell<bool> = const { Cell::new(false) };
    /// The timer that this thread has set last, and for how long. `thread::sleep` sets one, and then waits for it.
    static TIMER: Cell<Option<(isize, Duration)>> = const { Cell::new(None) };
}

/// The C library runs this before `main`, which may read the clock before it reaches the hooks.
#[used]
#[unsafe(link_section = ".CRT$XCU")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn close() {
        IS_MAIN.set(true);
        // SAFETY: Windows locks its variables by itself.
        let Some(seal) = (unsafe { clock::asked_for() }) else { return };
        if let Some(date) = seal.date {
            FIRST_DATE.get_or_init(|| date);
        }
        imports::replace(&[
            &COUNTER,
            &PRECISE_DATE,
            &DATE,
            &SLEEP,
            &SET_TIMER,
            &WAIT_FOR_OBJECT,
            &WAIT_ON_ADDRESS,
            &WAIT_FOR_PORT,
        ]);
    }
    close
};

pub(super) fn enter(mode: Mode) -> Mode {
    MODE.replace(mode)
}

#[cfg(pins_entropy)]
pub(crate) fn is_main_thread() -> bool {
    IS_MAIN.get()
}

#[cfg(pins_entropy)]
pub(crate) fn is_own_code() -> bool {
    MODE.get() == Mode::Own
}

/// Has the first thread do `work` whenever it is about to park on one of these addresses.
#[cfg(engine)]
pub(crate) fn work_while_parked(addresses: Range<usize>, work: fn()) {
    WHILE_PARKED.get_or_init(|| (addresses, work));
}

/// Keeps the first thread in its wait for a channel or a lock, for as long as it lives.
#[cfg(engine)]
pub(crate) struct Hold(());

#[cfg(engine)]
impl Hold {
    pub(crate) fn main_thread() -> Self {
        IS_HELD.store(true, Ordering::SeqCst);
        Self(())
    }
}

#[cfg(engine)]
impl Drop for Hold {
    fn drop(&mut self) {
        IS_HELD.store(false, Ordering::SeqCst);
    }
}

pub(super) fn pass(step: Duration) {
    if FIRST_DATE.get().is_some() {
        clock::advance(clock::next_frame(step));
    }
}

/// The date on which the replay's clock began, if this thread is to read that clock.
fn first_date() -> Option<Duration> {
    FIRST_DATE.get().copied().filter(|_| MODE.get() == Mode::Game)
}

fn read() -> Duration {
    clock::spend();
    clock::elapsed()
}

/// Notes a wait that has run out.
fn has_waited(span: Duration) {
    if first_date().is_some() && !span.is_zero() {
        clock::reach(clock::after(span));
        clock::forgive();
    }
}

/// Says whether the sleep is over without any real time.
fn skips(span: Duration) -> bool {
    let is_skipped =
        first_date().is_some() && IS_MAIN.get() && !clock::keeps_pace() && clock::is_near(clock::after(span));
    has_waited(span);
    is_skipped && !span.is_zero()
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

replacement! {
    static COUNTER = c"QueryPerformanceCounter" |real| (count: *mut i64) -> i32 {
        let mut frequency = 0;
        // SAFETY: the first pointer is the caller's own, and the second is to a local.
        unsafe {
            if first_date().is_none() || QueryPerformanceFrequency(&raw mut frequency) == 0 {
                return real(count);
            }
            count.write_unaligned(((clock::UPTIME + read()).as_nanos() * frequency as u128 / 1_000_000_000) as i64);
        }
        1
    }
}

macro_rules! dates {
    ($($item:ident = $name:literal),*) => {$(
        replacement! {
            static $item = $name |real| (time: *mut u64) -> () {
                // SAFETY: it is the caller's own argument.
                unsafe {
                    match first_date() {
                        Some(date) => time.write_unaligned(((BEFORE_1970 + date + read()).as_nanos() / 100) as u64),
                        None => real(time),
                    }
                }
            }
        }
    )*};
}

dates!(PRECISE_DATE = c"GetSystemTimePreciseAsFileTime", DATE = c"GetSystemTimeAsFileTime");

replacement! {
    static SLEEP = c"Sleep" |real| (time: u32) -> () {
        if !skips(millis(time)) {
            // SAFETY: it is the caller's own argument.
            unsafe { real(time) };
        }
    }
}

replacement! {
    static SET_TIMER = c"SetWaitableTimer"
        |real| (timer: isize, due: *const i64, period: i32, call: *const c_void, argument: *const c_void, wakes: i32) -> i32 {
        // SAFETY: these are the caller's own arguments. A time below zero counts from now.
        unsafe {
            let steps = (!due.is_null()).then(|| due.read_unaligned()).filter(|due| *due < 0).map(i64::unsigned_abs);
            TIMER.set(steps.map(|steps| (timer, Duration::from_nanos(steps.saturating_mul(100)))));
            real(timer, due, period, call, argument, wakes)
        }
    }
}

replacement! {
    static WAIT_FOR_OBJECT = c"WaitForSingleObject" |real| (object: isize, time: u32) -> u32 {
        if TIMER.take().is_some_and(|(timer, span)| timer == object && time == INFINITE && skips(span)) {
            return 0;
        }
        // SAFETY: these are the caller's own arguments.
        let outcome = unsafe { real(object, time) };
        (outcome == WAIT_TIMEOUT).then(|| has_waited(millis(time)));
        outcome
    }
}

replacement! {
    static WAIT_ON_ADDRESS = c"WaitOnAddress" |real| (address: *const c_void, old: *const c_void, bytes: usize, time: u32) -> i32 {
        let work = WHILE_PARKED.get().filter(|(addresses, _)| IS_MAIN.get() && addresses.contains(&address.addr()));
        // SAFETY: these are the caller's own arguments. It must allow for a wait that ends for no reason.
        unsafe {
            if let Some((_, work)) = work.filter(|_| time == INFINITE) {
                work();
                // If that was not enough, the caller comes back for another round.
                real(address, old, bytes, 1);
                return 1;
            }
            let is_woken = real(address, old, bytes, time);
            while IS_MAIN.get() && IS_HELD.load(Ordering::SeqCst) {
                std::thread::yield_now();
            }
            (is_woken == 0).then(|| has_waited(millis(time)));
            is_woken
        }
    }
}

replacement! {
    static WAIT_FOR_PORT = c"GetQueuedCompletionStatusEx"
        |real| (port: isize, entries: *mut c_void, room: u32, count: *mut u32, time: u32, is_alertable: i32) -> i32 {
        // An async runtime gives its timeout here, or sets a timer that reports to the port.
        let span = TIMER.take().map_or(millis(time), |(_, span)| span.min(millis(time)));
        let began = crate::host::now();
        // SAFETY: these are the caller's own arguments.
        let has_entries = unsafe { real(port, entries, room, count, time, is_alertable) };
        (has_entries == 0 || crate::host::now() - began >= span).then(|| has_waited(span));
        has_entries
    }
}
