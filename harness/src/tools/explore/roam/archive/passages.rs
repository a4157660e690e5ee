//! Which squares have been seen to lead to which.
//!
//! With a new key in hand the whole map is worth another visit. The passages tell where that visit has yet to go.

use std::collections::HashMap;

use crate::tools::explore::roam::facts::{Trait, unpack};

const MOST_SQUARES: usize = 100_000;
/// In squares. A longer step is more likely a new start than a way.
const LONGEST: i64 = 2;

#[derive(Default)]
pub(super) struct Passages(HashMap<Trait, Vec<i64>>);

impl Passages {
    /// Most ways can be gone back.
    pub(super) fn add(&mut self, place: u64, squares: [i64; 2]) {
        let [one, other] = squares.map(unpack);
        let distance = (0..3).map(|axis| (one[axis] - other[axis]).abs()).max().unwrap_or(0);
        if (1..=LONGEST).contains(&distance) && self.0.len() < MOST_SQUARES {
            for [from, to] in [squares, [squares[1], squares[0]]] {
                let known = self.0.entry((place, from)).or_default();
                known.extend((!known.contains(&to)).then_some(to));
            }
        }
    }

    /// None for a value that is no square.
    pub(super) fn from(&self, square: Trait) -> impl Iterator<Item = Trait> {
        self.0.get(&square).into_iter().flatten().map(move |to| (square.0, *to))
    }

    pub(super) fn forget(&mut self, places: &[u64]) {
        self.0.retain(|(place, _), _| !places.contains(place));
    }
}
