//! The situations that have been reached, each with the shortest known route to it.
//!
//! A situation is one value of a fact, or a pair of two facts' values: "holds the key" and "holds the key, in this
//! square". So their number grows with the square of what a game shows, and not with all its combinations.

mod choice;
mod file;
mod passages;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use retake_protocol::{Observation, Reading};

pub(crate) use self::file::FILE_NAME;
use self::passages::Passages;
use super::coverage::Coverage;
use super::facts::{Facts, Sort, Trait};
use super::route::{Route, Start};
use super::view::View;

/// Of a fact that is no place, and that no guide names.
const MOST_VALUES: usize = 80;
const VISITS_TO_A_CHANGE: u32 = 3;
/// A new situation takes one part in so many off the staleness of its values.
const REFRESH: u32 = 5;
const RARITY_OF_A_KEY: f64 = 3.0;

/// The lesser comes first. A value alone is there twice.
pub(super) type Situation = [Trait; 2];

/// What keeps an archive's memory bounded.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    pub(super) situations: usize,
    pub(super) moves: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { situations: 200_000, moves: 200_000 }
    }
}

struct Entry {
    situation: Situation,
    /// `None` once it has been given up.
    route: Option<Route>,
    /// How often it has been entered or chosen. 0 if its route has turned out to lead elsewhere.
    visits: u32,
    /// The frames of the shortest route that it has had.
    shortest: u64,
}

impl Entry {
    fn new(situation: Situation, route: Option<&Route>, visits: u32) -> Self {
        Self { situation, route: route.cloned(), visits, shortest: route.map_or(0, Route::frames) }
    }
}

/// One value of one fact.
#[derive(Default)]
struct Shelf {
    /// How many looks have seen it.
    looks: u32,
    /// The same, with each choice of it counted too, and less a share for each new situation that it has been part of.
    staleness: u32,
    /// The indexes of the situations that it is part of.
    entries: Vec<u32>,
}

/// How new a look was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    /// Nothing that counts has changed.
    Still,
    Known,
    NewPair,
    /// A spot that is new in its context.
    NewVisit,
    NewContext,
    NewValue,
}

#[derive(Default)]
pub(crate) struct Archive {
    pub(super) starts: Vec<Arc<Start>>,
    pub(super) facts: Facts,
    pub(crate) coverage: Coverage,
    /// Routes on which earlier runs have met faults.
    pub(super) suspects: Vec<Route>,
    pub(super) capacity: Capacity,
    passages: Passages,
    entries: Vec<Entry>,
    index: HashMap<Situation, u32>,
    shelves: BTreeMap<u64, BTreeMap<i64, Shelf>>,
}

impl Archive {
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Gives the start that the archive has already, if it has one just like it.
    pub(crate) fn add_start(&mut self, start: Arc<Start>) -> Arc<Start> {
        let is_alike = |known: &&Arc<Start>| {
            known.suite == start.suite && known.settings == start.settings && known.tape == start.tape
        };
        self.starts.iter().find(is_alike).cloned().unwrap_or_else(|| {
            self.starts.push(Arc::clone(&start));
            start
        })
    }

    /// Those whose suites are explored now.
    pub(super) fn playable_starts(&self) -> impl Iterator<Item = &Arc<Start>> {
        self.starts.iter().filter(|start| start.game.is_some())
    }

    /// The suites of the others.
    pub(crate) fn idle_suites(&self) -> BTreeSet<&str> {
        self.starts.iter().filter(|start| start.game.is_none()).map(|start| start.suite.as_str()).collect()
    }

    /// Has all of a start played before anything else, since it has ended badly.
    pub(crate) fn suspect(&mut self, start: &Arc<Start>) {
        self.suspects.push(Route::whole(start));
    }

