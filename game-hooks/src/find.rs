//! Finding the objects that a locator names, and naming objects in messages.

mod lookalike;
mod near;
mod wording;

use retake_format::model::{Locator, TagPart, TagPattern};
use retake_protocol::{Problem, TypeRole};

pub(crate) use self::lookalike::{has_words_like, lookalike};
pub(crate) use self::near::near_misses;
use self::wording::Wording;
use crate::catalog::{TypeKey, short_name};
use crate::maps::{HashMap, HashSet};
use crate::stage::{BlindSpot, ObjectId, Stage};

/// How many objects a message lists.
const LISTED: usize = 8;

/// Whether what is hidden counts for a text or a role.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HiddenText {
    Skip,
    Find,
}

/// Every match, in hierarchy order.
pub(crate) fn all(
    stage: &dyn Stage,
    locator: &Locator,
    hidden: HiddenText,
) -> Result<Vec<ObjectId>, Problem> {
    let mut objects = unordered(stage, locator, hidden)?;
    sort(stage, &mut objects);
    Ok(match locator.index {
        Some(index) => objects.get(index as usize).copied().into_iter().collect(),
        None => objects,
    })
}

/// How many match, which needs no sorting.
pub(crate) fn count(stage: &dyn Stage, locator: &Locator, hidden: HiddenText) -> Result<usize, Problem> {
    let count = unordered(stage, locator, hidden)?.len();
    Ok(locator.index.map_or(count, |index| usize::from((index as usize) < count)))
}

/// For what rests on there being no further match. It fails if one might lie where locators do not reach.
pub(crate) fn require_full_view(stage: &dyn Stage, locator: &Locator) -> Result<(), Problem> {
    match blind_spot(stage, locator) {
        Some(BlindSpot { reason, remedy, .. }) => Err(Problem::Unplayable {
            reason: format!("{reason}, so it cannot tell how many match"),
            remedy: Some(remedy),
        }),
        None => Ok(()),
    }
}

/// The part of the screen in which the locator might have a match that it cannot find.
pub(crate) fn blind_spot(stage: &dyn Stage, locator: &Locator) -> Option<BlindSpot> {
    if locator.tag.is_some() {
        return None;
    }
    stage.blind_spot().filter(|BlindSpot { component, .. }| {
        locator.with.iter().all(|name| name == component || *name == short_name(component))
    })
}

/// The only match.
pub(crate) fn one(stage: &dyn Stage, locator: &Locator, hidden: HiddenText) -> Result<ObjectId, Problem> {
    match all(stage, locator, hidden)?.as_slice() {
        [] => Err(not_found(locator)),
        [only] => Ok(*only),
        several => Err(Problem::Several {
            wanted: locator.to_string(),
            count: several.len() as u64,
            objects: several.iter().take(LISTED).map(|&object| path(stage, object)).collect(),
        }),
    }
}

/// Its near misses are left for [`near_misses`], since an event that waits asks on every frame.
pub(crate) fn not_found(locator: &Locator) -> Problem {
    Problem::NotFound { wanted: locator.to_string(), near: Vec::new(), existed: false }
}

/// Every match, whatever the `index`.
pub(crate) fn unordered(
    stage: &dyn Stage,
    locator: &Locator,
    hidden: HiddenText,
) -> Result<Vec<ObjectId>, Problem> {
    let resolve = |name: &String| stage.catalog().resolve_all(TypeRole::Component, name);
    let with: Vec<Vec<TypeKey>> = locator.with.iter().map(resolve).collect::<Result<_, _>>()?;
    let tag = locator.tag.as_ref().and_then(|pattern| pattern.0.split_last());
    let mut objects = match (tag, with.first()) {
        (Some((last, _)), _) => stage.tagged(last),
        (None, Some(keys)) => having_any(stage, keys),
        (None, None) if locator.role.is_some() => [stage.objects(), stage.widgets()].concat(),
        (None, None) => stage.text_objects(),
    };
    let descend = tag.is_some() || !with.is_empty() || locator.role.is_some();
    let wording = Wording::of(locator)?;
    let has_text = |object: ObjectId, wording: &Wording<'_>| {
        let is_labelled = || stage.label(object).is_some_and(|label| wording.fits(&label));
        shows(stage, object, wording, hidden, descend) || locator.role.is_some() && is_labelled()
    };
    objects.retain(|&object| {
        with.iter().all(|keys| keys.iter().any(|&key| stage.has(Some(object), key)))
            && tag.is_none_or(|(_, above)| descends_from(stage, object, above))
            && locator.role.as_ref().is_none_or(|role| {
                stage.role(object).as_ref() == Some(role)
                    && (hidden == HiddenText::Find || stage.hidden_by(object).is_none())
            })
            && wording.as_ref().is_none_or(|wording| has_text(object, wording))
    });
    Ok(objects)
}

