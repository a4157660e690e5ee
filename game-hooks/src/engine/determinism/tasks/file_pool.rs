//! The threads of the `blocking` crate, on which Bevy reads files.

use std::fs;
use std::os::unix::fs::MetadataExt;

/// The pool starts a thread for a backlog of five jobs each, and has up to 500.
const MOST_JOBS: usize = 5 * 500 + 1;

/// In a copy of the game the pool still counts on its idle threads, which are gone, so a read would wait for ever. This
/// piles jobs up until it starts a new one.
pub(super) fn revive() {
    let threads = || fs::metadata("/proc/self/task").map_or(0, |folder| folder.nlink());
    let before = threads();
    for _ in (0..MOST_JOBS).take_while(|_| threads() == before) {
        blocking::unblock(|| {}).detach();
    }
    // Until it has had a turn it has no name, and so would keep this copy from being copied.
    #[cfg(seals)]
    crate::seal::pass_turn();
}
