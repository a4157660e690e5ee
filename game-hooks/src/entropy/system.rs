//! The system's randomness on Linux.
//!
//! Rust's standard library and `getrandom` from 0.3 on call a function named `getrandom`. `getrandom` 0.2,
//! and so `rand` 0.8, call `syscall`. A function of either name in the executable comes before the C library's.

use std::ffi::{c_long, c_uint, c_void};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use retake_protocol::{CONNECT_VARIABLE, ENTROPY_VARIABLE};

use super::stream;

/// The standard library asks for its hash maps' keys with this flag, and nothing that matters does.
const GRND_INSECURE: c_uint = 4;

/// Stored checksums depend on these numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Asker {
    Generator = 0,
    HashMap = 1,
    #[cfg(defines_syscall)]
    SystemCall = 2,
}

/// Requests are counted apart by who asks, on which thread, and for how much. So a window's threads, or one
/// more UUID, do not shift what the game's own generator gets.
static CALLS: [[[AtomicU64; 65]; 2]; 3] = [const { [const { [const { AtomicU64::new(0) }; 65] }; 2] }; 3];

/// The C library runs this before `main`, which may draw numbers before it reaches the hooks.
#[used]
#[unsafe(link_section = ".init_array")]
static PIN_MAIN_THREAD: extern "C" fn() = {
    extern "C" fn pin() {
        super::pin_thread();
    }
    pin
};

/// The seed of generators and the seed of hash maps; none in ordinary play.
pub(super) fn seeds() -> Option<[u64; 2]> {
    static SEEDS: OnceLock<Option<[u64; 2]>> = OnceLock::new();
    *SEEDS.get_or_init(|| {
        std::env::var_os(CONNECT_VARIABLE)?;
        stream::parse_seeds(&std::env::var(ENTROPY_VARIABLE).ok()?)
    })
}

/// # Safety
///
/// `buffer` must be valid for writing `length` bytes.
unsafe fn fill(buffer: *mut u8, length: usize, asker: Asker, seeds: [u64; 2]) {
    // SAFETY: neither call takes an argument or touches memory.
    let is_main = unsafe { libc::syscall(libc::SYS_gettid) == c_long::from(libc::getpid()) };
    let (thread, size) = (usize::from(is_main), length.min(64));
    let call = CALLS[asker as usize][thread][size].fetch_add(1, Ordering::Relaxed);
    let seed = seeds[usize::from(asker == Asker::HashMap)];
    for at in 0..length {
        let key = [asker as u64, thread as u64, size as u64, call, at as u64];
        // SAFETY: `at` is below `length`, which the caller vouches for.
        unsafe { buffer.add(at).write(stream::byte(key, seed)) };
    }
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