    /// Takes a look at the game, which is in `view` after `observation`, at the end of `route`.
    pub(super) fn see(&mut self, route: &Route, view: &View, observation: &Observation) -> Novelty {
        let paired = Vec::from_iter(self.facts.paired.iter().filter_map(|id| self.facts.trait_of(*id, view)));
        for (id, before) in view.revised.iter().filter(|(_, before)| matches!(before, Reading::Place(_))) {
            let squares = self.facts.value_of(*id, before).zip(self.facts.trait_of(*id, view));
            if let Some((from, (_, to))) = squares {
                self.passages.add(*id, [from, to]);
            }
        }
        let mut novelty = Novelty::Still;
        for (id, _) in &observation.changed {
            let Some(one) = self.facts.trait_of(*id, view).filter(|found| self.has_room_for(*found)) else {
                continue;
            };
            novelty =
                novelty.max(if self.enter([one; 2], route) { Novelty::NewValue } else { Novelty::Known });
            if !paired.contains(&one) {
                self.note_look(one);
                continue;
            }
            for &other in paired.iter().filter(|other| other.0 != one.0) {
                if self.has_room_for(other) && self.enter([one.min(other), one.max(other)], route) {
                    novelty = novelty.max(self.novelty_of_pair(one, other));
                }
            }
        }
        for part in paired {
            self.note_look(part);
        }
        self.keep_within_capacity();
        novelty
    }

    /// With a new key in hand, each old square is as good as a new one.
    fn novelty_of_pair(&self, (changed, _): Trait, (kept, _): Trait) -> Novelty {
        let has_moved = self.facts.known[&changed].sort == Sort::Place;
        if has_moved && self.facts.rarity(kept) >= RARITY_OF_A_KEY {
            Novelty::NewValue
        } else {
            Novelty::NewPair
        }
    }

    fn note_look(&mut self, (id, value): Trait) {
        if let Some(shelf) = self.shelves.get_mut(&id).and_then(|values| values.get_mut(&value)) {
            (shelf.looks, shelf.staleness) =
                (shelf.looks.saturating_add(1), shelf.staleness.saturating_add(1));
        }
    }

    fn has_room_for(&self, (id, value): Trait) -> bool {
        let is_unlimited =
            || self.facts.known.get(&id).is_some_and(|stats| stats.is_guided || stats.sort == Sort::Place);
        self.shelves
            .get(&id)
            .is_none_or(|values| values.len() < MOST_VALUES || values.contains_key(&value) || is_unlimited())
    }

    /// Says whether it is new.
    fn enter(&mut self, situation: Situation, route: &Route) -> bool {
        let Some(&at) = self.index.get(&situation) else {
            let has_room = self.entries.len() < self.capacity.situations;
            has_room.then(|| self.add(Entry::new(situation, Some(route), 1)));
            for (id, value) in situation {
                let shelf = self.shelves.get_mut(&id).and_then(|values| values.get_mut(&value));
                if let Some(shelf) = shelf {
                    shelf.staleness -= shelf.staleness / REFRESH;
                }
            }
            return has_room;
        };
        let entry = &mut self.entries[at as usize];
        // One situation stands for many states, and the first to be reached may be a poor one to go on from.
        let is_as_good = entry.visits.is_multiple_of(VISITS_TO_A_CHANGE)
            && route.frames() <= entry.shortest + entry.shortest / 8;
        let is_better =
            |old: &Route| is_as_good || route.is_much_shorter_than(old) || old.start().game.is_none();
        let is_new = entry.visits == 0;
        if is_new || entry.route.as_ref().is_some_and(is_better) {
            entry.shortest = if is_new { route.frames() } else { entry.shortest.min(route.frames()) };
            entry.route = Some(route.clone());
        }
        entry.visits = entry.visits.saturating_add(1);
        is_new
    }

    fn add(&mut self, entry: Entry) {
        let ([one, other], at) = (entry.situation, self.entries.len() as u32);
        for (id, value) in [Some(one), (other != one).then_some(other)].into_iter().flatten() {
            self.shelves.entry(id).or_default().entry(value).or_default().entries.push(at);
        }
        self.index.insert(entry.situation, at);
        self.entries.push(entry);
    }

    fn retain(&mut self, keeps: impl Fn(&Situation) -> bool) {
        self.index.clear();
        for shelf in self.shelves.values_mut().flat_map(BTreeMap::values_mut) {
            shelf.entries.clear();
        }
        let entries = std::mem::take(&mut self.entries);
        for entry in entries.into_iter().filter(|entry| keeps(&entry.situation)) {
            self.add(entry);
        }
        for values in self.shelves.values_mut() {
            values.retain(|_, shelf| !shelf.entries.is_empty());
        }
    }

