//! The way that the hero took when the baseline was blessed, as points to pass.
//!
//! It tells how near a variant has come while no check can: between two checks, the game is either on the ghost's
//! way or has left it somewhere.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Cells, Field, History, Kind, Track, Value};

use crate::judge::baseline::is_place;

type Point = [f32; 3];

/// How near counts as passing a point, as a part of the usual distance between two.
const REACH: f32 = 0.2;
/// From so many times as far on, being nearer is no gain. The hero may be back at the start.
const LOST: f32 = 4.0;
/// A point at the top of a jump may be out of reach in the changed game.
const MOST_SKIPPED: usize = 2;

/// An object that is the only one of its kind, and the fields that say where it is.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mover {
    kind: Kind,
    fields: Vec<Field>,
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
            for field in places {
                by_type.entry(&field.type_name).or_default().push(field.clone());
            }
            movers.extend(by_type.into_values().map(|fields| Self { kind: kind.clone(), fields }));
        }
        movers.retain(|mover| mover.way(history).windows(2).any(|pair| pair[0].1 != pair[1].1));
        movers
    }

    /// The types that a run must sample in order to follow any of these.
    pub(super) fn type_names(movers: &[Self], history: &History) -> Vec<String> {
        let fields = |mover: &Self| {
            mover.gains(history).into_iter().map(|(_, field, _)| field).chain(mover.fields.clone())
        };
        BTreeSet::from_iter(movers.iter().flat_map(fields).map(|field| field.type_name)).into_iter().collect()
    }

    /// Its flags that change just once, with the frame and the new value.
    fn gains(&self, history: &History) -> Vec<(u64, Field, Value)> {
        let gain = |(field, track): (&Field, &Track<Cells>)| match &track.0[..] {
            [(_, Cells::All(Value::Bool(_))), (frame, Cells::All(value @ Value::Bool(_)))] => {
                Some((*frame, field.clone(), value.clone()))
            }
            _ => None,
        };
        history.kinds.get(&self.kind).into_iter().flat_map(|known| &known.fields).filter_map(gain).collect()
    }

    fn value<'h>(&self, history: &'h History, field: &Field, frame: u64) -> Option<&'h Value> {
        let known = history.kinds.get(&self.kind).filter(|known| known.count.get(frame) == Some(&1))?;
        known.fields.get(field)?.get(frame)?.get(0)
    }

    fn place(&self, history: &History, frame: u64) -> Option<Point> {
        let mut numbers = Vec::new();
        for value in self.fields.iter().filter_map(|field| self.value(history, field, frame)) {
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
            .min_by_key(|(frame, mover)| (*frame, mover.kind.to_string().to_lowercase().contains("camera")))
            .map(|first| first.1)
    }
}

pub(super) struct Ghost {
    hero: Mover,
    points: Vec<Waypoint>,
    reach: f32,
    /// The frames by which a point may be passed too early or too late.
    slack: u64,
}

struct Waypoint {
    /// In the baseline.
    frame: u64,
    place: Point,
    /// The hero's flags that have changed for good by then, as when it has picked a key up.
    gains: Vec<(Field, Value)>,
}

/// How far a run has followed the ghost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Trail {
    pub(super) passed: usize,
    /// How near it was to the next point, and on which frame. `None` if it has ended before that was due.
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
        let way = hero.way(baseline);
        let steps = way.windows(2).map(|pair| distance(pair[0].1, pair[1].1));
        let mut steps = Vec::from_iter(steps.filter(|step| *step > 0.0));
        steps.sort_by(f32::total_cmp);
        let reach = REACH * steps.get(steps.len() * 2 / 3)?;
        let gains = hero.gains(baseline);
        let point = |(frame, place): (u64, Point)| {
            let by_then = gains.iter().filter(|(since, ..)| *since <= frame);
            Waypoint {
                frame,
                place,
                gains: by_then.map(|(_, field, value)| (field.clone(), value.clone())).collect(),
            }
        };
        Some(Self {
            points: way.into_iter().map(point).collect(),
            hero,
            reach,
            slack: u64::from(fps / 10).max(2),
        })
    }

    /// How much longer the hero now takes for its first move, by a run of the same input.
    pub(super) fn pace(&self, run: &History) -> Option<f64> {
        let pair = self.points.windows(2).find(|pair| distance(pair[0].place, pair[1].place) > self.reach)?;
        let place = |point: &Waypoint| self.hero.place(run, point.frame);
        let now = distance(place(&pair[0])?, place(&pair[1])?);
        Some(f64::from(distance(pair[0].place, pair[1].place) / now))
            .filter(|pace| (0.5..=2.0).contains(pace))
    }

    /// `due` gives the frame of the run that lies between the same events as a frame of the baseline. A point counts
    /// only then, or a jump that was meant for one pit could be used up on another.
    pub(super) fn trail(&self, run: &History, due: impl Fn(u64) -> u64) -> Trail {
        let (way, mut trail) = (self.hero.way(run), Trail::default());
        let last_frame = run.frames.last().copied().unwrap_or(0);
        for (index, point) in self.points.iter().enumerate() {
            let due = due(point.frame);
            if due > last_frame || index > trail.passed + MOST_SKIPPED {
                break;
            }
            let from = way.partition_point(|(frame, _)| frame + self.slack < due);
            let in_time = way[from..].iter().take_while(|(frame, _)| *frame <= due + self.slack);
            let nearest = in_time.map(|(_, place)| distance(*place, point.place)).fold(f32::MAX, f32::min);
            let lacks = |(field, value): &&(Field, Value)| {
                self.hero.value(run, field, due + self.slack).is_some_and(|later| later != value)
            };
            let off = nearest + point.gains.iter().filter(lacks).count() as f32 * 2.0 * self.reach;
            if off <= self.reach {
                trail = Trail { passed: index + 1, nearest: None };
            } else {
                trail.nearest.get_or_insert((off.min(LOST * self.reach), due));
            }
        }
        trail
    }
}
