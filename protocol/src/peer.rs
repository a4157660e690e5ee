//! Between the harness and one peer of a multiplayer test. The peer waits on every frame until it is told to go on.

use std::time::Duration;

use retake_format::model::{Compared, Replay};
use retake_format::source::Place;
use serde::{Deserialize, Serialize};

use crate::{Binding, Failure, Packet, Remembered, Traffic};

/// What the harness tells a peer that waits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Direction {
    /// Begin one of the root's events now, and wait again.
    Cue {
        /// Which.
        index: usize,
        /// The places of the events around it in the whole replay.
        around: Vec<Place>,
        /// The values that it may compare with, which other peers may have kept.
        remembered: Vec<(String, Remembered)>,
    },
    /// Send [`PeerReport::Reading`], and wait again.
    Read(Box<Compared>),
    /// In a shell: take further cues from this replay, and wait again.
    Learn(Box<Replay>),
    /// Take these packets and go on, while so much time passes for all.
    Advance(Vec<Packet>, Duration),
    /// The answer to [`PeerReport::Bind`]: the port, unless it is taken.
    Bound(Option<u16>),
    /// Close the run, and wait no more between frames.
    Part(Parting),
}

/// How a peer's run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Parting {
    /// As after a replay's last event.
    Finish,
    /// As if it had failed on this frame, since another has.
    CutShort(u64),
    /// As before a `<Restart>`.
    Restart,
    /// It sends its last report, and then does nothing until it is killed.
    Kill,
    /// A person plays on from this frame. It goes on waiting between frames, and takes no more cues.
    HandOver,
}

/// What only a peer reports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PeerReport {
    /// What its sockets have done since it last told.
    Traffic(Vec<Traffic>),
    /// It has played the events of this frame, and waits for a [`Direction`]. With it comes further traffic.
    Waiting(u64, Vec<Traffic>),
    /// In the middle of a frame, it can do nothing until time passes or a packet comes. It waits for [`Direction::Advance`].
    Blocked,
    /// It asks for a port, or with 0 for any.
    Bind(Binding),
    /// The root's event with this index has ended.
    CueEnded(usize),
    /// What [`Direction::Read`] asked for.
    Reading(PeerReading),
    /// Its hooks cannot give it the virtual network.
    HasRealSockets,
}

/// One peer's part of a `<CheckSame>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PeerReading {
    /// The name and the exact text of each value.
    Fields(Vec<(String, String)>),
    /// Nothing is laid out before the first Update.
    TooEarly,
    /// It has no such value, but may on a later frame.
    Lacking(Box<Failure>),
    /// No waiting would mend this.
    Impossible(Box<Failure>),
}

/// Whether two texts are the same, or are numbers or vectors that differ by no more than the tolerance.
pub fn is_near(one: &str, other: &str, tolerance: f64) -> bool {
    let are_near = |(one, other): (&str, &str)| match (one.parse::<i128>(), other.parse::<i128>()) {
        (Ok(one), Ok(other)) => one.abs_diff(other) as f64 <= tolerance,
        _ => one
            .parse::<f64>()
            .ok()
            .zip(other.parse::<f64>().ok())
            .is_some_and(|(one, other)| (one - other).abs() <= tolerance),
    };
    let [ones, others] = [one, other].map(|text| text.split(", "));
    one == other || ones.clone().count() == others.clone().count() && ones.zip(others).all(are_near)
}