fn having_any(stage: &dyn Stage, keys: &[TypeKey]) -> Vec<ObjectId> {
    let mut objects = Vec::new();
    for (place, &key) in keys.iter().enumerate() {
        let is_new =
            |object: &ObjectId| !keys[..place].iter().any(|&earlier| stage.has(Some(*object), earlier));
        objects.extend(stage.having(key).into_iter().filter(is_new));
    }
    objects
}

pub(crate) fn has_tag(stage: &dyn Stage, object: ObjectId, TagPattern(parts): &TagPattern) -> bool {
    parts.split_last().is_some_and(|(last, above)| {
        stage.tag(object).is_some_and(|tag| last.matches(tag)) && descends_from(stage, object, above)
    })
}

fn descends_from(stage: &dyn Stage, object: ObjectId, parts: &[TagPart]) -> bool {
    let mut above = ancestors(stage, object);
    parts
        .iter()
        .rev()
        .all(|part| above.any(|ancestor| stage.tag(ancestor).is_some_and(|tag| part.matches(tag))))
}

fn shows(
    stage: &dyn Stage,
    object: ObjectId,
    wording: &Wording<'_>,
    hidden: HiddenText,
    descend: bool,
) -> bool {
    let itself = stage.text(object).is_some_and(|shown| wording.fits(&shown))
        && (hidden == HiddenText::Find || stage.hidden_by(object).is_none());
    itself
        || descend
            && stage.children(object).into_iter().any(|child| shows(stage, child, wording, hidden, true))
}

/// From the parent up.
pub(crate) fn ancestors(stage: &dyn Stage, object: ObjectId) -> impl Iterator<Item = ObjectId> {
    std::iter::successors(stage.parent(object), |&child| stage.parent(child))
}

/// Puts objects in hierarchy order: the oldest tree first, and each parent before its children.
pub(crate) fn sort(stage: &dyn Stage, objects: &mut [ObjectId]) {
    Ranks::default().sort(stage, objects);
}

/// The places of objects among their siblings, kept from one sorting to the next.
#[derive(Default)]
pub(crate) struct Ranks(HashMap<ObjectId, u64>);

impl Ranks {
    /// As [`sort`].
    pub(crate) fn sort(&mut self, stage: &dyn Stage, objects: &mut [ObjectId]) {
        if objects.len() < 2 {
            return;
        }
        // The tree of just these objects and their ancestors, so that each is looked at once however deep it lies.
        let (mut met, mut below) =
            (HashSet::default(), HashMap::<Option<ObjectId>, Vec<(u64, ObjectId)>>::default());
        for &object in objects.iter() {
            let mut next = Some(object);
            while let Some(link) = next.filter(|link| met.insert(*link)) {
                next = stage.parent(link);
                below.entry(next).or_default().push((self.rank(stage, link, next), link));
            }
        }
        let (mut order, mut pending) = (HashMap::default(), vec![None]);
        while let Some(parent) = pending.pop() {
            order.insert(parent, order.len());
            let mut children = below.remove(&parent).unwrap_or_default();
            children.sort_by_key(|(rank, _)| *rank);
            pending.extend(children.into_iter().rev().map(|(_, child)| Some(child)));
        }
        objects.sort_by_cached_key(|&object| order.get(&Some(object)).copied());
    }

    fn rank(&mut self, stage: &dyn Stage, object: ObjectId, parent: Option<ObjectId>) -> u64 {
        let Some(parent) = parent else { return stage.birth(object) };
        // Siblings are numbered all at once, or a parent of many would make this quadratic.
        if !self.0.contains_key(&object) {
            self.0.extend(stage.children(parent).into_iter().zip(0..));
        }
        self.0.get(&object).copied().unwrap_or(u64::MAX)
    }
}

/// The tags of an object's ancestors, and then its own [`label`].
pub(crate) fn path(stage: &dyn Stage, object: ObjectId) -> String {
    let tags = ancestors(stage, object).filter_map(|ancestor| stage.tag(ancestor));
    let mut parts: Vec<String> = tags.map(|tag| TagPart::literal(tag).to_string()).collect();
    parts.reverse();
    parts.push(label(stage, object));
    parts.join("/")
}

/// The engine's components that say what an untagged object is, the best first. Stored snapshots depend on it.
pub(crate) const TELLING: [&str; 11] = [
    "Button",
    "Text",
    "Text2d",
    "TextSpan",
    "ImageNode",
    "Sprite",
    "Camera",
    "Mesh2d",
    "Mesh3d",
    "Window",
    "Node",
];

/// An object's tag, or else its most telling component in brackets.
pub(crate) fn label(stage: &dyn Stage, object: ObjectId) -> String {
    if let Some(tag) = stage.tag(object) {
        return TagPart::literal(tag).to_string();
    }
    let types = stage.components(object).into_iter().map(|key| &stage.catalog()[key]);
    let best = types
        .filter_map(|entry| {
            let rank =
                if entry.own { 0 } else { 1 + TELLING.iter().position(|name| *name == entry.short)? };
            Some((rank, entry.short.as_str()))
        })
        .min();
    format!("[{}]", best.map_or("object", |(_, name)| name))
}
