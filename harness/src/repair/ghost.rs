//! The way that the hero took when the baseline was blessed, as points to pass.
//!
//! It tells how near a variant has come while no check can: between two checks, the game is either on the ghost's
//! way or has left it somewhere.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Aspect, Field, History, Kind, Value};

type Point = [f32; 3];

/// How near counts as passing a point, as a part of the usual distance between two.
const REACH: f32 = 0.2;
/// A point at the top of a jump may be out of reach in the changed game.
const MOST_SKIPPED: usize = 2;

/// An object that is the only one of its kind, and the fields that say where it is.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mover {
    kind: Kind,
    fields: Vec<Field>,
}

fn is_place(field: &Field) -> bool {
    let path = format!("{}.{}", field.type_name, field.path).to_lowercase();
    let mut words = path.split('.').filter(|word| !["", "0"].contains(word)).rev();
    let is_name =
        |word: &str| ["translation", "position", "pos", "location"].iter().any(|it| word.ends_with(it));
    let says_where = match words.next() {
        Some("x" | "y" | "z") => words.next().is_some_and(|word| is_name(word) || words.next().is_none()),
        last => last.is_some_and(is_name),
    };
    field.aspect == Aspect::Value
        && says_where
        && !["veloc", "speed", "prev"].iter().any(|it| path.contains(it))
}

fn distance(one: Point, other: Point) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum::<f32>().sqrt()
}

impl Mover {
    /// Those that have moved in a history.
    pub(super) fn all(history: &History) -> Vec<Self> {
        let mut movers = Vec::new();
        for (kind, known) in &history.kinds {
            let mut by_type: BTreeMap<&str, Vec<Field>> = BTreeMap::new();
            let places = known.fields.keys().filter(|field| is_place(field));
            places.for_each(|field| by_type.entry(&field.type_name).or_default().push(field.clone()));
            movers.extend(by_type.into_values().map(|fields| Self { kind: kind.clone(), fields }));
        }
        movers.retain(|mover| mover.way(history).windows(2).any(|pair| pair[0].1 != pair[1].1));
        movers
    }

    pub(super) fn type_names(movers: &[Self]) -> Vec<String> {
        BTreeSet::from_iter(movers.iter().map(|mover| mover.fields[0].type_name.clone()))
            .into_iter()
            .collect()
    }

    fn place(&self, history: &History, frame: u64) -> Option<Point> {
        let known = history.kinds.get(&self.kind).filter(|known| known.count.get(frame) == Some(&1))?;
        let mut numbers = Vec::new();
        for value in self.fields.iter().filter_map(|field| known.fields.get(field)?.get(frame)?.get(0)) {
            match value {
                Value::Floats(floats) => numbers.extend(floats),
                other => numbers.extend(other.size()),
            }
        }
        (!numbers.is_empty()).then(|| [0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
    }

    fn way(&self, history: &History) -> Vec<(u64, Point)> {
        history.frames.iter().filter_map(|&frame| Some((frame, self.place(history, frame)?))).collect()
    }

    /// The one that first goes another way when the input is not held.
    pub(super) fn steered(movers: Vec<Self>, played: &History, let_go: &History) -> Option<Self> {
        let parting = |mover: &Self| {
            let mut shared = played.frames.iter().filter(|frame| let_go.frames.binary_search(frame).is_ok());
            shared
                .find(|&&frame| {
                    mover
                        .place(played, frame)
                        .zip(mover.place(let_go, frame))
                        .is_some_and(|(one, other)| one != other)
                })
                .copied()
        };
        let parted = movers.into_iter().filter_map(|mover| Some((parting(&mover)?, mover)));
        // A camera may follow the hero on the very same frame.
        parted
            .min_by_key(|(frame, it)| (*frame, it.kind.to_string().to_lowercase().contains("camera")))
            .map(|it| it.1)
    }
}

pub(super) struct Ghost {
    hero: Mover,
    /// With their frames in the baseline.
    points: Vec<(u64, Point)>,
    reach: f32,
    fps: u64,
}

/// How far a run has followed the ghost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    pub(super) passed: usize,
    /// How near it has come to the next point, and on which frame. `None` if there is none to pass.
    pub(super) nearest: Option<(f32, u64)>,
}

impl Trail {
    pub(super) fn is_ahead_of(&self, other: &Self) -> bool {
        let distance = |trail: &Self| trail.nearest.map_or(0.0, |(distance, _)| distance);
        self.passed > other.passed || self.passed == other.passed && distance(self) < distance(other)
    }
}

impl Ghost {
    pub(super) fn of(hero: Mover, baseline: &History, fps: u32) -> Option<Self> {
        let mut points = hero.way(baseline);
        let steps = points.windows(2).map(|pair| distance(pair[0].1, pair[1].1));
        let mut steps = Vec::from_iter(steps.filter(|step| *step > 0.0));
        steps.sort_by(f32::total_cmp);
        let reach = REACH * steps.get(steps.len() * 2 / 3)?;
        points.dedup_by(|later, kept| distance(later.1, kept.1) <= reach);
        Some(Self { hero, points, reach, fps: fps.into() })
    }

    /// Only the points up to `last_frame` of the baseline count.
    pub(super) fn trail(&self, run: &History, last_frame: u64) -> Trail {
        let (way, mut trail) = (self.hero.way(run), Trail::default());
        let (mut rest, mut recorded_frame) = (&way[..], self.points[0].0);
        for (index, &(frame, point)) in
            self.points.iter().enumerate().take_while(|(_, it)| it.0 <= last_frame)
        {
            let Some(&(now, _)) = rest.first().filter(|_| index <= trail.passed + MOST_SKIPPED) else {
                break;
            };
            let deadline = now + (frame - recorded_frame) * 3 / 2 + self.fps;
            let in_time = rest.iter().take_while(|(frame, _)| *frame <= deadline);
            let distances = Vec::from_iter(in_time.map(|(frame, place)| (distance(*place, point), *frame)));
            if let Some(at) = distances.iter().position(|(distance, _)| *distance <= self.reach) {
                (rest, recorded_frame) = (&rest[at..], frame);
                trail = Trail { passed: index + 1, nearest: None };
            } else if trail.nearest.is_none() {
                trail.nearest = distances.into_iter().min_by(|one, other| one.0.total_cmp(&other.0));
            }
        }
        trail
    }
}
