//! One way between two peers: how bad it is, and what has gone over it.

use retake_format::model::Network;
use xxhash_rust::xxh64::xxh64;

/// Of one link's record. Beyond them, each stands for twice as many frames.
const MOST_SLOTS: usize = 256;
/// A packet that is held back takes from 1 to so many frames longer, beside the jitter.
const LONGEST_HOLD: u64 = 3;

/// Times are in frames.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Conditions {
    latency: u64,
    jitter: u64,
    loss: f64,
    duplicate: f64,
    reorder: f64,
}

impl Conditions {
    pub(super) fn apply(&mut self, network: &Network) {
        *self = Self {
            latency: network.latency.unwrap_or(self.latency),
            jitter: network.jitter.unwrap_or(self.jitter),
            loss: network.loss.unwrap_or(self.loss),
            duplicate: network.duplicate.unwrap_or(self.duplicate),
            reorder: network.reorder.unwrap_or(self.reorder),
        };
    }
}

/// The packets that one peer has sent to another, over time.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct LinkTraffic {
    pub(crate) from: String,
    pub(crate) to: String,
    /// How many frames each slot stands for.
    every: u64,
    /// From frame 0: how many were sent, and how many of those were lost.
    slots: Vec<[u32; 2]>,
}

impl LinkTraffic {
    /// Sent and lost.
    pub(crate) fn totals(&self) -> [u64; 2] {
        [0, 1].map(|kind| self.slots.iter().map(|slot| u64::from(slot[kind])).sum())
    }

    fn count(&mut self, frame: u64, is_lost: bool) {
        while frame / self.every >= MOST_SLOTS as u64 {
            let sum = |pair: &[[u32; 2]]| {
                [0, 1].map(|kind| pair.iter().fold(0_u32, |sum, slot| sum.saturating_add(slot[kind])))
            };
            (self.slots, self.every) = (self.slots.chunks(2).map(sum).collect(), self.every * 2);
        }
        let at = (frame / self.every) as usize;
        self.slots.resize(self.slots.len().max(at + 1), [0; 2]);
        let [sent, lost] = &mut self.slots[at];
        (*sent, *lost) = (sent.saturating_add(1), lost.saturating_add(is_lost.into()));
    }
}

pub(super) struct Link {
    pub(super) conditions: Conditions,
    pub(super) traffic: LinkTraffic,
    /// Each link has chances of its own, so that more traffic on one changes nothing on another. Stored baselines depend on them.
    seed: u64,
    draws: u64,
    /// When the last packet that keeps its place is due.
    latest: u64,
}

impl Link {
    pub(super) fn new([from, to]: [&str; 2], seed: u64) -> Self {
        let traffic = LinkTraffic { from: from.to_owned(), to: to.to_owned(), every: 1, slots: Vec::new() };
        let seed = xxh64(format!("{from},{to}").as_bytes(), seed);
        Self { conditions: Conditions::default(), traffic, seed, draws: 0, latest: 0 }
    }

    fn draw(&mut self) -> u64 {
        self.draws += 1;
        xxh64(&self.draws.to_le_bytes(), self.seed)
    }

    fn happens(&mut self, chance: f64) -> bool {
        ((self.draw() >> 11) as f64) < chance * (1_u64 << 53) as f64
    }

    /// The frame whose Update gets a packet that the Update before `frame` has sent.
    pub(super) fn arrival(&mut self, frame: u64) -> u64 {
        let jitter = self.draw() % self.conditions.jitter.saturating_add(1);
        frame.saturating_add(self.conditions.latency.saturating_add(jitter).saturating_sub(1))
    }

    pub(super) fn loses(&mut self, frame: u64) -> bool {
        let is_lost = self.happens(self.conditions.loss);
        self.traffic.count(frame, is_lost);
        is_lost
    }

    /// When each copy of a datagram arrives. Jitter alone keeps their order.
    pub(super) fn carry(&mut self, frame: u64) -> Vec<u64> {
        if self.loses(frame) {
            return Vec::new();
        }
        let mut due = self.arrival(frame).max(self.latest);
        if self.happens(self.conditions.reorder) {
            due = due.saturating_add(1 + self.draw() % self.conditions.jitter.saturating_add(LONGEST_HOLD));
        } else {
            self.latest = due;
        }
        vec![due; 1 + usize::from(self.happens(self.conditions.duplicate))]
    }

    /// How long TCP takes to send a lost packet again. Linux waits for a round trip and a fifth of a second.
    pub(super) fn resend_time(&self, fps: u32) -> u64 {
        self.conditions.latency.saturating_mul(2).saturating_add(fps.div_ceil(5).into())
    }

    pub(super) fn set(&mut self, network: &Network) {
        self.conditions.apply(network);
        // Or one packet with a long delay would hold up all that follow on a link that has been mended.
        if network.latency.or(network.jitter).is_some() {
            self.latest = 0;
        }
    }
}
