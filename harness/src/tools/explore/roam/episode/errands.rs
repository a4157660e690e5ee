//! Going somewhere on purpose: to gain what the game lacks, or to a spot that is new in its context.

use std::collections::{BTreeMap, BTreeSet};

use super::Episode;
use crate::tools::explore::roam::atlas::{Spot, Trip};
use crate::tools::explore::roam::facts::Trait;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::{Breakdown, weighted};

/// An errand is given up once it has been at one spot so often.
const MOST_RETURNS: u32 = 4;
const MOST_MOVES: u32 = 400;
/// It makes a move at random once it has been at one spot so often.
const RETURNS_TO_A_STRAY: u32 = 3;
/// The frames of an errand from the end of a route that has wandered.
const NEARBY: u64 = 150;
/// In a row.
const MOST_MISSED_DEEDS: u32 = 3;
/// Each that is done leaves a process.
const MOST_FETCHED: usize = 20;

pub(super) struct Errand {
    goal: Spot,
    /// The move to make there.
    deed: Option<Trip>,
    directions: BTreeMap<Spot, Trip>,
    /// How often it has been at each spot.
    passed: BTreeMap<Spot, u32>,
}

impl Errand {
    fn to(goal: Spot, deed: Option<Trip>) -> Self {
        Self { goal, deed, directions: BTreeMap::new(), passed: BTreeMap::new() }
    }
}

/// What an errand asks for next.
pub(super) enum Leg {
    Play(Trip),
    /// No way is known from here, so any move will do.
    Stray,
    Done,
}

impl Episode<'_, '_> {
    pub(super) fn choose_errand(&mut self) -> Option<Errand> {
        let here = self.bearings();
        let lore = &mut self.shared.log().lore;
        let mut reach = lore.atlas.reach(here.spot, None);
        if !lore.visits.is_lean(here.standing.context, &self.game.route) {
            reach.0.retain(|_, (cost, _)| *cost <= NEARBY);
        }
        let (goal, deed) = match lore.visits.choose_deed(&here.standing, &lore.atlas, &reach, self.random) {
            Some(deed) => (deed.from, Some(deed)),
            None => (
                lore.visits.choose_spot(
                    here.standing.context,
                    &reach,
                    &lore.steering.sides(),
                    self.random,
                )?,
                None,
            ),
        };
        Some(Errand::to(goal, deed))
    }

    /// Does one known deed after another, the near ones first. Says whether the episode can go on.
    pub(super) fn fetch(&mut self) -> Result<bool, Breakdown> {
        let (mut tried, mut misses) = (BTreeSet::new(), 0);
        while misses < MOST_MISSED_DEEDS && tried.len() < MOST_FETCHED && !self.is_over() {
            let before = self.bearings();
            let Some(deed) = self.near_deed(&before, &mut tried) else { break };
            self.game.mark();
            let mut errand = Errand::to(deed.from, Some(deed));
            let has_gained = loop {
                let novelty = match self.next_leg(&mut errand) {
                    Leg::Play(trip) => self.repeat_trip(trip)?,
                    Leg::Stray => self.scout(&mut None)?,
                    Leg::Done => break false,
                };
                let now = self.bearings().standing;
                if novelty.is_none()
                    || now.left < before.standing.left && !now.has_more_than(&before.standing)
                {
                    break false;
                } else if now.has_more_than(&before.standing) {
                    break true;
                }
            };
            misses = if has_gained { 0 } else { misses + 1 };
            if !has_gained && !self.can_look_aside() {
                break;
            } else if !has_gained && !self.go_back()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn near_deed(&mut self, here: &Bearings, tried: &mut BTreeSet<(Trait, Spot)>) -> Option<Trip> {
        let atlas = &self.shared.log().lore.atlas;
        let reach = atlas.reach(here.spot, None);
        let deeds = here
            .standing
            .traits
            .iter()
            .flat_map(|one| atlas.deeds(*one).iter().map(move |deed| (*one, deed)));
        let weigh = |(one, deed): (Trait, &Trip)| {
            let (cost, _) = reach.0.get(&deed.from).filter(|_| !tried.contains(&(one, deed.from)))?;
            Some(((*cost as f64 + 60.0).powi(-2), (one, deed.clone())))
        };
        let (one, deed) = weighted(self.random, deeds.filter_map(weigh).collect())?;
        tried.insert((one, deed.from));
        Some(deed)
    }

    pub(super) fn next_leg(&mut self, errand: &mut Errand) -> Leg {
        let spot = self.bearings().spot;
        let returns = errand.passed.entry(spot).or_default();
        *returns += 1;
        let returns = *returns;
        if returns > MOST_RETURNS || errand.passed.values().sum::<u32>() > MOST_MOVES {
            return Leg::Done;
        }
        if spot == errand.goal {
            let deed = errand.deed.take();
            errand.passed.insert(spot, MOST_MOVES);
            return deed.map_or(Leg::Done, Leg::Play);
        }
        if returns > 1 || !errand.directions.contains_key(&spot) {
            errand.directions = self.shared.log().lore.atlas.directions(spot, errand.goal);
        }
        let strays = returns >= RETURNS_TO_A_STRAY;
        errand
            .directions
            .remove(&spot)
            .filter(|_| !strays)
            .map_or(Leg::Stray, |trip| Leg::Play(Trip { clip: self.thrifty(trip.clip), ..trip }))
    }
}
