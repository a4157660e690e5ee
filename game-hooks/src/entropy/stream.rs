//! The bytes that stand in for the system's. Stored checksums depend on them.

use xxhash_rust::xxh64::xxh64;

/// The seed of generators and the seed of hash maps, from the harness's `N` or `N,N`.
pub(super) fn parse_seeds(text: &str) -> Option<[u64; 2]> {
    let (general, hashing) = text.split_once(',').unwrap_or((text, text));
    Some([general.parse().ok()?, hashing.parse().ok()?])
}

/// `key` is who asks, on which thread and for how much, the number of such requests so far, and the byte's place.
pub(super) fn byte(key: [u64; 5], seed: u64) -> u8 {
    xxh64(key.map(u64::to_le_bytes).as_flattened(), seed) as u8
}
