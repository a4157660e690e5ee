//! The C library's functions for reading the clock and for waiting, as the game gets them.

use std::ffi::{c_int, c_long, c_void};
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};
use std::time::Duration;

use libc::{clockid_t, timespec};

use super::turns::{self, Wait, Woken};
use super::{MODE, clock, first_date, objects};
use crate::seal::Mode;
use crate::system_call::raw;

/// How long the renderer waits for another thread, before the tasks run in case it waits for one of those.
const ENGINES_PATIENCE: Duration = Duration::from_millis(1);

/// The C library's own function of this name and type.
macro_rules! real {
    ($name:ident: fn($($argument:ty),*) -> $result:ty) => {{
        use std::sync::atomic::{AtomicPtr, Ordering};
        static FOUND: AtomicPtr<std::ffi::c_void> = AtomicPtr::new(std::ptr::null_mut());
        let mut found = FOUND.load(Ordering::Relaxed);
        if found.is_null() {
            // SAFETY: the name ends in a zero.
            found = unsafe { libc::dlsym(libc::RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast()) };
            FOUND.store(found, Ordering::Relaxed);
        }
        // SAFETY: the C library is linked dynamically, and has the function, with this type.
        unsafe { std::mem::transmute::<*mut std::ffi::c_void, unsafe extern "C" fn($($argument),*) -> $result>(found) }
    }};
}
pub(super) use real;

/// Defines a function that passes its arguments on to another, with its caller's address as the fifth.
macro_rules! with_caller {
    ($name:ident => $target:ident) => {
        // SAFETY, of both: the register is that of the fifth argument, and the jump leaves the stack as the caller made it.
        #[cfg(target_arch = "x86_64")]
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            std::arch::naked_asm!("mov r8, [rsp]", "jmp {}", sym $target);
        }
        #[cfg(target_arch = "aarch64")]
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            std::arch::naked_asm!("mov x4, x30", "b {}", sym $target);
        }
    };
}
pub(super) use with_caller;

with_caller!(clock_gettime => read_clock);
with_caller!(clock_nanosleep => sleep);
with_caller!(sched_yield => give_way);

static REAL_CLOCK: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());

/// It is not left to the first use, since looking allocates, and an allocator may read the clock.
pub(super) fn find_real_clock() {
    REAL_CLOCK
        .store(real!(clock_gettime: fn(clockid_t, *mut timespec) -> c_int) as *mut c_void, Ordering::Relaxed);
}

/// What this clock read when the process began, if the game is to get the replay's in its place.
#[inline]
fn origin(id: clockid_t) -> Option<Duration> {
    let date = first_date()?;
    match id {
        libc::CLOCK_REALTIME => Some(date),
        libc::CLOCK_MONOTONIC | libc::CLOCK_BOOTTIME => Some(clock::UPTIME),
        _ => None,
    }
}

fn duration_of(time: &timespec) -> Duration {
    Duration::new(time.tv_sec.max(0) as u64, time.tv_nsec.clamp(0, 999_999_999) as u32)
}

pub(super) fn timespec_of(time: Duration) -> timespec {
    timespec { tv_sec: time.as_secs().try_into().unwrap_or(i64::MAX), tv_nsec: time.subsec_nanos().into() }
}

/// How long it is until `time`, which is a reading of the clock that began at `origin`.
fn until(time: &timespec, origin: Duration) -> Duration {
    duration_of(time).saturating_sub(origin + Duration::from_nanos(clock::now()))
}

/// # Safety
///
/// As for `clock_gettime`.
unsafe extern "C" fn read_clock(
    id: clockid_t,
    time: *mut timespec,
    _: usize,
    _: usize,
    caller: usize,
) -> c_int {
    if let Some(origin) = origin(id).filter(|_| objects::is_games(caller)) {
        clock::spend();
        // SAFETY: the caller vouches for the pointer.
        unsafe { time.write(timespec_of(origin + Duration::from_nanos(clock::now()))) };
        return 0;
    }
    type Read = Option<unsafe extern "C" fn(clockid_t, *mut timespec) -> c_int>;
    // SAFETY: it is null or the C library's function, and the caller vouches for the arguments.
    unsafe {
        match std::mem::transmute::<*mut c_void, Read>(REAL_CLOCK.load(Ordering::Relaxed)) {
            Some(read) => read(id, time),
            None => {
                raw(libc::SYS_clock_gettime, [id as usize, time.expose_provenance(), 0, 0, 0, 0]) as c_int
            }
        }
    }
}

/// # Safety
///
/// As for `clock_nanosleep`.
unsafe extern "C" fn sleep(
    id: clockid_t,
    flags: c_int,
    time: *const timespec,
    left: *mut timespec,
    caller: usize,
) -> c_int {
    let real = real!(clock_nanosleep: fn(clockid_t, c_int, *const timespec, *mut timespec) -> c_int);
    // SAFETY: the caller vouches for the pointer.
    let Some((origin, asked)) =
        origin(id).filter(|_| objects::is_games(caller)).zip(unsafe { time.as_ref() })
    else {
        // SAFETY: and for all the arguments.
        return unsafe { real(id, flags, time, left) };
    };
    let span = if flags & libc::TIMER_ABSTIME == 0 { duration_of(asked) } else { until(asked, origin) };
    let end = clock::after(span);
    let is_held = turns::wait(Wait::Sleep, Some(end), || true).is_some();
    if !is_held || turns::is_main_thread() && clock::keeps_pace() {
        crate::host::sleep(span);
    }
    clock::reach(end);
    clock::forgive();
    0
}

