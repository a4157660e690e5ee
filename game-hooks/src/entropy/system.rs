//! The system's randomness on Linux.
//!
//! Rust's standard library and `getrandom` from 0.3 on call a function named `getrandom`. `getrandom` 0.2,
//! and so `rand` 0.8, call `syscall`. A function of either name in the executable comes before the C library's.

use std::ffi::{c_long, c_uint, c_void};

pub(super) use super::requests::seeds;
use super::requests::{Asker, fill};

/// The standard library asks for its hash maps' keys with this flag, and nothing that matters does.
const GRND_INSECURE: c_uint = 4;

/// The C library runs this before `main`, which may draw numbers before it reaches the hooks.
#[used]
#[unsafe(link_section = ".init_array")]
static PIN_MAIN_THREAD: extern "C" fn() = {
    extern "C" fn pin() {
        super::pin_thread();
    }
    pin
};

pub(super) fn is_main_thread() -> bool {
    // SAFETY: neither call takes an argument or touches memory.
    unsafe { libc::syscall(libc::SYS_gettid) == c_long::from(libc::getpid()) }
}

/// # Safety
///
/// As for the C library's: `buffer` must be valid for writing `length` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn getrandom(buffer: *mut c_void, length: usize, flags: c_uint) -> isize {
    let Some(seeds) = seeds() else {
        // SAFETY: the system call takes these very arguments, and the caller vouches for them.
        return unsafe { libc::syscall(libc::SYS_getrandom, buffer, length, c_long::from(flags as i32)) }
            as isize;
    };
    let asker = if flags & GRND_INSECURE == 0 { Asker::Generator } else { Asker::HashMap };
    // SAFETY: the caller vouches for the buffer.
    unsafe { fill(buffer.cast(), length, asker, seeds) };
    length as isize
}

/// Answers the system call. `None` in ordinary play.
///
/// # Safety
///
/// `buffer` must be valid for writing `length` bytes.
#[cfg(defines_syscall)]
pub(crate) unsafe fn answer_system_call(buffer: *mut u8, length: usize) -> Option<c_long> {
    // SAFETY: the caller vouches for the buffer.
    unsafe { fill(buffer, length, Asker::SystemCall, seeds()?) };
    Some(length as c_long)
}
