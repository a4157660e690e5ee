//! The checks of a marked frame: the texts and a few values that have changed since the last mark, and the place of what
//! the input moves.

mod holders;
mod texts;

use std::collections::BTreeMap;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::baseline::Owner;
use retake_format::input::Input;
use retake_format::model::{Check, Condition, Subject};
use retake_protocol::TypeRole;

use self::holders::{Holder, Source};
use self::texts::Texts;
use super::steering::Steering;
use crate::catalog::{Dependencies, TypeKey};
use crate::player::rounded;
use crate::stage::{ObjectId, Stage};
use crate::value::compare::{self, Patterns};
use crate::value::leaf::{Leaf, Number};
use crate::value::path::Property;
use crate::value::show::{Line, Writer};
use crate::value::{innermost, parts};

/// Which facts are written, in this order, while a mark has fewer than so many checks. Measures change with
/// every tweak of a game, and a plugin's values say little about it.
const ROUNDS: [(Owner, Sort, usize); 5] = [
    (Owner::Game, Sort::Discrete, 12),
    (Owner::Game, Sort::Size, 4),
    (Owner::Game, Sort::Measure, 4),
    (Owner::Plugin, Sort::Discrete, 2),
    (Owner::Plugin, Sort::Measure, 1),
];
const MOST_OF_ONE_HOLDER: usize = 3;
const MOST_PLACES: usize = 2;
const PLACE_DECIMALS: u8 = 2;
const PLACE_TOLERANCE: f64 = 0.01;
/// That a check has any says that it is of a measure, which `repair` refreshes and does not aim at.
const FLOAT_TOLERANCE: f64 = 0.0001;
/// A tile map is no fact to check.
const MOST_FIELDS: usize = 200;
const LONGEST_VALUE: usize = 60;

/// What a holder was seen to have.
#[derive(Default)]
struct Seen {
    /// By type and property.
    facts: BTreeMap<(String, String), Fact>,
    /// An object that the input might move, and its place.
    place: Option<(ObjectId, String)>,
}

#[derive(Clone, Debug, PartialEq)]
struct Fact {
    value: String,
    owner: Owner,
    sort: Sort,
}

