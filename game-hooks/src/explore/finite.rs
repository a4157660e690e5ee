//! Watching for a transform that stops being finite.

use retake_format::baseline::unnumbered;
use retake_format::model::{Check, Condition, Hold, Locator, Subject, TagPart, TagPattern};
use retake_protocol::TypeRole;

use crate::catalog::TypeKey;
use crate::find;
use crate::maps::HashSet;
use crate::stage::{ObjectId, Stage};
use crate::value::compare;

/// The first that a game has is the one that says where its objects are.
const PLACE_TYPES: [&str; 2] = ["Transform", "Position"];

#[derive(Default)]
pub(super) struct FiniteWatch {
    watched: Vec<TypeKey>,
    /// The size of the catalogue when those were chosen.
    known_types: usize,
    /// The kinds of object that have been lost already.
    lost: HashSet<Locator>,
}

impl FiniteWatch {
    /// The check that would fail now, if a kind of object has just been lost. What follows an object is lost along
    /// with it, so only one kind is named.
    pub(super) fn look(&mut self, stage: &dyn Stage) -> Option<Check> {
        let catalog = stage.catalog();
        if std::mem::replace(&mut self.known_types, catalog.len()) != catalog.len() {
            let named = |name: &str| {
                let types = catalog
                    .in_role(TypeRole::Component)
                    .filter(|(_, entry)| entry.short == name && entry.reflected);
                Vec::from_iter(types.map(|(key, _)| key))
            };
            self.watched =
                PLACE_TYPES.into_iter().map(named).find(|keys| !keys.is_empty()).unwrap_or_default();
        }
        self.watched.clone().into_iter().find_map(|key| {
            let mut objects = stage.having(key);
            objects.retain(|&object| {
                stage.value(Some(object), key).and_then(|value| compare::is_finite(stage, value))
                    == Some(false)
            });
            find::sort(stage, &mut objects);
            objects.sort_by_key(|&object| is_camera(stage, object));
            let kinds = objects.into_iter().map(|object| kind(stage, object, key));
            let locator =
                Vec::from_iter(kinds.filter(|kind| self.lost.insert(kind.clone()))).into_iter().next()?;
            let subject =
                Subject::Component { locator, component: Some(catalog.name(key).to_owned()), property: None };
            Some(Check { each: true, hold: Hold::Always, ..Check::new(subject, Condition::Finite(true)) })
        })
    }
}

fn is_camera(stage: &dyn Stage, object: ObjectId) -> bool {
    stage.components(object).into_iter().any(|key| stage.catalog()[key].short == "Camera")
}

/// What finds the object and its like: its tag with any numbers, or else one of its components.
fn kind(stage: &dyn Stage, object: ObjectId, place: TypeKey) -> Locator {
    if let Some(tag) = stage.tag(object).filter(|tag| !tag.is_empty()) {
        let literal = TagPart::literal(tag);
        let family =
            unnumbered(&literal.to_string()).and_then(|name| TagPattern::parse(&name.replace('#', "*")));
        return Locator { tag: family.or(Some(TagPattern(vec![literal]))), ..Locator::default() };
    }
    let catalog = stage.catalog();
    let own = stage.components(object).into_iter().filter(|&key| catalog[key].own);
    let telling = own.min_by_key(|&key| (catalog[key].of_known_plugin, key == place, catalog.name(key)));
    Locator { with: vec![catalog.name(telling.unwrap_or(place)).to_owned()], ..Locator::default() }
}
