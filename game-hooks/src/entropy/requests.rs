//! Answering a request for random bytes, in the same way on each system.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use retake_protocol::{CONNECT_VARIABLE, ENTROPY_VARIABLE};

use super::stream;

/// Stored checksums depend on these numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Asker {
    Generator = 0,
    HashMap = 1,
    /// `getrandom` 0.2, which on Linux makes the system call itself.
    #[cfg(any(defines_syscall, windows))]
    SystemCall = 2,
}

/// Requests are counted apart by who asks, on which thread, and for how much. So a window's threads, or one
/// more UUID, do not shift what the game's own generator gets.
static CALLS: [[[AtomicU64; 65]; 2]; 3] = [const { [const { [const { AtomicU64::new(0) }; 65] }; 2] }; 3];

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
pub(super) unsafe fn fill(buffer: *mut u8, length: usize, asker: Asker, seeds: [u64; 2]) {
    let (thread, size) = (usize::from(super::system::is_main_thread()), length.min(64));
    let call = CALLS[asker as usize][thread][size].fetch_add(1, Ordering::Relaxed);
    let seed = seeds[usize::from(asker == Asker::HashMap)];
    for at in 0..length {
        let key = [asker as u64, thread as u64, size as u64, call, at as u64];
        // SAFETY: `at` is below `length`, which the caller vouches for.
        unsafe { buffer.add(at).write(stream::byte(key, seed)) };
    }
}
