//! The distinct faults that have been met, and the routes to each.

use std::collections::BTreeMap;
use std::time::Duration;

use fastrand::Rng;
use retake_format::model::Replay;

use super::route::Route;
use super::symptom::Symptom;

pub(crate) const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(30);
/// About how often shrinking plays as many frames as the route has.
const PLAYS_IN_A_SHRINKING: u64 = 60;
const MOST_FAULTS: usize = 100;
const MOST_OF_A_FAMILY: usize = 12;
/// One that does not repeat is tried on so many routes.
const MOST_WITNESSES: usize = 3;
/// A fault that has ended so many rollouts, and a third of all since it was met, bars the way.
const LEAST_BARRED: u64 = 8;

/// One occurrence of a fault.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) route: Route,
    /// The frame by which it has shown.
    pub(crate) frames: u64,
}

impl Witness {
    /// Its input up to that frame, and for `spare` frames more. With one to spare, the cut changes nothing before.
    pub(crate) fn to_replay(&self, spare: u64) -> Replay {
        let frames = (self.frames + spare).clamp(1, self.route.frames());
        self.route.to_clip().excerpt(0..frames).to_replay(&self.route.start().settings)
    }
}

pub(crate) struct Finding {
    pub(crate) symptom: Symptom,
    /// The shortest first.
    pub(crate) witnesses: Vec<Witness>,
    /// How long the exploration had run when it was first met.
    pub(crate) met_after: super::Effort,
    /// How many rollouts there had been by then.
    first_rollout: u64,
    ended_rollouts: u64,
}

impl Finding {
    /// Its shortest route without some detours. A hang takes too long to be met for the sake of that.
    pub(super) fn shortcut(&self, random: &mut Rng) -> Option<Route> {
        if matches!(self.symptom, Symptom::Hang { .. }) {
            None
        } else {
            self.witnesses[0].route.shortcut(random)
        }
    }

    /// How long it may take to shrink, in a game that plays as fast as this exploration has.
    pub(super) fn shrink_time(&self, effort: super::Effort) -> Duration {
        let share = (self.witnesses[0].frames * PLAYS_IN_A_SHRINKING) as f64 / effort.frames.max(1) as f64;
        effort.time.mul_f64(share).max(DEFAULT_SHRINK_TIME)
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    /// In the order in which they were met.
    pub(crate) all: Vec<Finding>,
    by_identity: BTreeMap<String, usize>,
    /// Whether some were left out, since there are too many.
    pub(crate) has_overflowed: bool,
    pub(super) rollouts: u64,
}

impl Findings {
    /// Gives the fault's index, and whether it is new.
    pub(super) fn add(
        &mut self,
        symptom: Symptom,
        witness: Witness,
        effort: super::Effort,
    ) -> Option<(usize, bool)> {
        let identity = symptom.identity();
        if let Some(&at) = self.by_identity.get(&identity) {
            let witnesses = &mut self.all[at].witnesses;
            if let Err(place) = witnesses.binary_search_by_key(&witness.frames, |known| known.frames) {
                witnesses.insert(place, witness);
                witnesses.truncate(MOST_WITNESSES);
            }
            return Some((at, false));
        }
        let family = symptom.family();
        let relatives = self.all.iter().filter(|finding| finding.symptom.family() == family).count();
        if self.all.len() >= MOST_FAULTS || relatives >= MOST_OF_A_FAMILY {
            self.has_overflowed = true;
            return None;
        }
        self.by_identity.insert(identity, self.all.len());
        self.all.push(Finding {
            symptom,
            witnesses: vec![witness],
            met_after: effort,
            first_rollout: self.rollouts,
            ended_rollouts: 0,
        });
        Some((self.all.len() - 1, true))
    }

    /// Whether to turn back at this fault. What follows a wrong state is seldom a fault of its own, but one that is
    /// met nearly everywhere must not hide the rest of the game.
    pub(super) fn turns_back(&mut self, at: usize) -> bool {
        let finding = &mut self.all[at];
        let is_barrier = finding.ended_rollouts >= LEAST_BARRED
            && finding.ended_rollouts * 3 > self.rollouts - finding.first_rollout;
        finding.ended_rollouts += if is_barrier { 3 } else { 1 };
        !is_barrier
    }

    pub(super) fn has_hang(&self) -> bool {
        self.all.iter().any(|finding| matches!(finding.symptom, Symptom::Hang { .. }))
    }
}
