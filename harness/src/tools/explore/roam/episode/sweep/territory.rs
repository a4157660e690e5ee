//! Where a sweep has been.

use std::collections::{BTreeMap, BTreeSet};

use crate::tools::explore::roam::atlas::Spot;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::route::Route;
use crate::tools::explore::roam::steering::length;

/// In squares.
const NEAR: f32 = 0.6;

/// Just where a spot was first reached, and by what shift.
struct Arrival {
    at: Bearings,
    by: [f32; 3],
}

#[derive(Default)]
pub(super) struct Territory {
    arrivals: BTreeMap<Spot, Arrival>,
    screens: BTreeSet<u64>,
    /// The routes to spots that have only been reached with a loss, as across spikes.
    last_resorts: Vec<(Spot, Route)>,
}

impl Territory {
    pub(super) fn has(&self, spot: Spot) -> bool {
        self.arrivals.contains_key(&spot)
    }

    /// A place that is near an earlier one counts as that, or a passage along the edge of the squares would be swept twice.
    pub(super) fn spot_of(&self, there: &Bearings, side_of_square: f32) -> Spot {
        let is_near = |known: &&Arrival| {
            known.at.spot.screen == there.spot.screen
                && there.shift_from(&known.at).is_some_and(|shift| length(shift) < side_of_square * NEAR)
        };
        let known = self.arrivals.get(&there.spot).or_else(|| self.arrivals.values().find(is_near));
        known.map_or(there.spot, |known| known.at.spot)
    }

    /// Gives the shift by which the spot was first reached.
    pub(super) fn enter(&mut self, at: &Bearings, by: [f32; 3]) -> [f32; 3] {
        self.arrivals.entry(at.spot).or_insert_with(|| Arrival { at: at.clone(), by }).by
    }

    /// Says whether it is the first time.
    pub(super) fn enter_screen(&mut self, spot: Spot) -> bool {
        self.screens.insert(spot.screen)
    }

    pub(super) fn give_up(&mut self, spot: Spot) {
        self.arrivals.remove(&spot);
    }

    pub(super) fn add_last_resort(&mut self, spot: Spot, route: Route) {
        self.last_resorts.push((spot, route));
    }

    /// One to a spot that is still new.
    pub(super) fn last_resort(&mut self) -> Option<Route> {
        self.last_resorts.retain(|(spot, _)| !self.arrivals.contains_key(spot));
        self.last_resorts.pop().map(|(_, route)| route)
    }
}

#[cfg(test)]
mod tests {
    use retake_format::model::Settings;

    use super::*;
    use crate::tools::explore::roam::clip::Clip;
    use crate::tools::explore::roam::route::Start;

    const SIDE: f32 = 10.0;

    fn at(screen: u64, across: f32) -> Bearings {
        Bearings::at(Spot { screen, square: Some((across / SIDE) as i64) }, [across, 0.0, 0.0])
    }

    #[test]
    fn a_place_just_over_the_edge_of_a_swept_square_counts_as_that_square() {
        let mut territory = Territory::default();
        territory.enter(&at(1, 9.0), [0.0; 3]);
        let spot_of = |screen, across| territory.spot_of(&at(screen, across), SIDE);
        assert_eq!(spot_of(1, 11.0), at(1, 9.0).spot);
        assert_eq!(spot_of(1, 16.0), at(1, 16.0).spot);
        assert_eq!(spot_of(2, 11.0), at(2, 11.0).spot);
    }

    #[test]
    fn a_last_resort_is_taken_once_and_not_to_where_a_safe_way_has_led() {
        let start = Start::new(String::new(), None, &Settings::default(), Clip::idle(5));
        let mut territory = Territory::default();
        territory.add_last_resort(at(1, 15.0).spot, Route::along(&start, 2));
        territory.add_last_resort(at(1, 25.0).spot, Route::along(&start, 3));
        territory.enter(&at(1, 25.0), [0.0; 3]);
        let taken = std::iter::from_fn(|| territory.last_resort()).map(|route| route.frames());
        assert_eq!(Vec::from_iter(taken), [2]);
    }
}
