//! The system's randomness on Windows.
//!
//! Rust's standard library and `getrandom` from 0.3 on call `ProcessPrng`. `getrandom` 0.2 calls `BCryptGenRandom`.

pub(super) use super::requests::seeds;
use super::requests::{Asker, fill};
use crate::imports::{self, replacement};
pub(super) use crate::seal::is_main_thread;

/// The standard library asks for so many for its hash maps' keys. So does a UUID, and nothing tells the two apart.
const KEY_BYTES: usize = 16;

/// The C library runs this before `main`, which may draw numbers before it reaches the hooks.
#[used]
#[unsafe(link_section = ".CRT$XCU")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn pin() {
        if seeds().is_some() {
            imports::replace(&[&PROCESS_PRNG, &GEN_RANDOM]);
            super::pin_thread();
        }
    }
    pin
};

/// Says whether it has. The link to the harness names its pipes at random, and two games must not pick the same.
///
/// # Safety
///
/// `buffer` must be valid for writing `length` bytes.
unsafe fn answer(buffer: *mut u8, length: usize, asker: Asker) -> bool {
    let seeds = seeds().filter(|_| !crate::seal::is_own_code());
    // SAFETY: the caller vouches for the buffer.
    seeds.map(|seeds| unsafe { fill(buffer, length, asker, seeds) }).is_some()
}

replacement! {
    static PROCESS_PRNG = c"ProcessPrng" |real| (buffer: *mut u8, length: usize) -> i32 {
        let asker = if length == KEY_BYTES { Asker::HashMap } else { Asker::Generator };
        // SAFETY: these are the caller's own arguments.
        unsafe { if answer(buffer, length, asker) { 1 } else { real(buffer, length) } }
    }
}

replacement! {
    static GEN_RANDOM = c"BCryptGenRandom" |real| (algorithm: isize, buffer: *mut u8, length: u32, flags: u32) -> i32 {
        // SAFETY: these are the caller's own arguments.
        unsafe { if answer(buffer, length as usize, Asker::SystemCall) { 0 } else { real(algorithm, buffer, length, flags) } }
    }
}
