//! One picture of a film: the game's window, or those of its peers side by side.

use retake_protocol::{Picture, Still};

use super::canvas;

/// The black line between two windows, in pixels.
const GAP: u32 = 2;

pub(super) struct Tiles {
    /// Row by row. A game by itself has no name.
    peers: Vec<Option<String>>,
    /// The last of each, which stays while its peer has none.
    stills: Vec<Option<Still>>,
}

impl Tiles {
    pub(super) fn new(peers: Vec<Option<String>>) -> Self {
        Self { stills: vec![None; peers.len()], peers }
    }

    /// Columns and rows.
    pub(super) fn grid(&self) -> [u32; 2] {
        let count = self.peers.len().max(1) as u32;
        let columns = if count <= 3 { count } else { (count - 1).isqrt() + 1 };
        [columns, count.div_ceil(columns)]
    }

    /// The room of one window in a film of this size.
    pub(super) fn room_in(&self, size: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| ((size[axis] + GAP) / self.grid()[axis]).saturating_sub(GAP).max(1))
    }

    /// The size of a film whose windows are each like this picture.
    pub(super) fn size_for(&self, picture: &Picture) -> [u32; 2] {
        [0, 1].map(|axis| ([picture.width, picture.height][axis] + GAP) * self.grid()[axis] - GAP)
    }

    pub(super) fn put(&mut self, still: Still) {
        if let Some(at) = self.peers.iter().position(|peer| *peer == still.peer) {
            self.stills[at] = Some(still);
        }
    }

    pub(super) fn compose(&self, size: [u32; 2]) -> Picture {
        let (mut whole, room, [columns, _]) = (canvas::black(size), self.room_in(size), self.grid());
        for (at, still) in (0..).zip(&self.stills) {
            if let Some(still @ Still { picture: Ok(picture), .. }) = still {
                let corner = [at % columns * (room[0] + GAP), at / columns * (room[1] + GAP)];
                canvas::paste(&mut whole, &canvas::compose(picture, still, room), corner);
            }
        }
        whole
    }
}
