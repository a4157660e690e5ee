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
