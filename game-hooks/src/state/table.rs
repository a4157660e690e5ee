//! The state that baselines, snapshots, `--repeat` and `doctor` all read: a row of cells for each object, kept up to date by
//! reading only what may have changed.

mod fields;
mod ignored;
mod pass;
mod reader;
mod record;
mod row;
mod selection;

use std::hash::Hasher;

use bevy_reflect::PartialReflect;
use retake_format::baseline::{Aspect, Content, Field, Owner, blend};
use retake_format::model::Baseline;
use retake_protocol::Problem;

pub(crate) use self::fields::{ColumnInfo, FieldId, Fields, key_of};
use self::pass::{Due, Pass};
use self::reader::Context;
pub(crate) use self::row::{Cell, Edit, Origin, Row};
use self::row::{Part, RowReader};
use self::selection::Selection;
pub(crate) use self::selection::is_usual;
use crate::catalog::{Dependencies, TypeKey};
use crate::maps::{HashMapBy, HashSet};
use crate::stage::{Interest, ObjectId, Property, Stage, Stamp};

/// The id of the row that holds the resources and states, which is the first.
pub(crate) const GLOBALS: ObjectId = ObjectId(u64::MAX);

/// Ids are looked up hundreds of times in a frame, and the standard hasher would take most of that time.
#[derive(Default)]
pub(crate) struct IdHasher(u64);

impl Hasher for IdHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u64(byte.into());
        }
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = blend(self.0, number);
    }
}

/// How much a refresh reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// What the engine says was written.
    Written,
    /// That, and the game's small types.
    Likely,
    /// All objects.
    Objects,
    /// All objects and assets.
    Everything,
}

#[derive(Clone)]
pub(crate) struct Table {
    pub(crate) selection: Selection,
    pub(crate) fields: Fields,
    /// A row keeps its *slot* while its object lives.
    pub(crate) rows: Vec<Row>,
    slots: HashMapBy<ObjectId, usize, IdHasher>,
    free: Vec<usize>,
    /// The slots whose cells the last refresh has changed, the new ones in the order in which it has met them.
    pub(crate) changed: Vec<usize>,
    /// Those that it has emptied. Their rows stay readable until the next.
    pub(crate) gone: Vec<usize>,
    /// Those of the changed ones in which more has happened than that plain values have changed.
    pub(crate) reshaped: Vec<usize>,
    /// Each cell that it has changed.
    pub(crate) edits: Vec<Edit>,
    /// How many refreshes there have been.
    pub(crate) now: u64,
    census: Vec<(ObjectId, u32)>,
    stamp: Option<Stamp>,
    /// The slots of assets.
    assets: Vec<usize>,
    /// How many sounds have started. `None` if they cannot be heard.
    pub(crate) sounds: Option<usize>,
    births: u64,
}

impl Table {
    pub(crate) fn new(settings: &Baseline, dependencies: Dependencies) -> Self {
        let (rows, slots, free, changed, gone, reshaped, edits, census, assets) = Default::default();
        let mut table = Self {
            selection: Selection::new(settings, dependencies),
            fields: Fields::without(settings.excluded_fields().map(str::to_owned).collect()),
            rows,
            slots,
            free,
            changed,
            gone,
            reshaped,
            edits,
            now: 0,
            census,
            stamp: None,
            assets,
            sounds: None,
            births: 0,
        };
        table.add_row(GLOBALS, Origin::Globals);
        table
    }

    pub(crate) fn slot_of(&self, object: ObjectId) -> Option<usize> {
        self.slots.get(&object).copied()
    }

    /// In the last refresh.
    pub(crate) fn has_changed(&self, slot: usize) -> bool {
        self.rows[slot].changed == self.now
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().enumerate().filter(|(_, row)| row.is_alive)
    }

    pub(crate) fn refresh(&mut self, stage: &dyn Stage, depth: Depth) -> Result<(), Problem> {
        self.selection.refresh(stage.catalog(), &mut self.fields)?;
        self.free.append(&mut self.gone);
        self.changed.clear();
        self.reshaped.clear();
        self.edits.clear();
        self.now += 1;
        let mut census = Vec::with_capacity(self.census.len());
        let since = std::mem::replace(&mut self.stamp, stage.census(&mut census));
        let of_objects = since.filter(|_| matches!(depth, Depth::Written | Depth::Likely));

        let mut due = Vec::new();
        if of_objects.is_none() || census != self.census {
            self.take_census(&census, of_objects.is_none(), &mut due);
        }
        self.census = census;
        let interest = Vec::from_iter(self.selection.interest.iter().map(|&interest| match interest {
            Interest::All if depth == Depth::Written => Interest::Written,
            _ => interest,
        }));
        let is_due = |slot: &usize| {
            since.is_none_or(|since| {
                depth == Depth::Everything || stage.is_asset_written(self.rows[*slot].id, since)
            })
        };
        let due_assets = Vec::from_iter(self.assets.iter().copied().filter(is_due));
        let mut assets = self.read(stage, |pass| {
            pass.read(0, Due::Globals(of_objects, depth));
            due.into_iter().for_each(|slot| pass.read(slot, Due::Object));
            if let Some(since) = of_objects {
                stage.written(since, &interest, &mut |written| pass.read_written(written));
            }
            due_assets.into_iter().for_each(|slot| pass.read(slot, Due::Asset));
        });
        while !assets.is_empty() {
            let known = self.assets.len();
            for asset in assets {
                if self.slot_of(asset).is_none() {
                    let slot = self.add_row(asset, Origin::Asset);
                    self.assets.push(slot);
                }
            }
            let new = self.assets[known..].to_vec();
            assets = self.read(stage, |pass| new.into_iter().for_each(|slot| pass.read(slot, Due::Asset)));
        }
        if of_objects.is_none() {
            self.drop_unused_assets();
        }
        Ok(())
    }

