//! Which types a table holds.

use std::collections::BTreeSet;

use retake_format::baseline::{Layer, Owner};
use retake_format::model::Baseline;
use retake_protocol::{Problem, TypeRole};

use super::fields::{Fields, NodeId, Root};
use crate::catalog::{Catalog, Dependencies, Nature, Noticed, TypeEntry, TypeKey, short_name};
use crate::maps::HashMap;
use crate::stage::{Asset, Interest};
use crate::state::snapshot::known_types;

/// A type of the game's with no more cells than this is read on every frame, whatever the engine says was written. That
/// finds what is changed through a lock, or past change detection.
const FEW_CELLS: usize = 64;

#[derive(Clone)]
pub(crate) struct Selection {
    settings: Baseline,
    pub(crate) dependencies: Dependencies,
    /// That of the catalogue when it was last looked at.
    revision: Option<u64>,
    /// By key.
    known: Vec<Option<Treatment>>,
    /// The same.
    pub(super) interest: Vec<Interest>,
    /// The resources and states that it holds.
    pub(super) globals: Vec<TypeKey>,
    assets: HashMap<String, NodeId>,
    /// The names of all the types that it would hold, whether or not the game has used them.
    pub(crate) covered: BTreeSet<String>,
    /// Those of the types that the game has and it would not.
    pub(crate) left_out: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Treatment {
    /// `None` if it is left out.
    pub(super) root: Option<NodeId>,
    pub(super) excludes_object: bool,
    pub(super) nature: Nature,
    /// Whether it is the game's, and `exclude` names it.
    pub(super) is_withheld: bool,
    is_own: bool,
    cells: usize,
}

/// Whether a baseline covers the type unless it is told otherwise.
pub(crate) fn is_usual(entry: &TypeEntry, dependencies: &Dependencies) -> bool {
    match dependencies.owner(entry) {
        Owner::Game => entry.essential || entry.is_named_as_timing,
        // What a plugin does not reflect is its own business.
        Owner::Plugin => entry.essential && entry.reflected,
        Owner::Engine => entry.noticed.is_some(),
    }
}

impl Selection {
    pub(super) fn new(settings: &Baseline, dependencies: Dependencies) -> Self {
        let (known, interest, globals, assets, covered, left_out) = Default::default();
        Self {
            settings: settings.clone(),
            dependencies,
            revision: None,
            known,
            interest,
            globals,
            assets,
            covered,
            left_out,
        }
    }

    /// Whether `components` names all that it holds.
    pub(crate) fn is_narrow(&self) -> bool {
        !self.settings.components.is_empty()
    }

    pub(crate) fn revision(&self) -> Option<u64> {
        self.revision
    }

    /// Decides on the types that the game has begun to use.
    pub(super) fn refresh(&mut self, catalog: &Catalog, fields: &mut Fields) -> Result<(), Problem> {
        if self.revision == Some(catalog.revision()) {
            return Ok(());
        }
        let only = known_types(catalog, self.settings.components.iter().map(String::as_str))?;
        let excluded =
            known_types(catalog, self.settings.excluded_fields().filter(|name| !name.contains('.')))?;
        let of_excluded_objects = known_types(catalog, self.settings.excluded_objects())?;
        self.known.resize(catalog.len(), None);
        self.interest.resize(catalog.len(), Interest::None);
        for (key, entry) in catalog.all() {
            if self.known[key.0].is_some() {
                continue;
            }
            let is_named = only.contains(&key);
            if is_named && !entry.reflected && entry.has_data {
                return Err(entry.not_reflected());
            }
            let is_usual = is_usual(entry, &self.dependencies);
            let is_covered = (is_named || is_usual && !self.is_narrow()) && !excluded.contains(&key);
            if is_covered || is_usual || entry.own {
                if is_covered { &mut self.covered } else { &mut self.left_out }
                    .insert(catalog.name(key).to_owned());
            }
            if !entry.is_in_use {
                continue;
            }
            let nature = if entry.has_data || is_named { Nature::Owned } else { Nature::Marked };
            let own = Noticed { layer: Layer::Gameplay, nature, computed: &[] };
            let noticed = entry.noticed.filter(|_| !is_named).unwrap_or(own);
            let (name, owner) = (catalog.name(key).to_owned(), self.dependencies.owner(entry));
            let root = is_covered.then(|| fields.add_root(Root { name, role: entry.role, owner, noticed }));
            self.globals.extend((is_covered && entry.role != TypeRole::Component).then_some(key));
            let is_withheld = entry.own && is_usual && excluded.contains(&key) && !self.is_narrow();
            let excludes_object = of_excluded_objects.contains(&key);
            let nature = entry.noticed.map_or(nature, |noticed| noticed.nature);
            self.known[key.0] =
                Some(Treatment { root, excludes_object, nature, is_withheld, is_own: entry.own, cells: 0 });
            if is_covered && entry.reflected && entry.has_data {
                self.interest[key.0] = if entry.own { Interest::All } else { Interest::Written };
            }
        }
        self.revision = Some(catalog.revision());
        Ok(())
    }

    pub(super) fn of(&self, key: TypeKey) -> Option<Treatment> {
        *self.known.get(key.0)?
    }

    /// Notes that one value of a type has gone from so many cells to so many.
    pub(super) fn count(&mut self, key: TypeKey, [before, after]: [usize; 2]) {
        let Some(treatment) = self.known[key.0].as_mut().filter(|known| known.is_own && before != after)
        else {
            return;
        };
        treatment.cells = treatment.cells + after - before;
        if self.interest[key.0] != Interest::None {
            self.interest[key.0] =
                if treatment.cells <= FEW_CELLS { Interest::All } else { Interest::Written };
        }
    }

    pub(super) fn of_asset(&mut self, asset: &Asset<'_>, fields: &mut Fields) -> NodeId {
        self.assets.get(&asset.type_path).copied().unwrap_or_else(|| {
            let owner = match () {
                () if asset.is_engines => Owner::Engine,
                () if self.dependencies.have(&asset.type_path) => Owner::Plugin,
                () => Owner::Game,
            };
            let name = short_name(&asset.type_path);
            let is_seen = owner == Owner::Engine || name.contains("Material");
            let layer = if is_seen { Layer::Looks } else { Layer::Gameplay };
            let noticed = Noticed { layer, nature: Nature::Plain, computed: &[] };
            let root = fields.add_root(Root { name, role: TypeRole::Component, owner, noticed });
            *self.assets.entry(asset.type_path.clone()).or_insert(root)
        })
    }
}
