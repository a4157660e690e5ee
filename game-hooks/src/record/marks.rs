//! The checks of a marked frame: a few of the game's own values that have changed since the last mark.

use std::collections::BTreeMap;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::model::{Check, Condition, Hold, Locator, Subject, TagPart, TagPattern};
use retake_format::protocol::TypeRole;

use crate::stage::{Part, Stage};
use crate::value::compare::{self, Patterns};
use crate::value::leaf::{Leaf, Number};
use crate::value::path::Property;
use crate::value::show::{Line, Writer};
use crate::value::{innermost, parts};

const MOST_CHECKS: usize = 12;
const MOST_OF_ONE_HOLDER: usize = 3;
/// Measures change with every tweak of a game, so they are written only while a mark has fewer checks.
const FILLED_WITH_MEASURES: usize = 4;
/// A tile map is no fact to check.
const MOST_FIELDS: usize = 200;
const LONGEST_VALUE: usize = 60;

/// What has values. The order is that of their checks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    State(String),
    Resource(String),
    /// The only object with this tag.
    Object(String),
    /// All the objects with this tag, of which only the number counts.
    Crowd(String),
}

/// A holder's values by type and property.
type Facts = BTreeMap<(String, String), Fact>;

#[derive(Clone, Debug, PartialEq)]
struct Fact {
    value: String,
    /// A float or a vector, and not a count, a flag, a text or a choice.
    is_measure: bool,
}

/// The values at the last mark. Those of a later holder are from when it was first seen.
pub(super) struct Marks(BTreeMap<Holder, Facts>);

impl Marks {
    pub(super) fn new(stage: &dyn Stage) -> Self {
        Self(gather(stage, |_| true))
    }

    /// Without this, a new object's constants could not be told from what has happened to it.
    pub(super) fn notice_newcomers(&mut self, stage: &dyn Stage) {
        let newcomers =
            gather(stage, |holder| !self.0.contains_key(holder) && !matches!(holder, Holder::Crowd(_)));
        self.0.extend(newcomers);
    }

