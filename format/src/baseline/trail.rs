//! The hashes that one part of the state has had, frame by frame.

use serde::{Deserialize, Serialize};

/// The frames on which a hash has changed, with `WIDTH` of its bytes on each.
///
/// The last is kept whole, and depends on all before it. So a few bytes find the frame of a difference, and one
/// that they miss by chance is still found later.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trail<const WIDTH: usize> {
    /// The frames from each change to the next.
    gaps: Vec<u32>,
    bytes: Vec<u8>,
    last_frame: u64,
    last_hash: u32,
}

/// How much of a [`Trail`] has been compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    changes: usize,
    frame: u64,
}

impl<const WIDTH: usize> Trail<WIDTH> {
    pub(super) fn push(&mut self, frame: u64, hash: u32) {
        self.gaps.push((frame - self.last_frame) as u32);
        self.bytes.extend(&hash.to_le_bytes()[..WIDTH]);
        (self.last_frame, self.last_hash) = (frame, hash);
    }

    /// Whether the recorded game did the same on this frame. `change` is the new hash, if the present one has changed.
    /// Call it for each sampled frame in turn.
    #[inline]
    pub fn matches(&self, cursor: &mut Cursor, frame: u64, change: Option<u32>) -> bool {
        let at = cursor.changes;
        if self.gaps.get(at).is_none_or(|gap| cursor.frame + u64::from(*gap) != frame) {
            return change.is_none();
        }
        *cursor = Cursor { changes: at + 1, frame };
        change.is_some_and(|hash| match at + 1 == self.gaps.len() {
            true => hash == self.last_hash,
            false => hash.to_le_bytes()[..WIDTH] == self.bytes[at * WIDTH..][..WIDTH],
        })
    }

    /// Whether the hash has never changed.
    pub fn is_empty(&self) -> bool {
        self.gaps.is_empty()
    }

    pub(super) fn is_sound(&self) -> bool {
        self.bytes.len() == self.gaps.len() * WIDTH
    }
}
