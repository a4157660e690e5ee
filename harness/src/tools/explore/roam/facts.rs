//! Which of a game's facts tell situations apart, and how finely.
//!
//! It learns by *probes*: the same moment is played once with no input and once with a control held. What differs
//! between the two has *answered*, and what goes on changing after the first has *drifted*.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;
use retake_protocol::{Observation, Reading};
use serde::{Deserialize, Serialize};

use super::view::View;

const MOST_FACTS: usize = 8192;
/// The most facts whose values also count in pairs.
const MOST_PAIRED: usize = 40;
const MOST_PLACES: usize = 6;
/// Counts up to this are all different. Above it, only their size tells them apart.
const SMALL: i64 = 32;
/// Several probes share one stretch with no input, so fewer could be a single event.
const LEAST_DRIFTS: u32 = 7;
const LEAST_DISTANCES: usize = 3;
/// With so many, a grid is settled.
const KEPT_DISTANCES: usize = 31;
/// By how many doublings a step may exceed the side of a square, before the grid gives way to another. Squares that
/// are too small only cost time, but those that are too large hide progress.
const FITTING_STEPS: Range<f32> = -0.25..1.25;
/// A fact that changes more often than once in so many looks is an ordinary one.
const LOOKS_TO_A_CHANGE: f64 = 100.0;
const MOST_RARITY: f64 = 8.0;
const LOOKS_BETWEEN_REVIEWS: u64 = 400;
/// Of each of a place's three coordinates.
const AXIS_BITS: u32 = 21;

/// A fact's id, and its value as far as that matters.
pub(super) type Trait = (u64, i64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Sort {
    #[default]
    Value,
    State,
    Place,
}

/// What is known of one fact. Archives store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct FactStats {
    pub(super) name: String,
    pub(super) sort: Sort,
    /// How many moves have changed it.
    changes: u32,
    /// Which moves those were, as a hash. Facts with the same say nothing more than one of them.
    history: u64,
    probes: u32,
    drifts: u32,
    answers: u32,
    /// How far input has moved a place in the first probes.
    distances: Vec<f32>,
    /// The side of a place's squares is 2 to this power. `None` for a place that does not count.
    pub(super) grid: Option<i32>,
    /// It has made too many pairs.
    pub(super) is_unpaired: bool,
    #[serde(skip)]
    pub(super) is_guided: bool,
}

impl FactStats {
    /// Whether it changes whatever is pressed.
    pub(super) fn is_noise(&self) -> bool {
        let is_often = |one_in: u32| self.drifts >= LEAST_DRIFTS && self.drifts * one_in >= self.probes;
        self.sort == Sort::Value
            && !self.is_guided
            && (is_often(2) || is_often(16) && self.answers < self.drifts)
    }

    pub(super) fn is_number_of_objects(&self) -> bool {
        self.name.starts_with("the number of ")
    }

    fn counts(&self) -> bool {
        if self.sort == Sort::Place { self.grid.is_some() } else { !self.is_noise() }
    }

    fn usual_distance(&self) -> Option<f32> {
        let mut distances = self.distances.clone();
        distances.sort_by(f32::total_cmp);
        distances.get(distances.len() * 2 / 3).copied().filter(|_| distances.len() >= LEAST_DISTANCES)
    }

    pub(super) fn value(&self, reading: &Reading) -> Option<i64> {
        let steps_to_double = if self.is_guided { 16.0 } else { 1.0 };
        let size = |number: f64| (number.abs().log2() * steps_to_double).floor() as i64;
        self.counts().then_some(())?;
        Some(match *reading {
            Reading::State(hash) | Reading::Word(hash) => hash.into(),
            Reading::Whole(count) if count.unsigned_abs() <= SMALL as u64 => count,
            Reading::Whole(count) => count.signum() * (SMALL + size(count as f64)),
            Reading::Real(number) => number.signum() as i64 * size(1.0 + number.abs() * 4.0),
            Reading::Place(place) => {
                let side = 2_f32.powi(self.grid?);
                // Things tend to rest on round numbers, which must not be the edges of squares.
                pack(place.map(|at| (at / side).round() as i64))
            }
        })
    }
}

pub(super) fn pack(square: [i64; 3]) -> i64 {
    let half = 1 << (AXIS_BITS - 1);
    square.iter().fold(0, |packed, at| packed << AXIS_BITS | (at.clamp(&-half, &(half - 1)) + half))
}

pub(super) fn unpack(packed: i64) -> [i64; 3] {
    [2, 1, 0].map(|axis| (packed >> (axis * AXIS_BITS) & ((1 << AXIS_BITS) - 1)) - (1 << (AXIS_BITS - 1)))
}