    /// Drops the situations of facts that no longer count.
    pub(super) fn forget(&mut self, facts: &[u64]) {
        if facts.iter().any(|id| self.shelves.get(id).is_some_and(|values| !values.is_empty())) {
            self.passages.forget(facts);
            self.retain(|situation| situation.iter().all(|(id, _)| !facts.contains(id)));
        }
    }

    /// A full archive gives up the pairs of the fact that has most, and the routes to what is best known.
    fn keep_within_capacity(&mut self) {
        if self.entries.len() >= self.capacity.situations {
            let size = |id: &&u64| {
                self.shelves
                    .get(id)
                    .into_iter()
                    .flatten()
                    .map(|(_, shelf)| shelf.entries.len())
                    .sum::<usize>()
            };
            let is_value =
                |id: &&u64| self.facts.known[id].sort == Sort::Value && !self.facts.known[id].is_guided;
            let candidates = self.facts.paired.iter();
            if let Some(&widest) = candidates.max_by_key(|id| (is_value(id), size(id))) {
                self.facts.known.entry(widest).or_default().is_unpaired = true;
                self.facts.review();
                self.retain(|[one, other]| one == other || one.0 != widest && other.0 != widest);
            }
        }
        if self.kept_moves() > self.capacity.moves {
            let mut routed = Vec::from_iter(self.entries.iter_mut().filter(|entry| entry.route.is_some()));
            routed.sort_by_key(|entry| (entry.situation[0] != entry.situation[1], entry.visits));
            let kept = |starts: &[Arc<Start>]| starts.iter().map(|start| start.kept_moves()).sum::<usize>();
            while let Some(entry) = routed.pop().filter(|_| kept(&self.starts) > self.capacity.moves * 3 / 4)
            {
                entry.route = None;
            }
        }
    }

    /// The frames of the shortest route that there has been to a value.
    pub(super) fn depth(&self, one: Trait) -> u64 {
        self.index.get(&[one; 2]).map_or(0, |at| self.entries[*at as usize].shortest)
    }

    /// Those of all routes that are alive, and not only of its own.
    pub(super) fn kept_moves(&self) -> usize {
        self.starts.iter().map(|start| start.kept_moves()).sum()
    }

    pub(super) fn is_in(&self, situation: Situation, view: &View) -> bool {
        situation.iter().all(|part| self.facts.trait_of(part.0, view) == Some(*part))
    }

    /// Takes where the route to a situation has led. If the game has changed, it may lead elsewhere.
    pub(super) fn confirm(&mut self, situation: Situation, view: Option<&View>) {
        if let Some(&at) =
            self.index.get(&situation).filter(|_| !view.is_some_and(|view| self.is_in(situation, view)))
        {
            self.entries[at as usize] = Entry::new(situation, None, 0);
        }
    }

    /// For each place that counts: its name, the side of a square, and how many looks have seen it in each.
    pub(crate) fn maps(&self) -> Vec<Map<'_>> {
        let maps =
            self.shelves.iter().filter(|(_, squares)| !squares.is_empty()).filter_map(|(id, squares)| {
                let stats = self.facts.known.get(id)?;
                let squares =
                    squares.iter().map(|(square, shelf)| (super::facts::unpack(*square), shelf.looks));
                Some(Map { name: &stats.name, side: 2_f32.powi(stats.grid?), squares: squares.collect() })
            });
        let mut maps = Vec::from_iter(maps);
        maps.sort_by_key(|map| std::cmp::Reverse(map.squares.len()));
        maps
    }

    /// The names of the facts that change whatever is pressed.
    pub(crate) fn noise(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(
            self.facts.known.values().filter(|stats| stats.is_noise()).map(|stats| stats.name.as_str()),
        );
        names.sort_unstable();
        names
    }

    pub(crate) fn has_met_guide(&self, index: usize) -> bool {
        self.facts.met_guides.contains(&(index as u32))
    }
}

/// Where one object has been.
pub(crate) struct Map<'a> {
    pub(crate) name: &'a str,
    /// Of a square, in the game's units.
    pub(crate) side: f32,
    /// Each with how many looks have seen the object in it.
    pub(crate) squares: Vec<([i64; 3], u32)>,
}
