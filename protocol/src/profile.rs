//! Where a game's time goes.

use serde::{Deserialize, Serialize};

/// Something that takes time. No moment is counted for two, so a system that runs a schedule has only its own part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Work {
    /// Whatever the game does outside the others. With a loop of its own, that is all of it.
    Game,
    /// Retake's: playing events, checking, delivering input, and its systems in place of the engine's.
    Replay,
    /// The background tasks that finish between two frames.
    Tasks,
    /// The render world, or what stands in for it.
    Renderer,
    /// What this schedule does between its systems: run conditions, commands and the observers of those.
    Schedule(String),
    /// One system.
    System {
        /// The schedule that it is in.
        schedule: String,
        /// With its module's path.
        name: String,
    },
}

/// The times of some frames in a row, in nanoseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    /// The work that has not been named before. It is numbered from 0 in each process, in the order of its naming.
    pub new_work: Vec<Work>,
    /// Whether this is start-up and the first frame, which count as one.
    pub is_start: bool,
    /// By the number of the work.
    pub totals: Vec<u64>,
    /// Each frame by itself.
    pub frames: Vec<FrameTime>,
    /// Whether the game now waits for [`Command::Resume`](super::Command::Resume).
    pub waits: bool,
}

/// The time of one frame, in nanoseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameTime {
    /// Its number.
    pub frame: u64,
    /// All of it.
    pub time: u64,
    /// The numbers and times of the work that took most of it, the longest first.
    pub longest: Vec<(u32, u64)>,
}
