//! Choosing the situation to go on from: first a fact, then one of its values, and then what goes with that.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Archive, Situation};
use crate::tools::explore::roam::facts::{Sort, Trait};
use crate::tools::explore::roam::route::Route;
use crate::tools::explore::roam::weighted;

/// Being chosen counts as so many looks, or what never lasts would always seem rare.
const LOOKS_IN_A_CHOICE: u32 = 100;

impl Archive {
    /// A situation to go on from: one that has seldom been entered, with a value that has seldom been seen.
    pub(in crate::tools::explore::roam) fn choose(&mut self, random: &mut Rng) -> Option<(Situation, Route)> {
        let facts = self.facts.telling.iter().map(|&id| {
            let stats = &self.facts.known[&id];
            let favour = match stats.sort {
                _ if stats.is_guided => 12.0,
                Sort::Value => self.facts.rarity(id),
                Sort::State => 2.0,
                Sort::Place => 4.0,
            };
            (favour * self.promises(id).fold(0.0, |most, (promise, _)| promise.max(most)).sqrt(), id)
        });
        let id = weighted(random, facts.collect())?;
        // Squared, or a few squares at the frontier would be lost among all those behind it.
        let value =
            weighted(random, self.promises(id).map(|(promise, value)| (promise.powi(2), value)).collect())?;
        let shelf = self.shelves.get_mut(&id)?.get_mut(&value)?;
        shelf.staleness = shelf.staleness.saturating_add(LOOKS_IN_A_CHOICE);
        // A square is chosen for its own sake, and not for that of whatever else has seldom been there.
        let seeks_edges = self.facts.known[&id].sort != Sort::Place;
        let rarity = |&at: &u32| {
            let entry = &self.entries[at as usize];
            entry.route.as_ref()?.start().game?;
            let visits = f64::from(entry.visits) + 1.0;
            let is_at_an_edge = seeks_edges && self.is_at_an_edge(entry.situation);
            Some((visits.powi(-2) + f64::from(is_at_an_edge) / visits, at))
        };
        let at = weighted(random, self.shelves[&id][&value].entries.iter().filter_map(rarity).collect())?;
        let entry = &mut self.entries[at as usize];
        entry.visits = entry.visits.saturating_add(4);
        Some((entry.situation, entry.route.clone()?))
    }

    /// Whether it is a value in a square, from which a passage leads to a square that has not been seen with it.
    fn is_at_an_edge(&self, [one, other]: Situation) -> bool {
        let leads_on = |(value, square): (Trait, Trait)| {
            self.passages
                .from(square)
                .any(|next| !self.index.contains_key(&[value.min(next), value.max(next)]))
        };
        one != other && [(one, other), (other, one)].into_iter().any(leads_on)
    }

    /// How much is to be expected of each value of a fact. What takes long to reach is seldom come upon by the way.
    fn promises(&self, id: u64) -> impl Iterator<Item = (f64, i64)> {
        let (stats, values) = (&self.facts.known[&id], self.shelves.get(&id));
        let count = values.map_or(0, BTreeMap::len);
        values.into_iter().flatten().enumerate().filter_map(move |(rank, (value, shelf))| {
            let depth =
                shelf.entries.iter().find_map(|at| self.entries[*at as usize].route.as_ref())?.frames();
            let is_record = stats.is_guided && stats.sort == Sort::Value && (rank == 0 || rank + 1 == count);
            let rivals = if is_record { 1 } else { count };
            Some((
                (depth as f64).sqrt()
                    / (f64::from(shelf.staleness.saturating_add(LOOKS_IN_A_CHOICE)) * rivals as f64),
                *value,
            ))
        })
    }
}
