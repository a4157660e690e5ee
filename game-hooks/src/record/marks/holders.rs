//! What has values that a mark could check, and how a check would name it.

use std::collections::BTreeMap;

use retake_format::baseline::Owner;
use retake_format::model::{Locator, TagPart, TagPattern};
use retake_protocol::TypeRole;

use crate::catalog::{Dependencies, TypeKey};
use crate::find;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};

/// More objects with one tag are a crowd, whatever their ancestors are.
const MOST_NAMESAKES: usize = 8;

/// The order is that of their checks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    State(String),
    Resource(String),
    /// The only object of this name.
    Object(Name),
    /// All the objects of this name, of which only the number counts.
    Crowd(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Name {
    Tags(Vec<String>),
    Component(String),
}

/// Where a holder's values are.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Global(TypeKey),
    Object(ObjectId),
    Count(usize),
}

impl Name {
    pub(super) fn locator(&self) -> Locator {
        match self {
            Self::Tags(path) => {
                let parts = path.iter().map(|tag| TagPart::literal(tag)).collect();
                Locator { tag: Some(TagPattern(parts)), ..Locator::default() }
            }
            Self::Component(name) => Locator { with: vec![name.clone()], ..Locator::default() },
        }
    }
}

pub(super) fn all(stage: &dyn Stage, dependencies: &Dependencies) -> BTreeMap<Holder, Source> {
    let catalog = stage.catalog();
    let mut all = BTreeMap::new();
    for role in [TypeRole::State, TypeRole::Resource] {
        for (key, _) in catalog.in_role(role).filter(|(key, entry)| entry.own && stage.has(None, *key)) {
            let name = catalog.name(key).to_owned();
            let holder = if role == TypeRole::State { Holder::State(name) } else { Holder::Resource(name) };
            all.insert(holder, Source::Global(key));
        }
    }
    let mut namesakes: BTreeMap<&str, Vec<ObjectId>> = BTreeMap::new();
    let mut counts: HashMap<TypeKey, usize> = HashMap::default();
    let is_the_games =
        |key: &TypeKey| catalog[*key].essential && dependencies.owner(&catalog[*key]) == Owner::Game;
    for object in stage.objects() {
        if let Some(tag) = usable_tag(stage, object) {
            namesakes.entry(tag).or_default().push(object);
            continue;
        }
        let counted = stage.components(object).into_iter().filter(is_the_games).map(|key| {
            (
                *counts.entry(key).or_insert_with(|| stage.having(key).len()),
                catalog[key].has_data,
                catalog.name(key),
            )
        });
        // The rarest component says most, and a marker more than data.
        match counted.min() {
            Some((1, _, name)) => {
                all.insert(Holder::Object(Name::Component(name.into())), Source::Object(object))
            }
            Some((count, _, name)) => {
                all.insert(Holder::Crowd(Name::Component(name.into())), Source::Count(count))
            }
            None => None,
        };
    }
    for (tag, objects) in namesakes {
        for &object in &objects {
            if let Some(path) = unique_path(stage, object, tag, &objects) {
                all.insert(Holder::Object(Name::Tags(path)), Source::Object(object));
            } else if stage.components(object).iter().any(is_the_games) {
                all.insert(Holder::Crowd(Name::Tags(vec![tag.to_owned()])), Source::Count(objects.len()));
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
