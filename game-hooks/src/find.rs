//! Finding the objects that a locator names, and naming objects in messages.

use std::collections::HashMap;

use retake_format::model::{Locator, TagPart};
use retake_format::protocol::{Problem, TypeRole};
use retake_format::suggest::nearest;

use crate::catalog::TypeKey;
use crate::stage::{ObjectId, Stage};

/// How many objects a message lists.
const LISTED: usize = 8;

/// Whether text that is hidden counts.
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
    let resolve = |name: &String| stage.catalog().resolve(TypeRole::Component, name);
    let with: Vec<TypeKey> = locator.with.iter().map(resolve).collect::<Result<_, _>>()?;
    let tag = locator.tag.as_ref().and_then(|pattern| pattern.0.split_last());
    let mut objects = match (tag, with.first()) {
        (Some((last, _)), _) => stage.tagged(last),
        (None, Some(&key)) => stage.having(key),
        (None, None) => stage.text_objects(),
    };
    let descend = tag.is_some() || !with.is_empty();
    objects.retain(|&object| {
        with.iter().all(|&key| stage.has(Some(object), key))
            && tag.is_none_or(|(_, above)| descends_from(stage, object, above))
            && locator.text.as_ref().is_none_or(|text| shows(stage, object, text, hidden, descend))
    });
    Ok(objects)
}

fn descends_from(stage: &dyn Stage, object: ObjectId, parts: &[TagPart]) -> bool {
    let mut above = ancestors(stage, object);
    parts
        .iter()
        .rev()
        .all(|part| above.any(|ancestor| stage.tag(ancestor).is_some_and(|tag| part.matches(tag))))
}

fn shows(stage: &dyn Stage, object: ObjectId, text: &str, hidden: HiddenText, descend: bool) -> bool {
    let itself = stage.text(object).is_some_and(|shown| Locator::normalise_text(&shown) == text)
        && (hidden == HiddenText::Find || stage.hidden_by(object).is_none());
    itself
        || descend && stage.children(object).into_iter().any(|child| shows(stage, child, text, hidden, true))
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
        let mut rank = |object: ObjectId| {
            let Some(parent) = stage.parent(object) else { return stage.birth(object) };
            // Siblings are numbered all at once, or a parent of many would make this quadratic.
            if !self.0.contains_key(&object) {
                self.0.extend(stage.children(parent).into_iter().zip(0..));
            }
            self.0.get(&object).copied().unwrap_or(u64::MAX)
        };
        objects.sort_by_cached_key(|&object| {
            let mut key: Vec<u64> =
                std::iter::once(object).chain(ancestors(stage, object)).map(&mut rank).collect();
            key.reverse();
            key
        });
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

/// What the author of a locator that finds nothing may have meant, as attributes.
pub(crate) fn near_misses(stage: &dyn Stage, locator: &Locator) -> Vec<String> {
    if let Some(index) = locator.index {
        let unindexed = Locator { index: None, ..locator.clone() };
        let count = count(stage, &unindexed, HiddenText::Skip).unwrap_or(0);
        if (1..=index as usize).contains(&count) {
            return vec![format!("index=\"{}\"", count - 1)];
        }
    }
    let mut near = Vec::new();
    if let Some(pattern) = &locator.tag {
        near.extend(near_tags(stage, &pattern.0).into_iter().map(|tag| format!("tag=\"{tag}\"")));
    }
    if let Some(text) = &locator.text {
        // Beside a tag or a component, whatever those objects do show is the best clue.
        let rest = Locator { text: None, index: None, ..locator.clone() };
        let scoped = rest != Locator::default();
        let owners =
            if scoped { all(stage, &rest, HiddenText::Skip).unwrap_or_default() } else { Vec::new() };
        let mut shown = stage.text_objects();
        shown.retain(|&object| {
            let owned =
                || std::iter::once(object).chain(ancestors(stage, object)).any(|up| owners.contains(&up));
            stage.hidden_by(object).is_none() && (!scoped || owned())
        });
        sort(stage, &mut shown);
        let texts: Vec<String> =
            shown.iter().filter_map(|&object| Some(Locator::normalise_text(&stage.text(object)?))).collect();
        let mut alike = nearest(text, texts.iter().map(String::as_str), 3);
        if alike.is_empty() && scoped {
            alike = texts.into_iter().take(3).collect();
        }
        near.extend(alike.into_iter().map(|text| format!("text=\"{text}\"")));
    }
    near
}

fn near_tags(stage: &dyn Stage, parts: &[TagPart]) -> Vec<String> {
    let objects = stage.objects();
    let tags = || objects.iter().filter_map(|&object| stage.tag(object));
    let written: Vec<String> = parts.iter().map(TagPart::to_string).collect();
    match parts.iter().position(|part| !tags().any(|tag| part.matches(tag))) {
        Some(wrong) => {
            let mend = |tag: String| {
                let mut mended = written.clone();
                mended[wrong] = TagPart::literal(&tag).to_string();
                mended.join("/")
            };
            nearest(&written[wrong].replace('*', ""), tags(), 3).into_iter().map(mend).collect()
        }
        // Every tag exists, so they may be nested in another way.
        None => parts.split_last().map_or_else(Vec::new, |(last, above)| {
            let mut found = stage.tagged(last);
            found.retain(|&object| !descends_from(stage, object, above));
            sort(stage, &mut found);
            found.into_iter().take(3).map(|object| path(stage, object)).collect()
        }),
    }
}
