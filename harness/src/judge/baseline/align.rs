//! Making two histories speak of the same things by the same names.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Cells, Coverage, Field, History, Kind, Owner, Value, unnumbered};
use retake_format::model::Baseline;

use super::renames::{Renames, without_indexes};
use super::{Comparison, kinds, steady_stretches};

impl Comparison {
    pub(super) fn align(&mut self, settings: &Baseline) {
        if self.recorded.kinds == self.present.kinds {
            return;
        }
        self.drop_what_is_left_out(settings);
        let renames = Renames::find(&self.recorded, &self.present, &self.frames);
        if !renames.is_empty() {
            self.notes.extend(renames.notes());
            rename_types(&mut self.recorded, &|name| Some(renames.of_type(name).to_owned()));
            for kind in self.recorded.kinds.values_mut() {
                let fields = std::mem::take(&mut kind.fields).into_iter();
                kind.fields = fields.map(|(field, track)| (renames.of_field(field), track)).collect();
            }
        }
        let mut homes = kinds::with_new_components(&self.recorded, &self.present, &self.frames);
        kinds::regroup(&mut self.present, |kind| homes.remove(&kind).unwrap_or(kind));
    }

    /// What the replay or the game now leaves out is not gone.
    fn drop_what_is_left_out(&mut self, settings: &Baseline) {
        let Self { recorded, present, notes, .. } = self;
        let left_out = present.types.iter().filter(|(_, entry)| entry.coverage == Coverage::LeftOut);
        let left_out = BTreeSet::from_iter(left_out.map(|(name, _)| name.as_str()));
        let mut note = |what: &dyn std::fmt::Display| _ = notes.insert(format!("{what} is left out now"));
        recorded.kinds.retain(|name, kind| {
            let has = |type_name: &str| kind.fields.keys().any(|field| field.type_name == type_name);
            if settings.excluded_objects().any(has) {
                note(name);
                return false;
            }
            kind.fields.retain(|field, _| {
                let by_type = left_out.get(field.type_name.as_str()).copied();
                by_type
                    .or_else(|| settings.excluded_fields().find(|name| field.is_within(name)))
                    .inspect(|name| note(name))
                    .is_none()
            });
            kind.fields.keys().any(|field| ![Field::PARENT, Field::TAG].contains(&&*field.type_name))
        });
        let telling = BTreeSet::from_iter(present.kinds.keys().flat_map(kinds::types).map(String::as_str));
        if left_out.iter().any(|name| !telling.contains(name) && recorded.types.contains_key(*name)) {
            rename_types(recorded, &|name| {
                (telling.contains(name) || !left_out.contains(name)).then(|| name.to_owned())
            });
        }
    }

    pub(super) fn drop_what_is_new(&mut self) {
        // `Enemy 7` is one more enemy, where the recording has `Enemy 6`.
        let family = |kind: &Kind| unnumbered(kind.tags()).filter(|_| matches!(kind, Kind::Tagged(_)));
        let families = BTreeSet::from_iter(self.recorded.kinds.keys().filter_map(family));
        for (kind, mut new) in std::mem::take(&mut self.present.kinds) {
            let is_global = matches!(kind, Kind::States | Kind::Resources);
            if is_global || family(&kind).is_some_and(|family| families.contains(&family)) {
                self.recorded.kinds.entry(kind.clone()).or_default();
            }
            let Some(old) = self.recorded.kinds.get_mut(&kind) else {
                self.notes.insert(format!("the object {kind} is new"));
                self.new_kinds.extend(new.count.0.first().map(|(frame, _)| (*frame, kind.to_string())));
                continue;
            };
            // An object with no parent has no such field, but getting one is a change.
            for parent in new.fields.keys().filter(|field| field.type_name == Field::PARENT) {
                old.fields.entry(parent.clone()).or_default();
            }
            let known = BTreeSet::from_iter(old.fields.keys().map(|field| &field.type_name));
            for (field, _) in new.fields.extract_if(.., |field, _| !old.fields.contains_key(field)) {
                let name = &field.type_name;
                self.notes.insert(match &kind {
                    _ if known.contains(name) => format!("the field {} is new", without_indexes(&field)),
                    Kind::States => format!("the state {name} is new"),
                    Kind::Resources => format!("the resource {name} is new"),
                    _ => format!("the component {name} is new"),
                });
            }
            let has_more =
                steady_stretches(&self.frames, new.count.0.iter().chain(&old.count.0).map(|change| change.0))
                    .into_iter()
                    .any(|samples| {
                        new.count.at(self.frames[samples.start]) > old.count.at(self.frames[samples.start])
                    });
            if has_more && self.allows_more_of(&kind) {
                self.notes.insert(format!("some objects {kind} are new"));
            }
            self.present.kinds.insert(kind, new);
        }
    }

    /// Whether nothing tells such objects from a new kind: neither a tag nor a component of the game's.
    pub(super) fn allows_more_of(&self, kind: &Kind) -> bool {
        let is_engines = |name: &String| {
            [&self.recorded, &self.present].iter().all(|history| history.owner(name) == Owner::Engine)
        };
        !self.is_strict && matches!(kind, Kind::Untagged { types, .. } if types.iter().all(is_engines))
    }
}

/// Renames or drops the types that say what an untagged object is, in kinds and in references to them.
fn rename_types(history: &mut History, rename: &dyn Fn(&str) -> Option<String>) {
    let of_kind = |kind: &mut Kind| {
        if let Kind::Untagged { types, .. } = kind {
            *types = types.iter().filter_map(|name| rename(name)).collect();
            types.sort();
        }
    };
    let tracks = history.kinds.values_mut().flat_map(|kind| kind.fields.values_mut());
    for (_, cells) in tracks.flat_map(|track| &mut track.0) {
        let values = match cells {
            Cells::All(value) => std::slice::from_mut(value),
            Cells::Each(values) => values,
            Cells::Crowd(_) => &mut [],
        };
        for value in values {
            if let Value::Reference(target) = value {
                of_kind(&mut target.kind);
            }
        }
    }
    let renamed = history.types.iter().filter_map(|(name, known)| Some((rename(name)?, *known)));
    history.types = BTreeMap::from_iter(renamed);
    kinds::regroup(history, |mut kind| {
        of_kind(&mut kind);
        kind
    });
}
