//! Finding the types and the fields that have only changed their names.
//!
//! A name that is gone is paired with the new one whose history agrees with its own for longest. If the two
//! part later, the comparison says so.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Aspect, Field, History, mix};

use super::steady_stretches;

/// For each field, a hash of its values in all objects on each frame. It is 0 where none has the field.
type Series<'h> = BTreeMap<&'h Field, Vec<u32>>;

#[derive(Default)]
pub(super) struct Renames {
    types: BTreeMap<String, String>,
    /// By the field's recorded name.
    paths: BTreeMap<Field, String>,
}

impl Renames {
    pub(super) fn find(recorded: &History, present: &History, frames: &[u64]) -> Self {
        let [old, new] = [recorded, present]
            .map(|history| BTreeSet::from_iter(history.kinds.values().flat_map(|kind| kind.fields.keys())));
        if old.is_subset(&new) {
            return Self::default();
        }
        let (gone, come) = (series(recorded, &new, frames), series(present, &old, frames));
        let [gone_types, come_types] = [&gone, &come].map(|fields| {
            let wholes =
                fields.keys().filter(|field| field.aspect == Aspect::Presence && field.path.is_empty());
            Vec::from_iter(wholes.copied())
        });
        let mut type_pairs = Vec::new();
        // A type that the game still uses is not renamed, even if another has taken its place.
        for old in gone_types.iter().filter(|gone| !present.types.contains_key(&gone.type_name)) {
            for new in come_types.iter().filter(|new| agreement(&gone[*old], &come[**new]) > 0) {
                let (old, new) = (&old.type_name, &new.type_name);
                type_pairs.push((
                    pair_fields(&gone, &come, old, new).iter().map(|(score, ..)| score).sum(),
                    old,
                    new,
                ));
            }
        }
        let types = best_pairs(type_pairs).into_iter().map(|(_, old, new)| (old.clone(), new.clone()));
        let mut renames = Self { types: types.collect(), paths: BTreeMap::new() };
        for name in BTreeSet::from_iter(gone.keys().map(|field| &field.type_name)) {
            let pairs = pair_fields(&gone, &come, name, renames.of_type(name));
            let renamed = pairs.into_iter().filter(|(_, old, new)| old.path != new.path);
            renames.paths.extend(renamed.map(|(_, old, new)| (old.clone(), new.path.clone())));
        }
        renames
    }

    pub(super) fn is_empty(&self) -> bool {
        self.types.is_empty() && self.paths.is_empty()
    }

    pub(super) fn of_type<'a>(&'a self, name: &'a str) -> &'a str {
        self.types.get(name).map_or(name, String::as_str)
    }

    pub(super) fn of_field(&self, field: Field) -> Field {
        let path = self.paths.get(&field).unwrap_or(&field.path).clone();
        Field { type_name: self.of_type(&field.type_name).to_owned(), path, aspect: field.aspect }
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let of_field = |old: &Field| {
            format!(
                "the field {} is now {}",
                without_indexes(old),
                without_indexes(&self.of_field(old.clone()))
            )
        };
        self.types
            .iter()
            .map(|(old, new)| format!("the type {old} is now {new}"))
            .chain(self.paths.keys().map(of_field))
    }
}

/// Of the fields that are not among `others`.
fn series<'h>(history: &'h History, others: &BTreeSet<&Field>, frames: &[u64]) -> Series<'h> {
    let mut series = Series::new();
    for (name, kind) in &history.kinds {
        // Odd, so that no sum is lost. Untagged kinds with the same ancestors add up, whatever their types are.
        let weight = name.tags().bytes().fold(0, |hash, byte| mix(hash, byte.into())) | 1;
        for (field, track) in kind.fields.iter().filter(|(field, _)| !others.contains(field)) {
            let sums = series.entry(field).or_insert_with(|| vec![0; frames.len()]);
            let changes =
                track.0.iter().map(|(frame, _)| *frame).chain(kind.count.0.iter().map(|(frame, _)| *frame));
            for samples in steady_stretches(frames, changes) {
                let frame = frames[samples.start];
                let own = track.get(frame).map_or(0, |cells| cells.digest(kind.count.at(frame)).sum);
                if own != 0 {
                    for sum in &mut sums[samples] {
                        *sum = sum.wrapping_add(own.wrapping_mul(weight));
                    }
                }
            }
        }
    }
    series
}

/// On how many samples two fields exist and agree, before they first differ.
fn agreement(old: &[u32], new: &[u32]) -> usize {
    old.iter().zip(new).take_while(|(old, new)| old == new).filter(|(old, _)| **old != 0).count()
}

fn pair_fields<'h>(
    gone: &Series<'h>,
    come: &Series<'h>,
    old_type: &str,
    new_type: &str,
) -> Vec<(usize, &'h Field, &'h Field)> {
    // Another index or key is another value, and no other name.
    let indexes = |field: &'h Field| {
        field.path.split('[').skip(1).map(|part| part.rsplit_once(']').map(|(index, _)| index))
    };
    let mut pairs = Vec::new();
    for (&old, was) in gone.iter().filter(|(field, _)| field.type_name == old_type) {
        for (&new, is) in come.iter().filter(|(field, _)| field.type_name == new_type) {
            if old.path == new.path && old.aspect == new.aspect {
                // It keeps its name even if it differs, and that comes before any guess.
                pairs.push((was.len() + 1 + agreement(was, is), old, new));
            } else if old.aspect == new.aspect && indexes(old).eq(indexes(new)) {
                pairs.push((agreement(was, is), old, new));
            }
        }
    }
    best_pairs(pairs)
}

/// The pairs with a score, the best first, with no name used twice.
fn best_pairs<T: Copy + Ord>(mut pairs: Vec<(usize, T, T)>) -> Vec<(usize, T, T)> {
    pairs.sort_by_key(|(score, ..)| Reverse(*score));
    let (mut olds, mut news) = (BTreeSet::new(), BTreeSet::new());
    pairs.retain(|&(score, old, new)| {
        score > 0 && !olds.contains(&old) && news.insert(new) && olds.insert(old)
    });
    pairs
}

/// One name for a field in all the items of a collection.
pub(super) fn without_indexes(field: &Field) -> Field {
    let mut parts = field.path.split('[');
    let start = parts.next().unwrap_or_default().to_owned();
    let path =
        parts.fold(start, |path, part| path + "[*]" + part.rsplit_once(']').map_or("", |(_, rest)| rest));
    let aspect = if field.aspect == Aspect::Length { Aspect::Length } else { Aspect::Value };
    Field { type_name: field.type_name.clone(), path, aspect }
}
