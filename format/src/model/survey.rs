//! Checks that look over a whole screen or a whole world.

use serde::{Deserialize, Serialize};

use super::Locator;

/// `<CheckLayout>`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckLayout {
    /// This object with its descendants. Without it, the screen.
    pub root: Option<Locator>,
    /// The objects to leave out, with their descendants. Each has a tag, or else one component.
    pub exclude: Vec<Locator>,
    /// How long it waits for the layout to be sound.
    pub within: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// `<CheckLeaks>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckLeaks {
    /// The tags, types and systems to leave out, or the words `entities`, `observers` and `assets`.
    pub exclude: Vec<String>,
    /// How long the game has to tidy up, once the events inside have ended.
    pub within: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}
