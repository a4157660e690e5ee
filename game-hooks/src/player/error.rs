//! What is wrong on one frame, kept cheap until it is known to be a failure.

use retake_format::model::Locator;
use retake_protocol::{Failure, Problem, Site};

use crate::catalog::TypeKey;
use crate::find::{self, HiddenText};
use crate::stage::{ObjectId, Stage};
use crate::state::dump::{self, Detail};
use crate::test_paths::masked;

pub(super) struct EventError {
    pub(super) problem: Box<Problem>,
    /// Whether waiting could mend it.
    pub(super) is_transient: bool,
    pub(super) object: Option<ObjectId>,
    /// The resource or state concerned.
    global: Option<TypeKey>,
    pub(super) notes: Vec<String>,
    /// What was looked for, where that is not the event's first object.
    pub(super) sought: Option<Box<Locator>>,
}

impl From<Problem> for EventError {
    fn from(problem: Problem) -> Self {
        let is_transient = matches!(
            problem,
            Problem::Mismatch { .. }
                | Problem::NotFound { .. }
                | Problem::Hidden { .. }
                | Problem::Covered { .. }
                | Problem::Unreachable { .. }
                | Problem::Absent { .. }
                | Problem::UnknownType { .. }
                | Problem::LogMissing { .. }
                | Problem::Disabled { .. }
                | Problem::CallFailed { .. }
                | Problem::Layout { .. }
                | Problem::Leaks { .. }
        );
        Self {
            problem: Box::new(problem),
            is_transient,
            object: None,
            global: None,
            notes: Vec::new(),
            sought: None,
        }
    }
}

impl EventError {
    pub(super) fn mismatch(expected: String, actual: String) -> Self {
        Problem::Mismatch { expected, actual }.into()
    }

    pub(super) fn about(mut self, object: ObjectId) -> Self {
        self.object = Some(object);
        self
    }

    pub(super) fn seeking(mut self, locator: &Locator) -> Self {
        self.sought = Some(Box::new(locator.clone()));
        self
    }

    pub(super) fn about_value(mut self, holder: Option<ObjectId>, key: TypeKey) -> Self {
        self.object = holder;
        self.global = holder.is_none().then_some(key);
        self
    }

    /// Gathers the evidence that would be too slow to gather on every frame of a wait.
    pub(super) fn into_failure(
        self,
        stage: &dyn Stage,
        locator: Option<&Locator>,
        site: Site,
        frame: u64,
    ) -> Failure {
        let catalog = stage.catalog();
        let (mut problem, mut notes) = (*self.problem, [self.notes, stage.notes()].concat());
        let own_types = || {
            let keys = self.object.map(|object| stage.components(object)).unwrap_or_default();
            keys.into_iter().filter(|&key| catalog[key].notable)
        };
        match (&mut problem, locator) {
            (Problem::NotFound { near, .. }, Some(locator)) => {
                *near = find::near_misses(stage, locator);
                let blind_spot = find::blind_spot(stage, locator);
                notes.extend(blind_spot.map(|spot| format!("{}: {}", spot.reason, spot.remedy)));
                let fits = if locator.has_text() { "has that text" } else { "matches" };
                let hidden = find::all(stage, locator, HiddenText::Find).unwrap_or_default();
                notes.extend(
                    hidden
                        .first()
                        .map(|&object| format!("{} {fits}, but is hidden", find::path(stage, object))),
                );
            }
            (Problem::UnknownType { role, name, near }, _) if near.is_empty() => {
                *near = catalog.near(*role, name)
            }
            (Problem::Absent { has, .. }, _) => {
                *has = own_types().map(|key| catalog.name(key).to_owned()).collect();
                has.sort();
            }
            (Problem::NoProperty { .. }, _) if self.is_transient => {
                let unread = own_types()
                    .filter(|&key| !catalog[key].reflected && catalog[key].is_games_own())
                    .map(|key| &catalog[key].short);
                notes.extend(unread.map(|name| {
                    format!("its component {name} cannot be read: add #[derive(Reflect)] to it")
                }));
            }
            _ => {}
        }
        let state = match (self.object, self.global) {
            (Some(object), _) => Some(dump::object(stage, object, Detail::Everything)),
            (None, global) => global.filter(|&key| stage.has(None, key)).map(|key| dump::global(stage, key)),
        };
        let object = self.object.map(|object| find::path(stage, object));
        let notes = notes.into_iter().map(|note| masked(note).into_owned()).collect();
        Failure { object, state, notes, ..Failure::new(site, frame, problem) }
    }
}