impl Fact {
    fn tolerance(&self) -> f64 {
        let is_numbers = self.value.split(", ").all(|number| number.parse::<f64>().is_ok_and(f64::is_finite));
        if self.sort == Sort::Measure && is_numbers { FLOAT_TOLERANCE } else { 0.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sort {
    /// A whole number, a flag, a text or a choice.
    Discrete,
    /// A float or a vector.
    Measure,
    /// That of a crowd.
    Size,
}

pub(super) struct Marks {
    /// At the last mark. Of a later holder, when it was first seen.
    seen: BTreeMap<Holder, Seen>,
    dependencies: Dependencies,
    steering: Steering,
    texts: Texts,
}

impl Marks {
    pub(super) fn new(stage: &dyn Stage, dependencies: Dependencies) -> Self {
        let mut marks = Self {
            seen: BTreeMap::new(),
            dependencies,
            steering: Steering::default(),
            texts: Texts::of(stage),
        };
        marks.seen = marks.gather(stage, |_, _| true);
        marks
    }

    /// Call it on every frame, with the input that the next Update gets.
    pub(super) fn frame(&mut self, stage: &dyn Stage, inputs: &[Input]) {
        self.steering.frame(stage, inputs);
    }

    /// Without this, a new object's constants could not be told from what has happened to it.
    pub(super) fn notice_newcomers(&mut self, stage: &dyn Stage) {
        let newcomers = self.gather(stage, |marks, holder| {
            !marks.seen.contains_key(holder) && !matches!(holder, Holder::Crowd(_))
        });
        self.seen.extend(newcomers);
        self.texts.notice_newcomers(stage);
    }

    /// Checks that hold now. The next mark compares with this frame.
    pub(super) fn mark(&mut self, stage: &dyn Stage) -> Vec<Check> {
        let now = self.gather(stage, |_, _| true);
        let before = std::mem::replace(&mut self.seen, now);
        let mut checks = self.texts.mark(stage, &self.dependencies);
        for (owner, sort, room) in ROUNDS {
            if (owner, sort) == (Owner::Game, Sort::Size) {
                checks.extend(self.places(&before));
            }
            let mut changes: Vec<(usize, &Holder, Check)> = Vec::new();
            for (holder, Seen { facts, .. }) in &self.seen {
                let has_changed = |(key, fact): &(&(String, String), &Fact)| match before.get(holder) {
                    Some(old) => old.facts.get(key) != Some(fact),
                    None => matches!(holder, Holder::State(_) | Holder::Crowd(_)),
                };
                let changed = facts
                    .iter()
                    .filter(|(_, fact)| (fact.owner, fact.sort) == (owner, sort))
                    .filter(has_changed);
                let written = changed
                    .take(MOST_OF_ONE_HOLDER)
                    .map(|(key, fact)| check(holder, key, &fact.value, fact.tolerance()));
                changes.extend(written.enumerate().map(|(rank, check)| (rank, holder, check)));
            }
            // Every holder gets its first check before any gets a second.
            changes.sort_by_key(|(rank, ..)| *rank);
            changes.truncate(room.saturating_sub(checks.len()));
            changes.sort_by_key(|(_, holder, _)| *holder);
            checks.extend(changes.into_iter().map(|(.., check)| check));
        }
        checks
    }

    /// The places of the steered objects that have moved.
    fn places(&self, before: &BTreeMap<Holder, Seen>) -> Vec<Check> {
        let placed = self.seen.iter().filter_map(|(holder, seen)| {
            seen.place.as_ref().map(|(object, place)| (*object, (holder, place)))
        });
        let has_moved = |(holder, place): &(&Holder, &String)| {
            before.get(holder).and_then(|old| old.place.as_ref()).is_none_or(|(_, old)| old != *place)
        };
        let translation = ("Transform".to_owned(), "translation".to_owned());
        let written = self.steering.steered(placed).into_iter().take(MOST_PLACES).filter(has_moved);
        written.map(|(holder, at)| check(holder, &translation, at, PLACE_TOLERANCE)).collect()
    }

    /// Looks at the wanted holders, and has all objects that could be steered followed.
    fn gather(
        &mut self,
        stage: &dyn Stage,
        wanted: impl Fn(&Self, &Holder) -> bool,
    ) -> BTreeMap<Holder, Seen> {
        let holders = holders::all(stage, &self.dependencies);
        self.steering.follow(holders.values().filter_map(|source| match *source {
            Source::Object(object) => steerable_place(stage, object).map(|_| object),
            Source::Global(_) | Source::Count(_) => None,
        }));
        let wanted = holders.into_iter().filter(|(holder, _)| wanted(self, holder));
        wanted.map(|(holder, source)| (holder, self.look_at(stage, source))).collect()
    }

    fn look_at(&self, stage: &dyn Stage, source: Source) -> Seen {
        let mut seen = Seen::default();
        match source {
            Source::Global(key) => {
                self.add_facts(stage, None, key, &mut seen);
                // A state is checked only as a whole.
                let is_resource = stage.catalog()[key].role == TypeRole::Resource;
                seen.facts.retain(|(_, property), _| is_resource || property.is_empty());
            }
            Source::Object(object) => {
                for key in stage.components(object) {
                    self.add_facts(stage, Some(object), key, &mut seen);
                }
                let show =
                    |at: [f32; 3]| at.map(|axis| Number::F32(axis).show(Some(PLACE_DECIMALS))).join(", ");
                seen.place = steerable_place(stage, object).map(|at| (object, show(at)));
            }
            Source::Count(count) => {
                let fact = Fact { value: count.to_string(), owner: Owner::Game, sort: Sort::Size };
                seen.facts.insert(Default::default(), fact);
            }
        }
        seen
    }

    fn add_facts(&self, stage: &dyn Stage, holder: Option<ObjectId>, key: TypeKey, seen: &mut Seen) {
        let (entry, writer) = (&stage.catalog()[key], Writer::exact(stage));
        let Some(whole) = stage.value(holder, key).filter(|_| entry.own && entry.essential) else { return };
        let lines = writer.flatten(whole);
        // The flags of Bevy's timers tell of the last tick, and nothing of the game.
        let timers: Vec<&str> =
            lines.iter().filter_map(|line| line.path.strip_suffix("stopwatch.elapsed")).collect();
        let is_of_timer = |line: &Line<'_>| timers.iter().any(|timer| line.path.starts_with(timer));
        for line in lines.iter().take(MOST_FIELDS).filter(|line| !is_of_timer(line)) {
            let value = writer.bare(line.value);
            if value.len() <= LONGEST_VALUE
                && !value.contains('\0')
                && holds(stage, whole, &line.path, &value)
            {
                let sort = if is_measure(line.value) { Sort::Measure } else { Sort::Discrete };
                let fact = Fact { value, owner: self.dependencies.owner(entry), sort };
                seen.facts.insert((stage.catalog().name(key).to_owned(), line.path.clone()), fact);
            }
        }
    }
}

/// A camera answers the input too, but only because it follows what is steered.
fn steerable_place(stage: &dyn Stage, object: ObjectId) -> Option<[f32; 3]> {
    let is_camera = |&key: &TypeKey| !stage.catalog()[key].own && stage.catalog()[key].short == "Camera";
    let place = stage.place(object).filter(|at| at.iter().all(|axis| axis.is_finite()))?;
    (!stage.components(object).iter().any(is_camera)).then_some(place)
}

fn check(holder: &Holder, (type_name, property): &(String, String), value: &str, tolerance: f64) -> Check {
    let property = Some(property.clone()).filter(|property| !property.is_empty());
    let equals = Condition::Equals(rounded(value, tolerance));
    let (subject, condition) = match holder {
        Holder::State(name) => (Subject::State(name.clone()), equals),
        Holder::Resource(name) => (Subject::Resource { name: name.clone(), property }, equals),
        Holder::Object(name) => (
            Subject::Component { locator: name.locator(), component: Some(type_name.clone()), property },
            equals,
        ),
        Holder::Crowd(name) => {
            (Subject::Object(name.locator()), Condition::Count(value.parse().unwrap_or(0)))
        }
    };
    Check { tolerance, is_recorded: true, ..Check::new(subject, condition) }
}

/// Tries it as the player will, since not all that can be shown can be checked.
fn holds(stage: &dyn Stage, whole: &dyn PartialReflect, path: &str, value: &str) -> bool {
    let equals = Condition::Equals(value.to_owned());
    let meets = |found| compare::meets(stage, found, &equals, 0.0, &mut Patterns::default()).ok();
    Property::parse(Some(path)).ok().and_then(|property| meets(property.follow(stage, whole).ok()?))
        == Some(true)
}

fn is_measure(value: &dyn PartialReflect) -> bool {
    let value = innermost(value);
    match (Leaf::of(value), value.reflect_ref()) {
        (Some(leaf), _) => matches!(leaf, Leaf::Number(Number::F32(_) | Number::F64(_))),
        (None, ReflectRef::Opaque(_)) => true,
        (None, _) => parts(value).into_iter().any(is_measure),
    }
}
