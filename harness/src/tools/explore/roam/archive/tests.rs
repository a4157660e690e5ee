use fastrand::Rng;
use retake_format::model::Settings;
use retake_protocol::{Fact, Reading};

use super::*;
use crate::tools::explore::roam::clip::Clip;

/// A game of twelve counters.
struct Walk {
    archive: Archive,
    view: View,
    random: Rng,
    start: Route,
}

impl Walk {
    fn new(capacity: Capacity) -> Self {
        let mut archive = Archive { capacity, ..Archive::default() };
        let start =
            archive.add_start(Start::new(String::new(), Some(0), &Settings::default(), Clip::idle(1)));
        let mut walk =
            Self { archive, view: View::default(), random: Rng::with_seed(1), start: Route::whole(&start) };
        let met = (0..12).map(|id| Fact { id, name: id.to_string(), guides: Vec::new() }).collect();
        walk.archive.facts.see(&Observation { met, ..Observation::default() }, &walk.view, 0);
        for id in 0..12 {
            walk.set(&walk.start.clone(), id, 0);
        }
        walk
    }

    fn set(&mut self, route: &Route, id: u64, value: i64) -> Novelty {
        let observation =
            Observation { changed: vec![(id, Some(Reading::Whole(value)))], ..Observation::default() };
        self.view.take(&observation);
        self.archive.facts.see(&observation, &self.view, self.random.u64(..));
        self.archive.see(route, &self.view, &observation)
    }
}

#[test]
fn a_value_is_new_once_and_again_beside_each_other_value() {
    let mut walk = Walk::new(Capacity::default());
    let route = walk.start.clone();
    let novelties = [(0, 1), (1, 1), (0, 0), (0, 1)].map(|(id, value)| walk.set(&route, id, value));
    assert_eq!(novelties, [Novelty::NewValue, Novelty::NewValue, Novelty::NewPair, Novelty::Known]);
}

#[test]
fn the_shorter_route_is_kept_and_one_that_leads_elsewhere_is_dropped() {
    let (mut walk, situation) = (Walk::new(Capacity::default()), [(0, 1); 2]);
    let frames = |walk: &Walk| {
        walk.archive.entries[walk.archive.index[&situation] as usize].route.as_ref().map(Route::frames)
    };
    for length in [99, 49, 79, 79, 79] {
        walk.set(&walk.start.then(Clip::idle(length)), 0, 1);
    }
    walk.archive.confirm(situation, Some(&walk.view));
    assert_eq!(frames(&walk), Some(50));
    walk.archive.confirm(situation, Some(&View::default()));
    assert_eq!(frames(&walk), None);
    assert_eq!(walk.set(&walk.start.then(Clip::idle(199)), 0, 1), Novelty::NewValue);
}

#[test]
fn it_stays_within_its_capacity_and_still_takes_new_values() {
    let capacity = Capacity { situations: 1500, moves: 300 };
    let mut walk = Walk::new(capacity);
    for _ in 0..5000 {
        let (id, value) = (walk.random.u64(..12), walk.random.i64(..30).rem_euclid(30));
        walk.set(&walk.start.then(Clip::idle(1)).then(Clip::idle(1)), id, value);
        assert!(walk.archive.len() <= capacity.situations && walk.archive.kept_moves() <= capacity.moves);
    }
    assert_eq!(walk.set(&walk.start.clone(), 3, 31), Novelty::NewValue);
    assert!((0..50).any(|_| walk.archive.choose(&mut walk.random).is_some()));
}
