//! Finding the types and the fields that have only changed their names.
//!
//! A recorded column that fails to appear on its frame is paired with a new one that appears then with the same values. The
//! two are compared from there on, so a rename hides no difference.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Field, blend};

use crate::state::table::Table;

/// A column on its first frame.
pub(super) struct Debut<'a> {
    pub(super) index: usize,
    pub(super) field: &'a Field,
    pub(super) hash: u32,
}

/// For each of the table's columns from `first` on, which the last refresh has met: a hash of its values.
pub(super) fn debuts(table: &Table, first: usize) -> Vec<u32> {
    let mut hashes = vec![0_u32; table.fields.columns.len() - first];
    for &slot in table.changed.iter().filter(|_| table.fields.columns.len() > first) {
        for cell in table.rows[slot].cells() {
            if let Some(new) = table.fields.info(cell.field).column.checked_sub(first) {
                // A resource is no heir of a component.
                hashes[new] =
                    hashes[new].wrapping_add(blend(cell.hash, table.rows[slot].origin as u64) as u32);
            }
        }
    }
    hashes
}

/// By their present names, the recorded names of types.
pub(super) type RenamedTypes = BTreeMap<String, String>;

/// `is_gone` says whether the game no longer has a type. One that it still has is not renamed, even if another has taken its
/// place.
pub(super) fn of_types(
    missing: &[Debut<'_>],
    new: &[Debut<'_>],
    is_gone: impl Fn(&str) -> bool,
) -> RenamedTypes {
    let mut pairs = Vec::new();
    for old in missing.iter().filter(|old| old.field.is_whole_type() && is_gone(&old.field.type_name)) {
        for heir in new.iter().filter(|heir| heir.field.is_whole_type() && heir.hash == old.hash) {
            let [old, heir] = [old, heir].map(|debut| debut.field.type_name.as_str());
            let fields = of_fields(missing, new, |was, is| (was, is) == (old, heir));
            let sizes = [(missing, old), (new, heir)]
                .map(|(all, name)| all.iter().filter(|debut| debut.field.type_name == name).count());
            let same_paths = fields.iter().filter(|(was, is)| was.field.path == is.field.path).count();
            let score =
                (Reverse(sizes[0] - fields.len()), same_paths, Reverse(sizes[1]), likeness(old, heir));
            pairs.push((score, old, heir));
        }
    }
    best_pairs(pairs, |name| *name).into_iter().map(|(old, heir)| (heir.to_owned(), old.to_owned())).collect()
}

/// Pairs the fields of the types that `are_one_type`, by their recorded and their present names.
pub(super) fn of_fields<'d, 'a>(
    missing: &'d [Debut<'a>],
    new: &'d [Debut<'a>],
    are_one_type: impl Fn(&str, &str) -> bool,
) -> Vec<(&'d Debut<'a>, &'d Debut<'a>)> {
    let mut pairs = Vec::new();
    for (old_at, old) in missing.iter().enumerate() {
        let is_kin = |heir: &&Debut<'_>| {
            heir.field.aspect == old.field.aspect && are_one_type(&old.field.type_name, &heir.field.type_name)
        };
        for (new_at, heir) in new.iter().enumerate().filter(|(_, heir)| is_kin(heir)) {
            let [was, is] = [old, heir].map(|debut| debut.field.path.as_str());
            // It keeps its name even if it differs, and that comes before any guess.
            if was == is || old.hash == heir.hash && !old.field.is_whole_type() && !heir.field.is_whole_type()
            {
                pairs.push(((was == is, likeness(was, is), Reverse(old_at.abs_diff(new_at))), old, heir));
            }
        }
    }
    best_pairs(pairs, |debut| debut.index)
}

/// How many words two names share.
fn likeness(one: &str, other: &str) -> usize {
    let words = |name: &str| BTreeSet::from_iter(name.split(['.', '_', ':']).map(str::to_lowercase));
    words(one).intersection(&words(other)).count()
}

/// The best first, with none used twice.
fn best_pairs<Score: Ord + Copy, T, Key: Ord>(
    mut pairs: Vec<(Score, T, T)>,
    key: impl Fn(&T) -> Key,
) -> Vec<(T, T)> {
    pairs.sort_by_key(|(score, ..)| Reverse(*score));
    let (mut olds, mut heirs) = (BTreeSet::new(), BTreeSet::new());
    pairs.retain(|(_, old, heir)| {
        !olds.contains(&key(old)) && heirs.insert(key(heir)) && olds.insert(key(old))
    });
    pairs.into_iter().map(|(_, old, heir)| (old, heir)).collect()
}