    /// Adds and removes rows, and notes those that must be read whole.
    fn take_census(&mut self, census: &[(ObjectId, u32)], is_all_due: bool, due: &mut Vec<usize>) {
        let mut is_there = vec![false; self.rows.len() + census.len()];
        for &(object, shape) in census {
            let slot = self.slot_of(object).unwrap_or_else(|| self.add_row(object, Origin::Object));
            is_there[slot] = true;
            if self.rows[slot].shape.replace(shape) != Some(shape) || is_all_due {
                due.push(slot);
            }
        }
        self.remove_where(|slot, row| row.origin == Origin::Object && !is_there[slot]);
    }

    /// Gives the assets that the rows refer to.
    fn read(&mut self, stage: &dyn Stage, read: impl FnOnce(&mut Pass<'_>)) -> Vec<ObjectId> {
        let (mut assets, dependencies) = (Vec::new(), self.selection.dependencies.clone());
        let Self { fields, edits, now, selection, rows, slots, changed, reshaped, sounds, .. } = self;
        let context = Context {
            stage,
            fields,
            dependencies: &dependencies,
            assets: &mut assets,
            edits,
            slot: 0,
            now: *now,
        };
        read(&mut Pass { reader: RowReader { context, selection }, rows, slots, changed, reshaped, sounds });
        assets
    }

    fn add_row(&mut self, id: ObjectId, origin: Origin) -> usize {
        self.births += 1;
        let (row, slot) = (Row::new(id, origin, self.births), self.free.pop().unwrap_or(self.rows.len()));
        match self.rows.get_mut(slot) {
            Some(old) => *old = row,
            None => self.rows.push(row),
        }
        self.slots.insert(id, slot);
        slot
    }

    fn remove_where(&mut self, is_gone: impl Fn(usize, &Row) -> bool) {
        for (slot, row) in
            self.rows.iter_mut().enumerate().filter(|(slot, row)| row.is_alive && is_gone(*slot, row))
        {
            row.is_alive = false;
            self.slots.remove(&row.id);
            self.gone.push(slot);
            for Part { key, cells } in &row.parts {
                key.inspect(|&key| self.selection.count(key, [cells.len(), 0]));
            }
        }
    }

    fn drop_unused_assets(&mut self) {
        if self.assets.is_empty() {
            return;
        }
        let cells = self.living().flat_map(|(_, row)| row.cells());
        let used = HashSet::<ObjectId>::from_iter(cells.filter_map(Cell::target));
        self.remove_where(|_, row| row.origin == Origin::Asset && !used.contains(&row.id));
        self.assets.retain(|&slot| self.rows[slot].is_alive);
        self.changed.retain(|&slot| self.rows[slot].is_alive);
        self.reshaped.retain(|&slot| self.rows[slot].is_alive);
    }

    /// The cells that a type would have with this value.
    pub(crate) fn cells_of(
        &mut self,
        stage: &dyn Stage,
        key: TypeKey,
        value: &dyn PartialReflect,
    ) -> Vec<Cell> {
        let (mut cells, assets, edits) = (Vec::new(), &mut Vec::new(), &mut Vec::new());
        if let Some(root) = self.selection.of(key).and_then(|treatment| treatment.root) {
            let (fields, dependencies) = (&mut self.fields, &self.selection.dependencies);
            let mut context = Context { stage, fields, dependencies, assets, edits, slot: 0, now: 0 };
            context.update(&mut cells, |reader| _ = reader.read(root, value));
        }
        cells
    }

    /// The name under which `exclude` would leave a cell out, if it hides something of the game's.
    pub(crate) fn unread(&self, cell: &Cell) -> Option<String> {
        let column = &self.fields.columns[self.fields.info(cell.field).column];
        // A time of the wall clock differs in each run, and so is left out on purpose.
        let is_hidden = matches!(&cell.content, Content::Opaque(type_name) if type_name != "Instant");
        (is_hidden && column.root.owner == Owner::Game).then(|| {
            let name = Field { aspect: Aspect::Value, ..column.field.clone() }.to_string();
            name.split('[')
                .next()
                .filter(|start| !start.contains('<') || start.contains('>'))
                .unwrap_or(&name)
                .to_owned()
        })
    }

    pub(crate) fn has_ignored_field(value: &dyn PartialReflect, dependencies: &Dependencies) -> bool {
        ignored::field(value, dependencies).is_some()
    }

    pub(crate) fn is_property(&self, cell: &Cell, property: Property) -> bool {
        self.fields.root_of(cell.field).name == property.0
    }
}
