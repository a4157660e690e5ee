//! Playing many replays that differ little, without playing their common beginning each time.
//!
//! The game rests before frame 0 and takes a [`Command::Try`](super::Command::Try). Where it can, it forks a copy
//! to play that, and the copy leaves a *checkpoint* behind now and then: a process that waits on its frame. So the
//! processes form a chain, and only the last of them ever speaks. When it ends, the one before rests. If the
//! next replay does not begin as the one that brought it there, or a copy has changed the test's files, it ends too.

use serde::{Deserialize, Serialize};

use retake_format::model::Locator;
use retake_format::source::Place;

/// How a game takes part in a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Searching {
    /// It plays the request's replay.
    AtOnce,
    /// It starts up, and then waits for a replay with the settings of the request's.
    WhenAsked {
        /// The frames between two checkpoints. Without it, the game never forks and plays only one replay.
        checkpoint_every: Option<u64>,
    },
}

/// What a game tells a search, beyond what it tells a test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum SearchReport {
    /// The reports so far are those of a checkpoint on this frame.
    Checkpoint(u64),
    /// The checkpoint on this frame waits for a command. What was reported after it no longer stands.
    Resting {
        /// Its frame.
        frame: u64,
        /// How the process after it has ended, as `waitpid` tells it.
        status: i32,
    },
    /// It plays the replay that it was given. These of its events have begun by now, on these frames.
    Resumed(Vec<(Place, u64)>),
    /// These events begin on this frame.
    Began(u64, Vec<Place>),
    /// A mouse button goes down on this frame, over the object that this finds.
    Pressed(u64, Locator),
    /// It has left no checkpoint, because of this, in words that follow "while".
    Unforkable(String),
}
