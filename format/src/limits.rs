//! The sizes past which a file is refused. The length in frames is [`crate::model::MAX_FRAMES`].

/// Of a file, unpacked, and of all the text that parameters put into a replay.
pub(crate) const FILE_BYTES: usize = 256 << 20;
/// Of a baseline, unpacked. In memory it takes about ten times as much.
pub(crate) const BASELINE_BYTES: usize = 32 << 20;
/// Of elements and includes together.
pub(crate) const DEPTH: usize = 64;
/// Of one element. None takes half as many, and each wrong one costs a search for the nearest word.
pub(crate) const ATTRIBUTES: usize = 64;
/// After includes and repeats.
pub(crate) const EVENTS: u64 = 10_000_000;
/// Of one value with its parameters filled in. Each level of includes could otherwise multiply it.
pub(crate) const FILLED_VALUE_BYTES: usize = 64 << 10;
/// Of includes whose path comes from a parameter. What they hold cannot be counted beforehand.
pub(crate) const COMPUTED_INCLUDES: u32 = 5_000;

pub(crate) fn too_large() -> String {
    format!("the file is larger than the limit of {} MiB", FILE_BYTES >> 20)
}

/// Asks before a large allocation that cannot fail but by ending the process, and with it the other tests.
pub(crate) fn is_memory_left(bytes: usize) -> bool {
    std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok()
}

pub(crate) fn no_memory() -> String {
    "there is not enough memory for a replay of this size".to_owned()
}

pub(crate) fn too_deep() -> String {
    format!("elements and includes are nested more than {DEPTH} deep")
}

pub(crate) fn too_many_events() -> String {
    format!("there are more than {} million events, counting includes and repeats", EVENTS / 1_000_000)
}

pub(crate) fn too_long() -> String {
    format!("the replay is longer than the limit of {} million frames", crate::model::MAX_FRAMES / 1_000_000)
}

/// Each is a start of the game, and strips that hold one are unrolled.
pub(crate) const RESTARTS: u64 = 100;

pub(crate) fn too_many_restarts() -> String {
    format!("the replay restarts the game more than {RESTARTS} times")
}

/// Of one replay, counting those of its suite.
pub(crate) const CASES: usize = 100_000;

pub(crate) fn too_many_cases() -> String {
    "the replay has more than the limit of 100,000 cases".to_owned()
}

/// Of one replay, and of one suite.
pub(crate) const PEERS: usize = 64;

pub(crate) fn too_many_peers() -> String {
    format!("there are more than the limit of {PEERS} peers")
}