#[derive(Default)]
pub(super) struct Facts {
    pub(super) known: BTreeMap<u64, FactStats>,
    /// The facts that count, have changed, and are not the twin of another among them.
    pub(super) telling: Vec<u64>,
    /// Those of them that also count in pairs.
    pub(super) paired: Vec<u64>,
    /// The indexes of the guides that have named something.
    pub(super) met_guides: BTreeSet<u32>,
    /// The places that count. The first is that of the hero, which input moves most.
    movers: Vec<u64>,
    looks: u64,
}

impl Facts {
    /// `stamp` is a random number.
    pub(super) fn see(&mut self, observation: &Observation, view: &View, stamp: u64) {
        let mut has_changed = false;
        for fact in &observation.met {
            self.met_guides.extend(&fact.guides);
            if self.known.len() < MOST_FACTS || self.known.contains_key(&fact.id) || !fact.guides.is_empty() {
                let stats = self
                    .known
                    .entry(fact.id)
                    .or_insert_with(|| FactStats { name: fact.name.clone(), ..FactStats::default() });
                has_changed |=
                    std::mem::replace(&mut stats.is_guided, !fact.guides.is_empty()) != stats.is_guided;
            }
        }
        for (id, reading) in &observation.changed {
            let Some(stats) = self.known.get_mut(id) else { continue };
            match reading {
                Some(Reading::State(_)) => stats.sort = Sort::State,
                Some(Reading::Place(_)) => stats.sort = Sort::Place,
                _ => {}
            }
        }
        for (id, _) in &view.revised {
            if let Some(stats) = self.known.get_mut(id) {
                // Twins part within their first few changes.
                has_changed |= stats.changes < 4 && stats.counts();
                (stats.changes, stats.history) = (stats.changes.saturating_add(1), stats.history ^ stamp);
            }
        }
        self.looks += 1;
        if has_changed || self.looks.is_multiple_of(LOOKS_BETWEEN_REVIEWS) {
            self.review();
        }
    }

    /// From 1 up. What seldom changes is likely an achievement, such as a key, after which old places are worth a visit.
    pub(super) fn rarity(&self, id: u64) -> f64 {
        let changes = self.known.get(&id).map(|stats| stats.changes).filter(|changes| *changes > 0);
        let looks_to_a_change = changes.map_or(0.0, |changes| self.looks as f64 / f64::from(changes));
        (looks_to_a_change / LOOKS_TO_A_CHANGE).sqrt().clamp(1.0, MOST_RARITY)
    }

    pub(super) fn has_hero(&self) -> bool {
        !self.movers.is_empty()
    }

    /// The id of the hero's place.
    pub(super) fn hero(&self, view: &View) -> Option<u64> {
        self.movers.iter().copied().find(|id| view.readings.contains_key(id))
    }

    /// The side of the hero's squares, and how far it usually gets in a probe, in the game's units.
    pub(super) fn scale(&self, view: &View) -> Option<[f32; 2]> {
        let stats = &self.known[&self.hero(view)?];
        Some([2_f32.powi(stats.grid?), stats.usual_distance()?])
    }

    pub(super) fn trait_of(&self, id: u64, view: &View) -> Option<Trait> {
        Some((id, self.value_of(id, view.readings.get(&id)?)?))
    }

    pub(super) fn value_of(&self, id: u64, reading: &Reading) -> Option<i64> {
        self.known.get(&id)?.value(reading)
    }

    /// The same for two views only if all that counts is just the same in both. It is never 0.
    pub(super) fn fingerprint(&self, view: &View) -> u32 {
        let counted =
            view.readings.iter().filter(|(id, _)| self.known.get(id).is_some_and(FactStats::counts));
        let sum = counted.fold(0_u64, |sum, (id, reading)| {
            let bits = match *reading {
                Reading::State(hash) | Reading::Word(hash) => hash.into(),
                Reading::Whole(count) => count.cast_unsigned(),
                Reading::Real(number) => number.to_bits(),
                Reading::Place(place) => {
                    place.iter().fold(0, |bits: u64, at| bits.rotate_left(21) ^ u64::from(at.to_bits()))
                }
            };
            sum.wrapping_add(Rng::with_seed(id ^ bits).u64(..))
        });
        (sum as u32).max(1)
    }