    /// Checks that hold now. The next mark compares with this frame.
    pub(super) fn mark(&mut self, stage: &dyn Stage) -> Vec<Check> {
        let before = std::mem::replace(&mut self.0, gather(stage, |_| true));
        let mut checks = Vec::new();
        for (measures, room) in [(false, MOST_CHECKS), (true, FILLED_WITH_MEASURES)] {
            let mut changes: Vec<(usize, &Holder, Check)> = Vec::new();
            for (holder, facts) in &self.0 {
                let has_changed = |(key, fact): &(&(String, String), &Fact)| match before.get(holder) {
                    Some(old) => old.get(key) != Some(fact),
                    None => matches!(holder, Holder::State(_) | Holder::Crowd(_)),
                };
                let changed =
                    facts.iter().filter(|(_, fact)| fact.is_measure == measures).filter(has_changed);
                let written =
                    changed.take(MOST_OF_ONE_HOLDER).map(|(key, fact)| check(holder, key, &fact.value));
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
}

fn check(holder: &Holder, (type_name, property): &(String, String), value: &str) -> Check {
    let tagged = |tag| Locator { tag: Some(TagPattern(vec![TagPart::literal(tag)])), ..Locator::default() };
    let property = Some(property.clone()).filter(|property| !property.is_empty());
    let equals = Condition::Equals(value.to_owned());
    let (subject, condition) = match holder {
        Holder::State(name) => (Subject::State(name.clone()), equals),
        Holder::Resource(name) => (Subject::Resource { name: name.clone(), property }, equals),
        Holder::Object(tag) => (
            Subject::Component { locator: tagged(tag), component: Some(type_name.clone()), property },
            equals,
        ),
        Holder::Crowd(tag) => (Subject::Object(tagged(tag)), Condition::Count(value.parse().unwrap_or(0))),
    };
    Check {
        subject,
        conditions: vec![condition],
        tolerance: 0.0,
        within: 0,
        hold: Hold::Frames(0),
        each: false,
        minus: None,
        message: None,
    }
}

fn gather(stage: &dyn Stage, wanted: impl Fn(&Holder) -> bool) -> BTreeMap<Holder, Facts> {
    let catalog = stage.catalog();
    let is_own = |key| catalog[key].own && catalog[key].gameplay;
    let mut all = BTreeMap::new();
    for role in [TypeRole::State, TypeRole::Resource] {
        for (key, _) in catalog.in_role(role).filter(|(key, _)| is_own(*key)) {
            let name = catalog.name(key).to_owned();
            let holder = if role == TypeRole::State { Holder::State(name) } else { Holder::Resource(name) };
            let Some(value) = stage.value(None, key).filter(|_| wanted(&holder)) else { continue };
            let mut facts = facts(stage, &[(key, value)]);
            // A state is checked only as a whole.
            facts.retain(|(_, property), _| role == TypeRole::Resource || property.is_empty());
            all.insert(holder, facts);
        }
    }
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let tags = stage.objects().into_iter().filter_map(|object| stage.tag(object));
    tags.filter(|tag| !tag.is_empty() && !tag.contains('\0'))
        .for_each(|tag| *counts.entry(tag).or_default() += 1);
    stage.visit_gameplay(&mut |tag, parts| {
        let Some((tag, &count)) = tag.and_then(|tag| counts.get_key_value(tag)) else { return };
        let own: Vec<Part<'_>> = parts.iter().copied().filter(|(key, _)| is_own(*key)).collect();
        let holder =
            if count == 1 { Holder::Object((*tag).to_owned()) } else { Holder::Crowd((*tag).to_owned()) };
        if !own.is_empty() && wanted(&holder) {
            let number =
                || Facts::from([(Default::default(), Fact { value: count.to_string(), is_measure: false })]);
            all.entry(holder).or_insert_with(|| if count == 1 { facts(stage, &own) } else { number() });
        }
    });
    all
}

fn facts(stage: &dyn Stage, values: &[Part<'_>]) -> Facts {
    let writer = Writer::exact(stage);
    let mut facts = Facts::new();
    for &(key, whole) in values {
        let lines = writer.flatten(whole);
        // The flags of Bevy's timers tell of the last tick, and nothing of the game.
        let timers: Vec<&str> =
            lines.iter().filter_map(|line| line.path.strip_suffix("stopwatch.elapsed")).collect();
        let is_of_timer = |line: &Line<'_>| timers.iter().any(|timer| line.path.starts_with(timer));
        for line in lines.iter().take(MOST_FIELDS).filter(|line| !is_of_timer(line)) {
            let value = writer.bare(line.value);
            if value.len() <= LONGEST_VALUE && !value.contains('\0') && holds(whole, &line.path, &value) {
                let fact = Fact { value, is_measure: is_measure(line.value) };
                facts.insert((stage.catalog().name(key).to_owned(), line.path.clone()), fact);
            }
        }
    }
    facts
}

/// Tries it as the player will, since not all that can be shown can be checked.
fn holds(whole: &dyn PartialReflect, path: &str, value: &str) -> bool {
    let equals = Condition::Equals(value.to_owned());
    let meets = |found| compare::meets(found, &equals, 0.0, &mut Patterns::default()).ok();
    Property::parse(Some(path)).ok().and_then(|property| meets(property.follow(whole).ok()?)) == Some(true)
}

fn is_measure(value: &dyn PartialReflect) -> bool {
    let value = innermost(value);
    match (Leaf::of(value), value.reflect_ref()) {
        (Some(leaf), _) => matches!(leaf, Leaf::Number(Number::F32(_) | Number::F64(_))),
        (None, ReflectRef::Opaque(_)) => true,
        (None, _) => parts(value).into_iter().any(is_measure),
    }
}
