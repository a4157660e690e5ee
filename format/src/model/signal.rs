//! Checks of what a game gives off and does not keep: its messages and its sounds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Condition;

/// `<CheckMessage>` or `<CheckSound>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSignal {
    /// Which ones match.
    pub signal: Signal,
    /// Conditions on the number of matches so far. With none, it looks for the next match.
    pub counts: Vec<Condition>,
    /// How long it waits.
    pub within: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// What a [`CheckSignal`] looks for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Signal {
    /// A message or an observers' event.
    Message {
        /// Its type.
        type_name: String,
        /// A reflection path into it.
        property: Option<String>,
        /// What that value must meet.
        conditions: Vec<Condition>,
        /// How far numbers may be from `equals` and `not`.
        tolerance: f64,
    },
    /// A sound that starts.
    Sound {
        /// The end of its asset's path. With none, any sound matches.
        path: Option<String>,
    },
}

/// Shows its kind and its name.
impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message { type_name, .. } => write!(f, "message {type_name}"),
            Self::Sound { path: Some(path) } => write!(f, "sound {path}"),
            Self::Sound { path: None } => f.write_str("sound"),
        }
    }
}
