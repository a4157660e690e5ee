//! One pass over the rows that are due, which notes those that change.

use super::row::RowReader;
use super::{Depth, IdHasher, Row};
use crate::catalog::TypeKey;
use crate::maps::HashMapBy;
use crate::stage::{ObjectId, Stamp, Written};

/// What is to be read of a row.
#[derive(Clone, Copy)]
pub(super) enum Due {
    /// Those that were written since then, or all.
    Globals(Option<Stamp>, Depth),
    Object,
    /// A component, or with no key the object's properties.
    Part(Option<TypeKey>),
    Asset,
}

/// Each field is the table's of that name.
pub(super) struct Pass<'a> {
    pub(super) reader: RowReader<'a>,
    pub(super) rows: &'a mut [Row],
    pub(super) slots: &'a HashMapBy<ObjectId, usize, IdHasher>,
    pub(super) changed: &'a mut Vec<usize>,
    pub(super) reshaped: &'a mut Vec<usize>,
    pub(super) sounds: &'a mut Option<usize>,
}

impl Pass<'_> {
    pub(super) fn read(&mut self, slot: usize, due: Due) {
        let (row, reader) = (&mut self.rows[slot], &mut self.reader);
        let before = (row.parent, row.sight, row.is_excluded, row.has_withheld_type);
        let known = reader.context.edits.len();
        reader.context.slot = slot as u32;
        match due {
            Due::Globals(since, depth) => reader.read_globals(row, since, depth, self.sounds),
            Due::Object => reader.read_object(row),
            Due::Part(key) => reader.read_part(row, key),
            Due::Asset => reader.read_asset(row),
        }
        let edits = &reader.context.edits[known..];
        let is_reshaped = row.changed == 0
            || before != (row.parent, row.sight, row.is_excluded, row.has_withheld_type)
            || edits.iter().any(|edit| !edit.is_plain);
        if is_reshaped || !edits.is_empty() {
            self.note_change(slot);
        }
        self.reshaped.extend(is_reshaped.then_some(slot));
    }

    #[inline]
    pub(super) fn read_written(&mut self, Written { object, key, value }: Written<'_>) {
        // Objects come in the order in which they got their slots, for the most part, and a look-up would miss the cache.
        let next = self.reader.context.slot as usize + 1;
        let is_next = self.rows.get(next).is_some_and(|row| row.id == object && row.is_alive);
        let Some(slot) = (if is_next { Some(next) } else { self.slots.get(&object).copied() }) else {
            return;
        };
        let known = self.reader.context.edits.len();
        self.reader.context.slot = slot as u32;
        let row = &mut self.rows[slot];
        if key.zip(value).is_none_or(|(key, value)| self.reader.revise(row, key, value).is_none()) {
            self.read(slot, Due::Part(key));
        } else if self.reader.context.edits.len() > known {
            self.note_change(slot);
        }
    }

    #[inline]
    fn note_change(&mut self, slot: usize) {
        let now = self.reader.context.now;
        if std::mem::replace(&mut self.rows[slot].changed, now) != now {
            self.changed.push(slot);
        }
    }
}
