//! `pin-entropy`: under the harness, the system's randomness follows the seed.
//!
//! Rust's standard library and the `getrandom` crate both call a function named `getrandom` if the
//! process has one. One defined in the executable comes before the C library's.

/// Whether this process's randomness follows the seed.
pub(crate) fn is_pinned() -> bool {
    #[cfg(all(feature = "pin-entropy", target_os = "linux", not(feature = "inert")))]
    return pinned::seeds().is_some();
    #[cfg(not(all(feature = "pin-entropy", target_os = "linux", not(feature = "inert"))))]
    false
}

#[cfg(all(feature = "pin-entropy", target_os = "linux", not(feature = "inert")))]
mod pinned {
    use std::ffi::{c_uint, c_void};
    use std::sync::OnceLock;
    use std::sync::atomic::{AtomicU64, Ordering};

    use retake_format::protocol::{CONNECT_VARIABLE, ENTROPY_VARIABLE};
    use xxhash_rust::xxh64::xxh64;

    /// The standard library asks for its hash maps' keys with this flag, and nothing that matters does.
    const GRND_INSECURE: c_uint = 4;

    /// Requests are counted apart by who asks and for how much. So a window's threads, or one more UUID,
    /// do not shift what the game's own generator gets.
    static CALLS: [[[AtomicU64; 65]; 2]; 2] = [const { [const { [const { AtomicU64::new(0) }; 65] }; 2] }; 2];

    /// The seed of generators and the seed of hash maps; none in ordinary play.
    pub(super) fn seeds() -> Option<[u64; 2]> {
        static SEEDS: OnceLock<Option<[u64; 2]>> = OnceLock::new();
        *SEEDS.get_or_init(|| {
            std::env::var_os(CONNECT_VARIABLE)?;
            let text = std::env::var(ENTROPY_VARIABLE).ok()?;
            let (general, hashing) = text.split_once(',').unwrap_or((&text, &text));
            Some([general.parse().ok()?, hashing.parse().ok()?])
        })
    }

    /// # Safety
    ///
    /// As for the C library's: `buffer` must be valid for writing `length` bytes.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn getrandom(buffer: *mut c_void, length: usize, flags: c_uint) -> isize {
        let Some(seeds) = seeds() else {
            // SAFETY: the system call takes these very arguments, and the caller vouches for them.
            return unsafe { libc::syscall(libc::SYS_getrandom, buffer, length, flags) } as isize;
        };
        // SAFETY: neither call takes an argument or touches memory.
        let is_main = unsafe { libc::syscall(libc::SYS_gettid) == libc::c_long::from(libc::getpid()) };
        let (purpose, thread, size) =
            (usize::from(flags & GRND_INSECURE != 0), usize::from(is_main), length.min(64));
        let call = CALLS[purpose][thread][size].fetch_add(1, Ordering::Relaxed);
        for at in 0..length {
            let key = [purpose as u64, thread as u64, size as u64, call, at as u64].map(u64::to_le_bytes);
            // SAFETY: `at` is below `length`, which the caller vouches for.
            unsafe { buffer.cast::<u8>().add(at).write(xxh64(key.as_flattened(), seeds[purpose]) as u8) };
        }
        length as isize
    }
}
