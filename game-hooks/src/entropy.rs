//! `pin-entropy`: under the harness, the system's randomness follows the seed.

#[cfg(all(pins_entropy, not(web)))]
mod requests;
#[cfg(pins_entropy)]
mod stream;
#[cfg(pins_entropy)]
#[cfg_attr(web, path = "entropy/browser.rs")]
#[cfg_attr(windows, path = "entropy/windows.rs")]
mod system;

#[cfg(pins_entropy)]
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(all(pins_entropy, defines_syscall))]
pub(crate) use self::system::answer_system_call;

/// Whether this process's randomness follows the seed.
pub(crate) fn is_pinned() -> bool {
    // With a static C library, `getrandom` 0.3 and later may find no function, and read /dev/urandom.
    #[cfg(pins_entropy)]
    return system::seeds().is_some() && !cfg!(all(target_os = "linux", target_feature = "crt-static"));
    #[cfg(not(pins_entropy))]
    false
}

/// Seeds this thread's generator of `fastrand`, which takes its own seed from the clock.
#[cfg(any(engine, pins_entropy, seals, all(web, not(feature = "inert"))))]
pub(crate) fn pin_thread() {
    #[cfg(pins_entropy)]
    {
        static THREADS: AtomicU64 = AtomicU64::new(0);
        seed_thread(THREADS.fetch_add(1, Ordering::Relaxed));
    }
}

/// The same for a thread of the game's own. Those are counted apart, so that they move no task's numbers.
#[cfg(all(pins_entropy, seals))]
pub(crate) fn pin_games_thread() {
    static THREADS: AtomicU64 = AtomicU64::new(u64::MAX);
    seed_thread(THREADS.fetch_sub(1, Ordering::Relaxed));
}

#[cfg(pins_entropy)]
fn seed_thread(number: u64) {
    if let Some([seed, _]) = system::seeds() {
        fastrand::seed(xxhash_rust::xxh64::xxh64(&number.to_le_bytes(), seed));
    }
}

/// The game's thread's generator of `fastrand`, as the game left it.
///
/// The engine's task pools draw from it too, so without this a frame that is drawn would shift the game's numbers.
#[cfg(engine)]
pub(crate) struct ThreadGenerator(#[cfg(pins_entropy)] u64);

/// That of this thread, as it is now.
#[cfg(engine)]
#[cfg_attr(
    not(pins_entropy),
    allow(clippy::derivable_impls, reason = "it has a field where entropy is pinned")
)]
impl Default for ThreadGenerator {
    fn default() -> Self {
        Self(
            #[cfg(pins_entropy)]
            fastrand::get_seed(),
        )
    }
}

#[cfg(engine)]
impl ThreadGenerator {
    pub(crate) fn lend<R>(&mut self, game: impl FnOnce() -> R) -> R {
        #[cfg(pins_entropy)]
        fastrand::seed(self.0);
        let result = game();
        *self = Self::default();
        result
    }
}
