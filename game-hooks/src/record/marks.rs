//! The checks of a marked frame: a few of the game's own values that have changed since the last mark.

use std::collections::BTreeMap;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::model::{Check, Condition, Locator, Subject, TagPart, TagPattern};
use retake_format::protocol::TypeRole;

use crate::find;
use crate::stage::{ObjectId, Part, Stage};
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
/// More objects with one tag are a crowd, whatever their ancestors are.
const MOST_NAMESAKES: usize = 8;
const LONGEST_VALUE: usize = 60;

/// What has values. The order is that of their checks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Holder {
    State(String),
    Resource(String),
    /// The only object with this path of tags.
    Object(Vec<String>),
    /// All the objects with this tag, of which only the number counts.
    Crowd(String),
}

/// A holder's values by type and property.
type Facts = BTreeMap<(String, String), Fact>;

#[derive(Clone, Debug, PartialEq)]
struct Fact {
    value: String,
    /// A float, a vector or the size of a crowd, and not a whole number, a flag, a text or a choice.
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
    let tagged = |path: &[String]| Locator {
        tag: Some(TagPattern(path.iter().map(|tag| TagPart::literal(tag)).collect())),
        ..Locator::default()
    };
    let property = Some(property.clone()).filter(|property| !property.is_empty());
    let equals = Condition::Equals(value.to_owned());
    let (subject, condition) = match holder {
        Holder::State(name) => (Subject::State(name.clone()), equals),
        Holder::Resource(name) => (Subject::Resource { name: name.clone(), property }, equals),
        Holder::Object(path) => (
            Subject::Component { locator: tagged(path), component: Some(type_name.clone()), property },
            equals,
        ),
        Holder::Crowd(tag) => {
            (Subject::Object(tagged(std::slice::from_ref(tag))), Condition::Count(value.parse().unwrap_or(0)))
        }
    };
    Check::new(subject, condition)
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
    let mut namesakes: BTreeMap<&str, Vec<ObjectId>> = BTreeMap::new();
    for object in stage.objects() {
        usable_tag(stage, object).into_iter().for_each(|tag| namesakes.entry(tag).or_default().push(object));
    }
    for (tag, objects) in namesakes {
        for &object in &objects {
            let own = stage.components(object).into_iter().filter(|key| is_own(*key));
            let own: Vec<Part<'_>> =
                own.filter_map(|key| Some((key, stage.value(Some(object), key)?))).collect();
            if own.is_empty() {
                continue;
            }
            let holder = unique_path(stage, object, tag, &objects)
                .map_or(Holder::Crowd(tag.to_owned()), Holder::Object);
            if wanted(&holder) {
                all.entry(holder).or_insert_with_key(|holder| match holder {
                    Holder::Crowd(_) => {
                        [(Default::default(), Fact { value: objects.len().to_string(), is_measure: true })]
                            .into()
                    }
                    _ => facts(stage, &own),
                });
            }
        }
    }
    all
}

fn usable_tag(stage: &dyn Stage, object: ObjectId) -> Option<&str> {
    stage.tag(object).filter(|tag| !tag.is_empty() && !tag.contains('\0'))
}

/// The tag alone, or after that of an ancestor which none of the object's namesakes has.
fn unique_path(
    stage: &dyn Stage,
    object: ObjectId,
    tag: &str,
    namesakes: &[ObjectId],
) -> Option<Vec<String>> {
    let above = |object| find::ancestors(stage, object).filter_map(|ancestor| usable_tag(stage, ancestor));
    let is_shared =
        |outer: &str| namesakes.iter().any(|&other| other != object && above(other).any(|tag| tag == outer));
    match namesakes.len() {
        1 => Some(vec![tag.to_owned()]),
        few if few <= MOST_NAMESAKES => {
            above(object).find(|outer| !is_shared(outer)).map(|outer| vec![outer.to_owned(), tag.to_owned()])
        }
        _ => None,
    }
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
