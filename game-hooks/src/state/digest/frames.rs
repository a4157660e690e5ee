//! One hash for each frame, by which `--repeat` and `doctor` hold two runs of one build against each other.

use std::collections::BTreeSet;

use retake_format::baseline::{Layer, blend};
use retake_format::model::Baseline;

use super::Digest;
use crate::catalog::Dependencies;
use crate::stage::Stage;
use crate::state::table::{Depth, Table};

#[derive(Clone)]
pub(crate) struct FrameHasher {
    table: Table,
    digest: Digest,
    /// The game's own types and fields that it cannot see.
    pub(crate) unread: BTreeSet<String>,
}

impl FrameHasher {
    pub(crate) fn new(dependencies: &Dependencies, only_gameplay: bool) -> Self {
        let table = Table::new(&Baseline::default(), dependencies.clone());
        let layers = Layer::ALL.map(|layer| layer == Layer::Gameplay || !only_gameplay);
        Self { table, digest: Digest::new(layers, None), unread: BTreeSet::new() }
    }

    /// Call it on each frame.
    pub(crate) fn hash(&mut self, stage: &dyn Stage, frame: u64) -> u64 {
        let Self { table, digest, unread } = self;
        // Only a type that was asked for by name can be refused.
        let _ = table.refresh(stage, Depth::Objects);
        digest.admit_all(table);
        digest.update(table, frame);
        for &slot in
            table.changed.iter().filter(|&&slot| digest.entries[slot].standing.counts(Layer::Gameplay))
        {
            unread.extend(table.rows[slot].cells().filter_map(|cell| table.unread(cell)));
        }
        digest
            .layer_sums
            .into_iter()
            .zip(digest.layers)
            .filter(|(_, counts)| *counts)
            .map(|(sum, _)| sum)
            .fold(0, blend)
    }
}