unsafe extern "C" fn give_way(_: usize, _: usize, _: usize, _: usize, caller: usize) -> c_int {
    if first_date().is_some() && objects::is_games(caller) {
        clock::spend();
        if turns::wait(Wait::Turn, None, || true).is_some() {
            return 0;
        }
    }
    // SAFETY: it takes no argument.
    unsafe { raw(libc::SYS_sched_yield, [0; 6]) as c_int }
}

pub(super) fn fail(error: c_int) -> c_long {
    // SAFETY: the C library gives the address of this thread's `errno`.
    unsafe { *libc::__errno_location() = error };
    -1
}

/// The system call on which Rust's locks, channels and parking rest. `None` leaves it to the kernel.
///
/// # Safety
///
/// The arguments must suit it.
pub(crate) unsafe fn futex(
    arguments @ [address, operation, value, timeout, ..]: [usize; 6],
) -> Option<c_long> {
    super::SEAL.get()?.date?;
    // Rust's are all private, and those of Mesa's drivers are not.
    let operation = Some(operation as c_int).filter(|operation| operation & libc::FUTEX_PRIVATE_FLAG != 0)?;
    let command = operation & !(libc::FUTEX_PRIVATE_FLAG | libc::FUTEX_CLOCK_REALTIME);
    if matches!(command, libc::FUTEX_WAKE | libc::FUTEX_WAKE_BITSET) {
        let (woken, mut arguments) = (turns::wake(address, value as u32), arguments);
        arguments[2] = (value as u32 - woken) as usize;
        // SAFETY: the caller's arguments, with a lesser count.
        let others = if arguments[2] == 0 { 0 } else { unsafe { raw(libc::SYS_futex, arguments) } };
        return Some(c_long::from(woken) + others.max(0));
    } else if !matches!(command, libc::FUTEX_WAIT | libc::FUTEX_WAIT_BITSET) {
        return None;
    }
    // SAFETY: a wait takes the address of a word, and null or that of a time.
    let (word, timeout) = unsafe {
        let word = AtomicU32::from_ptr(std::ptr::with_exposed_provenance_mut(address));
        (word, std::ptr::with_exposed_provenance::<timespec>(timeout).as_ref())
    };
    let span = match (MODE.get(), timeout) {
        (Mode::Game, None) => None,
        (Mode::Game, Some(span)) if command == libc::FUTEX_WAIT => Some(duration_of(span)),
        (Mode::Game, Some(end)) => {
            let id = if operation & libc::FUTEX_CLOCK_REALTIME == 0 {
                libc::CLOCK_MONOTONIC
            } else {
                libc::CLOCK_REALTIME
            };
            Some(until(end, origin(id)?))
        }
        (Mode::Engine, None) if turns::is_main_thread() => {
            if wait_really(word, value as u32, Some(ENGINES_PATIENCE)) == Woken::ByAnother {
                return Some(0);
            }
            None
        }
        (Mode::Engine | Mode::Own, _) => return None,
    };
    // If the wait is for the clipboard, it is over before another thread gets the turn.
    super::display::catch_up();
    let end = span.map(clock::after);
    let woken = turns::wait(Wait::Futex(address), end, || word.load(Ordering::Relaxed) == value as u32);
    clock::forgive();
    match woken.unwrap_or_else(|| wait_really(word, value as u32, span)) {
        Woken::ByAnother => Some(0),
        Woken::ByTime => {
            clock::reach(end.unwrap_or(0));
            Some(fail(libc::ETIMEDOUT))
        }
    }
}

/// Waits in the kernel while the word has this value. Like any futex, it may wake for no reason.
pub(super) fn wait_really(word: &AtomicU32, value: u32, span: Option<Duration>) -> Woken {
    let span = span.map(timespec_of);
    let span = span.as_ref().map_or(0, |span| std::ptr::from_ref(span).expose_provenance());
    let wait = (libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG) as usize;
    // SAFETY: the word and the time outlive the call.
    let result = unsafe {
        raw(libc::SYS_futex, [word.as_ptr().expose_provenance(), wait, value as usize, span, 0, 0])
    };
    let has_timed_out = result < 0 && std::io::Error::last_os_error().raw_os_error() == Some(libc::ETIMEDOUT);
    if has_timed_out { Woken::ByTime } else { Woken::ByAnother }
}

pub(super) fn wake_really(word: &AtomicU32) {
    let wake = (libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG) as usize;
    // SAFETY: the word outlives the call.
    unsafe { raw(libc::SYS_futex, [word.as_ptr().expose_provenance(), wake, 1, 0, 0, 0]) };
}

/// tokio's timers and wake-ups come through this.
///
/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn epoll_wait(
    poll: c_int,
    events: *mut libc::epoll_event,
    most: c_int,
    timeout: c_int,
) -> c_int {
    let real = real!(epoll_wait: fn(c_int, *mut libc::epoll_event, c_int, c_int) -> c_int);
    // SAFETY: the caller vouches for the arguments.
    let look = |timeout: c_int| unsafe { real(poll, events, most, timeout) };
    if timeout == 0 || first_date().is_none() {
        return look(timeout);
    }
    let end = u64::try_from(timeout).ok().map(|millis| clock::after(Duration::from_millis(millis)));
    let mut is_retry = false;
    turns::is_seated().then(super::referee::start);
    clock::forgive();
    loop {
        let found = match look(0) {
            0 => match turns::wait(Wait::Poll { is_retry }, end, || true) {
                Some(Woken::ByAnother) => {
                    is_retry = true;
                    continue;
                }
                Some(Woken::ByTime) => 0,
                None => look(timeout),
            },
            found => found,
        };
        clock::reach(end.filter(|_| found == 0).unwrap_or(0));
        return found;
    }
}
