//! Waiting for a game to stop changing.

/// A click may take this many frames to show, by way of a message and a change of state.
const STILL_FRAMES: u64 = 2;

#[derive(Clone, Default)]
pub(crate) struct Rest {
    last: Option<u64>,
    still_for: u64,
    frames: u64,
}

impl Rest {
    /// Takes a hash of this frame, or `None` for one that is sure to change. What never rests counts as at rest after `most`
    /// frames.
    pub(crate) fn has_come(&mut self, hash: Option<u64>, most: u64) -> bool {
        let is_still = std::mem::replace(&mut self.last, hash) == hash && hash.is_some();
        self.still_for = if is_still { self.still_for + 1 } else { 0 };
        self.frames += 1;
        self.still_for >= STILL_FRAMES || self.frames > most
    }
}
