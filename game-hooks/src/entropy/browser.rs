//! A browser's randomness. The harness's page replaces `crypto.getRandomValues` and `Math.random` in a game that
//! exports `retake_random`.

use std::sync::OnceLock;

use super::stream;
use crate::page;

/// None in ordinary play.
pub(super) fn seeds() -> Option<[u64; 2]> {
    static SEEDS: OnceLock<Option<[u64; 2]>> = OnceLock::new();
    *SEEDS.get_or_init(|| stream::parse_seeds(str::from_utf8(&page::ask("entropy", &[])?).ok()?))
}

/// The byte that a generator on the main thread gets on Linux, so that one replay serves both. It must not allocate:
/// the page holds a view of the memory.
#[unsafe(no_mangle)]
extern "C" fn retake_random(size: u32, call: u32, at: u32) -> u32 {
    seeds().map_or(0, |[seed, _]| stream::byte([0, 1, size.into(), call.into(), at.into()], seed).into())
}
