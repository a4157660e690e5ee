//! Which moves have led from spot to spot, and which have gained something. With that, the explorer can go to a spot on
//! purpose, and in a context in which it has never been there.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use fastrand::Rng;

use super::clip::Clip;
use super::facts::{Trait, pack, unpack};

const MOST_SPOTS: usize = 20_000;
const MOST_WAYS_FROM_A_SPOT: usize = 16;
/// Each move counts as so many frames more, since each may go astray.
const COST_OF_A_MOVE: u64 = 6;
const MOST_MISSES: u32 = 100;
const MOST_DEEDS: usize = 2000;
const MOST_DEEDS_FOR_A_VALUE: usize = 6;
/// A search for ways looks at no more than these nearest spots.
const HORIZON: usize = 1500;

/// A screen with its buttons, and the hero's square if it can move there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub(super) screen: u64,
    pub(super) square: Option<i64>,
}

/// One of a square's six, as twice its axis, and one more for the upper end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Side(pub(super) usize);

impl Side {
    pub(super) fn axis(self) -> usize {
        self.0 / 2
    }
}

impl Spot {
    pub(super) fn beside(self, Side(side): Side) -> Self {
        let step = |square: i64| {
            let mut square = unpack(square);
            square[side / 2] += if side % 2 == 1 { 1 } else { -1 };
            pack(square)
        };
        Self { square: self.square.map(step), ..self }
    }
}

/// A move, and just where the hero was before it.
#[derive(Clone)]
pub(super) struct Trip {
    pub(super) from: Spot,
    pub(super) place: Option<[f32; 3]>,
    pub(super) clip: Clip,
}

struct Way {
    to: Spot,
    trip: Trip,
    /// How often the move has lately led elsewhere.
    misses: u32,
    /// Something was lost on it, as on a fall that leads back to the start.
    is_harmful: bool,
}

impl Way {
    fn rank(&self) -> (bool, u64) {
        (self.is_harmful, self.cost())
    }

    fn cost(&self) -> u64 {
        (self.trip.clip.frames + COST_OF_A_MOVE) * u64::from(1 + self.misses).pow(2)
    }
}

/// The cheapest known ways from one spot: for each other, the cost and the spot before it.
pub(super) struct Reach(pub(super) BTreeMap<Spot, (u64, Spot)>);

#[derive(Default)]
pub(super) struct Atlas {
    ways: HashMap<Spot, Vec<Way>>,
    /// The trips that have gained something, by the value that they have changed.
    deeds: HashMap<Trait, Vec<Trip>>,
}

impl Atlas {
    /// Takes a trip that has been made.
    pub(super) fn add(&mut self, trip: &Trip, to: Spot, is_harmful: bool) {
        if self.ways.len() >= MOST_SPOTS {
            self.ways.clear();
        }
        let ways = self.ways.entry(trip.from).or_default();
        for way in ways.iter_mut().filter(|way| way.trip.clip.events == trip.clip.events) {
            way.misses = if way.to == to { way.misses / 2 } else { (way.misses + 1).min(MOST_MISSES) };
            way.is_harmful |= is_harmful;
        }
        let new = Way { to, trip: trip.clone(), misses: 0, is_harmful };
        let is_full = ways.len() >= MOST_WAYS_FROM_A_SPOT;
        let rival = match ways.iter().position(|way| way.to == to) {
            Some(at) if ways[at].trip.clip.events == trip.clip.events => return,
            Some(at) => Some(&mut ways[at]),
            None if trip.from == to => return,
            None if is_full => ways.iter_mut().max_by_key(|way| way.rank()),
            None => return ways.push(new),
        };
        if let Some(rival) = rival.filter(|rival| new.rank() < rival.rank()) {
            *rival = new;
        }
    }

    /// Takes a trip that has not been made, but should lead there.
    pub(super) fn guess(&mut self, trip: Trip, to: Spot) {
        let ways = self.ways.entry(trip.from).or_default();
        if trip.from != to && ways.len() < MOST_WAYS_FROM_A_SPOT && ways.iter().all(|way| way.to != to) {
            ways.push(Way { to, trip, misses: 0, is_harmful: false });
        }
    }

    pub(super) fn add_deed(&mut self, changed: Trait, deed: Trip, random: &mut Rng) {
        if self.deeds.len() >= MOST_DEEDS {
            self.deeds.clear();
        }
        let deeds = self.deeds.entry(changed).or_default();
        match deeds.iter().position(|known| known.from == deed.from) {
            Some(at) if deed.clip.frames < deeds[at].clip.frames => deeds[at] = deed,
            Some(_) => {}
            None if deeds.len() < MOST_DEEDS_FOR_A_VALUE => deeds.push(deed),
            None => deeds[random.usize(..MOST_DEEDS_FOR_A_VALUE)] = deed,
        }
    }

    pub(super) fn has_deeds(&self) -> bool {
        !self.deeds.is_empty()
    }

    pub(super) fn deeds(&self, changed: Trait) -> &[Trip] {
        self.deeds.get(&changed).map_or(&[], Vec::as_slice)
    }

    /// It stops once it has got to `goal`.
    pub(super) fn reach(&self, from: Spot, goal: Option<Spot>) -> Reach {
        let (mut reached, mut open) = (BTreeMap::new(), BinaryHeap::from([Reverse((0, from, from))]));
        while let Some(Reverse((cost, spot, before))) = open.pop() {
            if reached.contains_key(&spot) {
                continue;
            }
            reached.insert(spot, (cost, before));
            if Some(spot) == goal || reached.len() >= HORIZON {
                break;
            }
            for way in self.ways.get(&spot).into_iter().flatten().filter(|way| !way.is_harmful) {
                // A pause menu is one spot wherever the hero is, and must not pass for a short cut.
                let is_through_a_menu =
                    from.square.is_some() && spot.square.is_none() && way.to.square.is_some();
                if !is_through_a_menu && !reached.contains_key(&way.to) {
                    open.push(Reverse((cost + way.cost(), way.to, spot)));
                }
            }
        }
        Reach(reached)
    }

    /// For each spot on the cheapest way, the move to make there. Empty if no way is known.
    pub(super) fn directions(&self, from: Spot, goal: Spot) -> BTreeMap<Spot, Trip> {
        let Reach(reached) = self.reach(from, Some(goal));
        let leg = |to: Spot| {
            let (_, before) = *reached.get(&to).filter(|_| to != from)?;
            Some((before, self.ways[&before].iter().find(|way| way.to == to)?.trip.clone()))
        };
        std::iter::successors(leg(goal), |(before, _)| leg(*before)).collect()
    }
}