    /// Takes a probe. `later` follows `idle`, by when what earlier input has set off is mostly over. Gives the facts
    /// that have stopped counting.
    pub(super) fn probe(&mut self, [idle, later]: &[View; 2], pressed: &View) -> Vec<u64> {
        let mut dropped = Vec::new();
        // On another screen everything differs.
        if idle.screen != later.screen || idle.screen != pressed.screen {
            return dropped;
        }
        for (id, unpressed) in &idle.readings {
            let Some(stats) = self.known.get_mut(id) else { continue };
            let (counted, next, answer) = (stats.counts(), later.readings.get(id), pressed.readings.get(id));
            stats.probes += 1;
            stats.drifts += u32::from(next != Some(unpressed));
            stats.answers += u32::from(answer != Some(unpressed));
            let other = answer.filter(|answer| *answer != unpressed).or(next.filter(|_| stats.is_guided));
            if let (Reading::Place(one), Some(Reading::Place(other))) =
                (unpressed, other.filter(|reading| *reading != unpressed))
            {
                let distance =
                    one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt();
                let has_room = stats.distances.len() < KEPT_DISTANCES;
                stats.distances.extend((has_room && distance.is_normal()).then_some(distance));
            }
            dropped.extend((counted && !stats.counts()).then_some(*id));
        }
        dropped.extend(self.choose_places());
        self.review();
        dropped
    }

    /// Those that input moves most count. What only chases or follows them moves far less in so short a time.
    fn choose_places(&mut self) -> Vec<u64> {
        let sway = |stats: &FactStats| {
            let is_camera = stats.name.contains("Camera");
            let often = stats.answers as f32 / stats.probes.max(1) as f32;
            stats.usual_distance().unwrap_or(0.0) * often * if is_camera { 0.05 } else { 1.0 }
        };
        let places = self.known.iter_mut().filter(|(_, stats)| !stats.distances.is_empty());
        let mut places = Vec::from_iter(places.map(|(id, stats)| (sway(stats), *id, stats)));
        places.sort_by(|one, other| other.0.total_cmp(&one.0));
        let (most, mut dropped) = (places.first().map_or(0.0, |(sway, ..)| *sway), Vec::new());
        // Another hero makes every spot new, so a close rival does not take its place.
        let hero = self.movers.first().copied();
        self.movers.clear();
        for (rank, (sway, id, stats)) in places.into_iter().enumerate() {
            let power = stats.usual_distance().map(f32::log2);
            let misfits = |(grid, power): (i32, f32)| !FITTING_STEPS.contains(&(power - grid as f32));
            if stats.grid.zip(power).is_some_and(misfits) {
                // The first few distances have misled.
                dropped.push(id);
                stats.grid = power.map(|power| power.floor() as i32);
            } else if stats.grid.is_none() && (stats.is_guided || rank < MOST_PLACES && sway > most * 0.3) {
                stats.grid = power.map(|power| power.floor() as i32);
            } else if !stats.is_guided && (rank >= 2 * MOST_PLACES || sway < most * 0.1) {
                dropped.extend(stats.grid.take().map(|_| id));
            }
            if stats.grid.is_some() {
                let stays_first = Some(id) == hero && sway * 2.0 > most;
                self.movers.insert(if stays_first { 0 } else { self.movers.len() }, id);
            }
        }
        dropped
    }

    /// What seldom changes is a lasting achievement, such as a key, and so is paired first.
    pub(super) fn review(&mut self) {
        let is_leading = |stats: &FactStats| stats.is_guided || stats.sort != Sort::Value;
        let telling =
            self.known.iter().filter(|(_, stats)| stats.counts() && (stats.changes > 0 || is_leading(stats)));
        let mut telling = Vec::from_iter(telling);
        telling.sort_by_key(|(_, stats)| (!is_leading(stats), stats.changes));
        let mut histories = BTreeSet::new();
        telling.retain(|(_, stats)| histories.insert(stats.history) || is_leading(stats));
        self.paired = telling
            .iter()
            .filter(|(_, stats)| !stats.is_unpaired)
            .take(MOST_PAIRED)
            .map(|(id, _)| **id)
            .collect();
        self.telling = telling.into_iter().map(|(id, _)| *id).collect();
    }

    /// Takes what another run has learnt of a fact, if it has learnt more. A grid that is in use stays.
    pub(super) fn merge(&mut self, id: u64, theirs: FactStats) {
        // Archives do not store their looks, but each change has taken one.
        self.looks = self.looks.max(theirs.changes.into());
        if self.known.len() < MOST_FACTS || self.known.contains_key(&id) {
            let ours = self.known.entry(id).or_default();
            // Other distances might not fit the grid, and the next probe would drop all of its squares.
            let measured = if ours.grid.is_some() { &*ours } else { &theirs };
            let in_use = measured.grid.map(|grid| (Some(grid), measured.distances.clone()));
            if (theirs.probes, theirs.changes) >= (ours.probes, ours.changes) {
                *ours = theirs;
            }
            if let Some(in_use) = in_use {
                (ours.grid, ours.distances) = in_use;
            }
        }
    }
}

#[cfg(test)]
mod tests;
