//! The whole state of a game, in the forms that leave it: histories, checksums, snapshots and dumps.

pub(crate) mod checksum;
pub(crate) mod dump;
pub(crate) mod history;
pub(crate) mod locators;
pub(crate) mod snapshot;

use std::collections::HashMap;

use crate::stage::{ObjectId, Stage};

/// Makes paths unique: the second of two alike gets ` #2`.
#[derive(Default)]
pub(crate) struct Numbering(HashMap<String, u32>);

impl Numbering {
    pub(crate) fn unique(&mut self, path: String) -> String {
        let seen = self.0.entry(path.clone()).or_default();
        *seen += 1;
        if *seen == 1 { path } else { format!("{path} #{seen}") }
    }
}

/// The objects that have no parent, the oldest first.
pub(crate) fn roots(stage: &dyn Stage) -> Vec<ObjectId> {
    let mut roots = stage.objects();
    roots.retain(|&object| stage.parent(object).is_none());
    roots.sort_by_cached_key(|&object| stage.birth(object));
    roots
}

/// These objects, each followed by its descendants, and none twice.
pub(crate) fn with_descendants(stage: &dyn Stage, roots: &[ObjectId]) -> Vec<ObjectId> {
    let mut seen = std::collections::HashSet::new();
    let mut ordered = Vec::new();
    let mut pending: Vec<ObjectId> = roots.iter().rev().copied().collect();
    while let Some(object) = pending.pop() {
        if seen.insert(object) {
            ordered.push(object);
            pending.extend(stage.children(object).into_iter().rev());
        }
    }
    ordered
}
