//! The cells of lists, maps and sets.

use std::collections::BTreeMap;

use bevy_reflect::PartialReflect;
use retake_format::baseline::{Aspect, Content, blend};

use super::Reader;
use crate::state::table::Cell;
use crate::state::table::fields::{FieldId, NodeId};
use crate::value::show::{self, Writer};

/// The most items of a collection that get cells of their own.
const SHORT: usize = 256;

/// A key, or none for an index, and its item.
type Entry<'v> = (Option<&'v dyn PartialReflect>, Option<&'v dyn PartialReflect>);

impl Reader<'_, '_> {
    pub(super) fn read_list(&mut self, node: NodeId, items: &[&dyn PartialReflect]) {
        self.put(node, Aspect::Length, Content::Int(items.len() as i64));
        if items.len() > SHORT {
            return self.fold(node, items.iter().map(|&item| (None, Some(item))));
        }
        for (at, item) in items.iter().enumerate() {
            self.read_inside(node, at, || format!("[{at}]"), *item);
        }
    }

    /// A map or a set.
    pub(super) fn read_keyed(&mut self, node: NodeId, entries: Vec<Entry<'_>>) {
        self.put(node, Aspect::Length, Content::Int(entries.len() as i64));
        let (of_key, mut cells) = (self.context.fields.named(node, "[key]"), Vec::new());
        let mut is_plain = |key: &dyn PartialReflect| {
            self.read_apart(of_key, key, &mut cells);
            cells.iter().all(|cell| !matches!(cell.content, Content::Object(_) | Content::Opaque(_)))
        };
        if entries.len() > SHORT || !entries.iter().filter_map(|(key, _)| *key).all(&mut is_plain) {
            return self.fold(node, entries.into_iter());
        }
        let writer = Writer::exact(self.context.stage);
        let label = |key: &dyn PartialReflect| show::readable_opaque(key).unwrap_or_else(|| writer.line(key));
        let mut labelled = Vec::from_iter(
            entries.iter().filter_map(|&(key, item)| Some((format!("[{}]", label(key?)), item))),
        );
        labelled.sort_by(|(one, _), (other, _)| one.cmp(other));
        // Keys that read alike, such as `None` and `Some(None)`, cannot name their items.
        if labelled.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return self.fold(node, entries.into_iter());
        }
        for (step, item) in labelled {
            let entry = self.context.fields.named(node, &step);
            if !self.context.fields.node(entry).is_excluded {
                // An item may have no field at all.
                self.put(entry, Aspect::Presence, Content::Present);
                item.map(|item| self.read(entry, item));
            }
        }
    }

    /// Reads into other cells, which are no part of the table.
    fn read_apart(&mut self, node: NodeId, value: &dyn PartialReflect, cells: &mut Vec<Cell>) {
        let known = self.context.edits.len();
        self.context.update(cells, |reader| _ = reader.read(node, value));
        self.context.edits.truncate(known);
    }

    /// One hash for each field of the items, into which their indexes or keys go. References stay cells of their own.
    fn fold<'v>(&mut self, node: NodeId, entries: impl Iterator<Item = Entry<'v>>) {
        let nodes = ["[key]", "[*]"].map(|step| self.context.fields.named(node, step));
        let (mut sums, mut cells) =
            (BTreeMap::<FieldId, (u64, Option<Content>)>::new(), [Vec::new(), Vec::new()]);
        let total = |cells: &[Cell]| cells.iter().fold(0, |sum, cell| blend(sum, cell.hash));
        for ((key, item), index) in entries.zip(0..) {
            for ((value, node), cells) in [key, item].into_iter().zip(nodes).zip(&mut cells) {
                if let Some(value) = value {
                    self.read_apart(node, value, cells);
                }
            }
            let salt = if key.is_some() { total(&cells[0]) } else { index };
            for cell in cells.iter().flatten() {
                if let Content::Object(_) = cell.content {
                    // An object as a key has no hash, so its item tells it from the other keys.
                    let of_item = if key.is_some() { total(&cells[1]) } else { 0 };
                    self.place(cell.field, blend(blend(cell.hash, salt), of_item), cell.content.clone());
                    continue;
                }
                let (sum, opaque) = sums.entry(cell.field).or_default();
                *sum = sum.wrapping_add(blend(cell.hash, salt));
                if matches!(cell.content, Content::Opaque(_)) {
                    opaque.get_or_insert_with(|| cell.content.clone());
                }
            }
        }
        for (field, (sum, opaque)) in sums {
            self.place(field, sum, opaque.unwrap_or(Content::Hash(sum as u32)));
        }
    }
}
