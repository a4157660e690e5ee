use retake_protocol::Fact;

use super::*;

const NAMES: [&str; 6] = ["hero", "chaser", "Camera", "clock", "ammo", "wave"];

/// The hero is at `x` on this frame. Its chaser has hardly noticed, and every 1000th frame brings a wave.
fn view(frame: i64, x: f32, ammo: i64) -> View {
    let place = |x: f32| Reading::Place([x, 0.0, 0.0]);
    let readings = [
        place(x),
        place(frame as f32 + x / 100.0),
        place(x),
        Reading::Whole(frame),
        Reading::Whole(ammo),
        Reading::Whole(frame / 1000),
    ];
    View { readings: (0..).zip(readings).collect(), ..View::default() }
}

fn facts(guided: &[&str]) -> Facts {
    let fact = |(id, name): (u64, &str)| Fact {
        id,
        name: name.into(),
        guides: Vec::from_iter(guided.contains(&name).then_some(0)),
    };
    let changed = view(0, 0.0, 9).readings.into_iter().map(|(id, reading)| (id, Some(reading))).collect();
    let mut facts = Facts::default();
    facts.see(
        &Observation { met: (0..).zip(NAMES).map(fact).collect(), changed, ..Observation::default() },
        &View::default(),
        0,
    );
    for frame in (0..9000).step_by(15) {
        facts.probe(&[view(frame, 0.0, 9), view(frame + 15, 0.0, 9)], &view(frame, 40.0, 8));
    }
    facts
}

fn counted(facts: &Facts) -> Vec<&str> {
    facts.known.values().filter(|stats| stats.counts()).map(|stats| stats.name.as_str()).collect()
}

#[test]
fn what_input_moves_counts_and_what_moves_anyway_does_not() {
    let facts = facts(&[]);
    assert_eq!(counted(&facts), ["hero", "ammo", "wave"]);
    let square = |x: f32| facts.trait_of(0, &view(0, x, 0)).map(|(_, square)| unpack(square)[0]);
    assert_eq!([-17.0, -0.1, 15.0, 17.0].map(square), [-1, 0, 0, 1].map(Some));
}

#[test]
fn squares_end_up_no_wider_than_a_step_whatever_the_first_steps_were() {
    for first in [3.0, 20.0, 53.0, 70.0, 500.0] {
        let mut facts = Facts::default();
        facts.known.insert(0, FactStats { sort: Sort::Place, ..FactStats::default() });
        for step in [first; 4].into_iter().chain([40.0; KEPT_DISTANCES]) {
            facts.probe(&[view(0, 0.0, 9), view(0, 0.0, 9)], &view(0, step, 9));
        }
        assert_eq!(facts.known[&0].grid, Some(5), "after steps of {first}");
    }
}

#[test]
fn a_grid_in_use_outlasts_a_merge_with_a_longer_run_that_had_another() {
    let mut facts = facts(&[]);
    let distances = vec![20.0; KEPT_DISTANCES];
    facts.merge(0, FactStats { probes: 9999, distances, grid: Some(4), ..facts.known[&0].clone() });
    assert!(facts.probe(&[view(0, 0.0, 9), view(0, 0.0, 9)], &view(0, 40.0, 8)).is_empty());
    assert_eq!((facts.known[&0].probes, facts.known[&0].grid), (10_000, Some(5)));
}

#[test]
fn a_fact_is_the_rarer_the_less_it_changes_in_a_stored_archive_too() {
    let mut facts = Facts::default();
    for (id, changes) in (0..).zip([90_000, 900, 100, 1, 0]) {
        facts.merge(id, FactStats { changes, ..FactStats::default() });
    }
    assert_eq!([0, 1, 2, 3, 4].map(|id| facts.rarity(id)), [1.0, 1.0, 3.0, MOST_RARITY, 1.0]);
}

#[test]
fn a_guide_makes_anything_count() {
    assert_eq!(counted(&facts(&["chaser", "clock"])), ["hero", "chaser", "clock", "ammo", "wave"]);
}

#[test]
fn small_counts_differ_and_large_ones_only_by_their_size() {
    let value = |count: i64| FactStats::default().value(&Reading::Whole(count)).unwrap();
    let values = [i64::MIN, -33, -32, 0, 31, 32, 33, 64, i64::MAX].map(value);
    assert!(values.is_sorted_by(|one, other| one < other), "{values:?}");
    assert_eq!(value(1100), value(2000));
}

#[test]
fn of_facts_that_always_change_together_one_is_enough() {
    let mut facts = facts(&[]);
    let mut revise = |ids: &[u64], stamp: u64| {
        facts.see(
            &Observation::default(),
            &View { revised: ids.iter().map(|id| (*id, Reading::Whole(0))).collect(), ..View::default() },
            stamp,
        );
        facts.paired.clone()
    };
    assert_eq!(revise(&[4, 5], 1), [0, 4]);
    assert_eq!(revise(&[4], 2), [0, 5, 4]);
}
