//! The things that `doctor` varies.

use std::time::Duration;

use retake_protocol::{Order, Probe};

use super::finding::Cause;
use crate::game::Entropy;

/// A slowed run loses this much in all: enough for a clock that counts whole seconds to show.
const LOST_TIME: Duration = Duration::from_millis(1200);
const SHORTEST_SLEEP: Duration = Duration::from_micros(50);
const SLOW_READ: Duration = Duration::from_millis(50);
const LATE_FRAMES: u32 = 3;

/// One departure from an ordinary run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variation {
    Nothing,
    SlowFrames(Duration),
    /// The system's random numbers follow a seed this far from the replay's. Hash maps do not.
    RandomSeed(u64),
    /// The other way round.
    HashSeed(u64),
    SystemOrder(u64),
    LateTasks,
    /// The game's entities get ids this much higher.
    ShiftedIds(u32),
    /// In a real window, with the render world running, as under `retake record`.
    Window,
}

impl Variation {
    /// Each cause, with what would show it. A choice between two comes out the same for every other seed, so
    /// several are tried.
    pub(super) fn all(frames: u64) -> [(Cause, Vec<Self>); 7] {
        [
            (Cause::WallClock, vec![Self::slow_frames(frames)]),
            (Cause::Randomness, (1..=4).map(Self::RandomSeed).collect()),
            (Cause::HashOrder, (1..=4).map(Self::HashSeed).collect()),
            (Cause::SystemOrder, (1..=4).map(Self::SystemOrder).collect()),
            (Cause::LoadTiming, vec![Self::LateTasks]),
            (Cause::EntityIds, vec![Self::ShiftedIds(1), Self::ShiftedIds(6)]),
            (Cause::Window, vec![Self::Window]),
        ]
    }

    /// For a run of this many frames.
    pub(super) fn slow_frames(frames: u64) -> Self {
        Self::losing(LOST_TIME, frames)
    }

    /// Loses enough time to stand out from how much two starts differ on a busy machine.
    pub(super) fn very_slow_frames(frames: u64) -> Self {
        Self::losing(LOST_TIME * 2, frames)
    }

    fn losing(time: Duration, frames: u64) -> Self {
        Self::SlowFrames((time / u32::try_from(frames).unwrap_or(u32::MAX).max(1)).max(SHORTEST_SLEEP))
    }

    pub(super) fn probe(self, frame_checksums: bool) -> Probe {
        let plain = Probe { frame_checksums, keep_going: true, ..Probe::default() };
        match self {
            Self::Nothing | Self::RandomSeed(_) | Self::HashSeed(_) | Self::Window => plain,
            Self::ShiftedIds(id_shift) => Probe { id_shift, ..plain },
            Self::SlowFrames(sleep) => Probe { frame_sleep: Some(sleep), ..plain },
            Self::SystemOrder(order) => Probe { other_order: Some(Order::Shuffled(order)), ..plain },
            Self::LateTasks => Probe { late_tasks: LATE_FRAMES, slow_reads: Some(SLOW_READ), ..plain },
        }
    }

    pub(super) fn entropy(self, usual: Entropy) -> Entropy {
        match self {
            Self::RandomSeed(step) => {
                Entropy { seed: usual.seed.wrapping_add(step), hash_seed: Some(usual.seed) }
            }
            Self::HashSeed(step) => Entropy { hash_seed: Some(usual.seed.wrapping_add(step)), ..usual },
            _ => usual,
        }
    }
}
