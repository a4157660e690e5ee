//! Where an event is written.

use serde::{Deserialize, Serialize};

/// The start of an element in one of a replay's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// An index into [`LoadedReplay::files`](crate::source::LoadedReplay::files); 0 is the replay itself.
    pub file: u32,
    /// From 1. It is 0 for an event that was never text, as in a packed file.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
}

/// An event's place, and the way there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    /// The element itself.
    pub place: Place,
    /// The elements that included its file, innermost first.
    pub via: Vec<Place>,
    /// Who has played it, in a replay with peers. The harness fills it in.
    pub peer: Option<String>,
}

impl Site {
    /// Of an element that no include leads to.
    pub fn at(place: Place) -> Self {
        Self { place, ..Self::default() }
    }

    /// `around` are the enclosing elements, outermost first. One in another file than the next is an include.
    pub fn inside(place: Place, around: &[Place]) -> Self {
        let mut via: Vec<Place> = Vec::new();
        for outer in around.iter().rev() {
            if outer.file != via.last().unwrap_or(&place).file {
                via.push(*outer);
            }
        }
        Self { place, via, peer: None }
    }
}
