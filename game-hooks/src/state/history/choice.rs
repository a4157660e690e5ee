//! Which types a baseline covers.

use std::collections::BTreeMap;

use retake_format::baseline::{Coverage, Owner, TypeUse};
use retake_format::model::Baseline;
use retake_protocol::Problem;

use crate::catalog::{Catalog, Dependencies, TypeKey};
use crate::find::TELLING;
use crate::state::snapshot;

#[derive(Clone)]
pub(super) struct Choice {
    baseline: Baseline,
    dependencies: Dependencies,
    /// By key.
    known: Vec<Option<Treatment>>,
}

#[derive(Clone)]
struct Treatment {
    /// As it was when the type was first met, so that one history has one name for it.
    name: String,
    is_covered: bool,
    /// Whether it says what an untagged object is.
    is_telling: bool,
    excludes_object: bool,
}

impl Choice {
    pub(super) fn new(baseline: &Baseline, dependencies: Dependencies) -> Self {
        Self { baseline: baseline.clone(), dependencies, known: Vec::new() }
    }

    /// Decides on the types that the game has begun to use, and gives those that a history lists.
    pub(super) fn refresh(&mut self, catalog: &Catalog) -> Result<BTreeMap<String, TypeUse>, Problem> {
        let new =
            Vec::from_iter(catalog.all().filter(|(key, entry)| entry.is_in_use && self.of(*key).is_none()));
        let mut listed = BTreeMap::new();
        if new.is_empty() {
            return Ok(listed);
        }
        let only = snapshot::known_types(catalog, self.baseline.components.iter().map(String::as_str))?;
        let excluded = snapshot::known_types(
            catalog,
            self.baseline.excluded_fields().filter(|field| !field.contains('.')),
        )?;
        let of_excluded_objects = snapshot::known_types(catalog, self.baseline.excluded_objects())?;
        for (key, entry) in new {
            let owner = self.dependencies.owner(entry);
            if only.contains(&key) && !entry.reflected && entry.has_data {
                return Err(entry.not_reflected());
            }
            // What a plugin does not reflect is its own business.
            let is_usual = entry.essential && (entry.reflected || owner == Owner::Game);
            let is_chosen = if self.baseline.components.is_empty() { is_usual } else { only.contains(&key) };
            let is_covered = is_chosen && !excluded.contains(&key);
            let coverage = match is_covered {
                false => Coverage::LeftOut,
                true if entry.has_data && !entry.reflected => Coverage::Unreadable,
                true => Coverage::Whole,
            };
            let name = catalog.name(key).to_owned();
            if entry.own || is_usual || is_covered {
                listed.insert(name.clone(), TypeUse { owner, coverage });
            }
            let is_telling = if entry.own { is_usual } else { TELLING.contains(&entry.short.as_str()) };
            let excludes_object = of_excluded_objects.contains(&key);
            self.known.resize_with(self.known.len().max(key.0 + 1), || None);
            self.known[key.0] = Some(Treatment { name, is_covered, is_telling, excludes_object });
        }
        Ok(listed)
    }

    fn of(&self, key: TypeKey) -> Option<&Treatment> {
        self.known.get(key.0)?.as_ref()
    }

    pub(super) fn covered_name(&self, key: TypeKey) -> Option<&str> {
        self.of(key).filter(|choice| choice.is_covered).map(|choice| choice.name.as_str())
    }

    pub(super) fn telling_name(&self, key: TypeKey) -> Option<&str> {
        self.of(key).filter(|choice| choice.is_telling).map(|choice| choice.name.as_str())
    }

    pub(super) fn excludes_object(&self, key: TypeKey) -> bool {
        self.of(key).is_some_and(|choice| choice.excludes_object)
    }
}
