//! One field in all the objects of a kind.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::value::{Value, mix};

/// What the objects of one kind hold in one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cells {
    /// All hold this.
    All(Value),
    /// A value for each, in hierarchy order.
    Each(Vec<Value>),
    /// They are too many to list.
    Crowd(Digest),
}

/// The values of a crowd, in any order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    /// Of their hashes.
    pub sum: u32,
    /// The same, with each value tied to that of another field. It changes when two objects swap values.
    pub tie: u16,
    /// The least and the greatest [`Value::size`].
    pub range: Option<[f32; 2]>,
}

impl Default for Cells {
    fn default() -> Self {
        Self::All(Value::Absent)
    }
}

impl Cells {
    /// The shortest form that keeps each value.
    pub fn of(mut values: Vec<Value>) -> Self {
        if values.iter().all(|value| *value == values[0]) {
            Self::All(values.pop().unwrap_or_default())
        } else {
            Self::Each(values)
        }
    }

    /// The form for a crowd. `anchors` are the hashes of the field to tie them to.
    pub fn of_crowd(values: Vec<Value>, anchors: &[u32]) -> Self {
        let cells = Self::of(values);
        let Self::Each(values) = &cells else { return cells };
        let ties = values.iter().zip(anchors).map(|(value, anchor)| mix(value.hash(), *anchor) as u16);
        Self::Crowd(Digest { tie: ties.fold(0, u16::wrapping_add), ..cells.digest(0) })
    }

    /// The value of one object, unless they are a crowd.
    pub fn get(&self, row: usize) -> Option<&Value> {
        match self {
            Self::All(value) => Some(value),
            Self::Each(values) => values.get(row),
            Self::Crowd(_) => None,
        }
    }

    /// What `count` objects with these values come to. Only that of a crowd has a `tie`.
    pub fn digest(&self, count: u32) -> Digest {
        let of_one =
            |value: &Value| Digest { sum: value.hash(), tie: 0, range: value.size().map(|size| [size; 2]) };
        match self {
            Self::All(value) if count > 0 => {
                Digest { sum: value.hash().wrapping_mul(count), ..of_one(value) }
            }
            Self::All(_) => Digest::EMPTY,
            Self::Each(values) => values.iter().map(of_one).fold(Digest::EMPTY, Digest::plus),
            Self::Crowd(digest) => *digest,
        }
    }
}

impl Digest {
    /// That of no values.
    pub const EMPTY: Self = Self { sum: 0, tie: 0, range: None };

    /// That of both sets of values, without a `tie`.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        let widest = |[low, high]: [f32; 2], [least, most]: [f32; 2]| [low.min(least), high.max(most)];
        let range = self.range.into_iter().chain(other.range).reduce(widest);
        Self { sum: self.sum.wrapping_add(other.sum), tie: 0, range }
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All(value) => value.fmt(f),
            Self::Each(values) => {
                f.write_str(&values.iter().map(Value::to_string).collect::<Vec<_>>().join(" | "))
            }
            Self::Crowd(Digest { sum, range: Some([least, greatest]), .. }) => {
                write!(f, "sizes from {least} to {greatest}, hash {sum:08x}")
            }
            Self::Crowd(Digest { sum, .. }) => write!(f, "various, hash {sum:08x}"),
        }
    }
}
