//! State as data for the harness: for `inspect`, `doctor` and failure reports.

use retake_format::model::{Condition, Locator};
use retake_protocol::{ComponentState, Field, ObjectState, TypeRole, WorldState};

use super::locators::Locators;
use super::table::is_usual;
use super::{Numbering, screen, upper_objects};
use crate::catalog::{Dependencies, TypeEntry, TypeKey, Version};
use crate::find;
use crate::stage::{ObjectId, Stage};
use crate::value::compare::{self, Patterns};
use crate::value::path::Property;
use crate::value::show::Writer;

/// A mesh or a tile map can have millions of fields.
const MOST_FIELDS: usize = 200;

/// How much of the state to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Everything,
    /// The same without the engine's caches, and with paths that are not numbered.
    Telling,
    /// What baselines cover and what checksums of this version do, with no limit on its size.
    Gameplay(Version),
}

/// Whether a type says something to the game's author.
pub(crate) fn is_telling(entry: &TypeEntry) -> bool {
    entry.own || entry.is_in_snapshot(Version::Two)
}

pub(crate) fn world(stage: &dyn Stage, frame: u64, detail: Detail) -> WorldState {
    let widgets = if detail == Detail::Everything { stage.widgets() } else { Vec::new() };
    let chosen = [upper_objects(stage), widgets].concat();
    let mut state = part(stage, frame, detail, &chosen);
    if detail == Detail::Everything {
        screen::note(stage, &chosen, &mut state);
    }
    state
}

/// The state with these objects alone.
pub(crate) fn part(stage: &dyn Stage, frame: u64, detail: Detail, chosen: &[ObjectId]) -> WorldState {
    let catalog = stage.catalog();
    let mut numbering = Numbering::default();
    let mut locators = Locators::new(stage);
    let mut objects = Vec::new();
    for &id in chosen {
        let mut state = object(stage, id, detail);
        if !matches!(detail, Detail::Gameplay(_)) {
            state.locator = locators.of(id);
        } else if state.components.is_empty() {
            continue;
        }
        if detail != Detail::Telling {
            state.path = numbering.unique(state.path);
        }
        objects.push(state);
    }
    let present = |role| catalog.in_role(role).map(|(key, _)| key).filter(|&key| stage.has(None, key));
    let mut states: Vec<(String, String)> = present(TypeRole::State)
        .filter_map(|key| {
            Some((catalog.name(key).to_owned(), Writer::exact(stage).bare(stage.value(None, key)?)))
        })
        .collect();
    states.sort();
    let resources = components(stage, None, present(TypeRole::Resource).collect(), detail);
    let unread = present(TypeRole::State).filter(|&key| stage.value(None, key).is_none());
    let mut unread_states = Vec::from_iter(unread.map(|key| catalog.name(key).to_owned()));
    unread_states.sort();
    WorldState { frame, objects, resources, states, unread_states, ..WorldState::default() }
}

pub(crate) fn object(stage: &dyn Stage, id: ObjectId, detail: Detail) -> ObjectState {
    ObjectState {
        path: find::path(stage, id),
        depth: find::ancestors(stage, id).count() as u32,
        tag: stage.tag(id).map(str::to_owned),
        text: stage.text(id).map(|text| Locator::normalise_text(&text)),
        visible: stage.hidden_by(id).is_none(),
        locator: None,
        on_screen: None,
        components: components(stage, Some(id), stage.components(id), detail),
    }
}

/// A resource or a state, in the shape that a failure carries.
pub(crate) fn global(stage: &dyn Stage, key: TypeKey) -> ObjectState {
    let components = components(stage, None, vec![key], Detail::Everything);
    ObjectState {
        path: stage.catalog().name(key).to_owned(),
        visible: true,
        components,
        ..ObjectState::default()
    }
}

fn components(
    stage: &dyn Stage,
    holder: Option<ObjectId>,
    keys: Vec<TypeKey>,
    detail: Detail,
) -> Vec<ComponentState> {
    let catalog = stage.catalog();
    let mut components: Vec<ComponentState> = keys
        .into_iter()
        .filter(|&key| match detail {
            Detail::Everything => true,
            Detail::Telling => is_telling(&catalog[key]),
            Detail::Gameplay(version) => {
                catalog[key].is_in_checksum(version) || is_usual(&catalog[key], &Dependencies::default())
            }
        })
        .map(|key| ComponentState {
            name: catalog.name(key).to_owned(),
            own: catalog[key].own,
            notable: catalog[key].is_in_snapshot(Version::Two),
            reflected: catalog[key].reflected,
            fields: stage.value(holder, key).map(|value| fields(stage, value, detail)).unwrap_or_default(),
            changed_by: stage.changed_by(holder, key),
        })
        .collect();
    components.sort_by(|left, right| left.name.cmp(&right.name));
    components
}

fn fields(stage: &dyn Stage, whole: &dyn bevy_reflect::PartialReflect, detail: Detail) -> Vec<Field> {
    let writer = Writer::exact(stage);
    let is_for_people = !matches!(detail, Detail::Gameplay(_));
    let most = if is_for_people { MOST_FIELDS } else { usize::MAX };
    let field = |line: crate::value::show::Line<'_>| {
        let value = writer.bare(line.value);
        // It is tried as a check would, so that a line offered for pasting is known to pass.
        let passes = || {
            let found = Property::parse(Some(&line.path)).ok()?.follow(stage, whole).ok()?;
            let equals = Condition::Equals(value.clone());
            Some(
                writer.referent(found).is_some()
                    || compare::meets(stage, found, &equals, 0.0, &mut Patterns::default()).ok()?,
            )
        };
        let checkable = is_for_people && passes() == Some(true);
        Field { path: line.path, value, checkable }
    };
    writer.flatten(whole).into_iter().take(most).map(field).collect()
}
