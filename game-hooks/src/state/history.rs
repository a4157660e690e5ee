//! Samples of the gameplay state, for a baseline of version 1 and for the outline of a newer one. Users store them, so what is taken of a value must never
//! change: see docs/stored-formats.md.

mod census;
mod choice;
mod facts;
mod fields;
mod reader;

use std::collections::BTreeMap;

use retake_format::baseline::{Aspect, Cells, Field, History, Kind, KindHistory, Track, Value};
use retake_format::model::Baseline;
use retake_protocol::{Problem, TypeRole};

use self::census::Census;
use self::choice::Choice;
pub(crate) use self::facts::Surveyor;
use self::fields::{FieldId, Fields};
use self::reader::Reader;
use crate::catalog::{Dependencies, TypeKey};
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage};

/// The most objects of a kind whose values are kept one by one.
const FEW: usize = 8;
/// The same for objects that neither a tag nor one of the game's components tells apart. New ones can be
/// told from recorded ones only by their values.
const FEW_ANONYMOUS: usize = 32;
/// The same for those that have no place either, as in a menu. They seldom change, so they cost little.
const FEW_UNPLACED: usize = 512;

/// Takes samples, and gives what has changed from each to the next.
#[derive(Clone)]
pub(crate) struct Sampler {
    choice: Choice,
    fields: Fields,
    last: BTreeMap<Kind, Table>,
    /// The kinds that have died out. They are apart, so that no sample has to go through them.
    extinct: BTreeMap<Kind, Table>,
    last_frame: Option<u64>,
}

/// The objects of one kind on one frame.
#[derive(Clone, Default)]
struct Table {
    count: u32,
    anchor: u32,
    columns: HashMap<FieldId, Cells>,
}

/// Each field's values, with the rows that have it.
#[derive(Default)]
struct Rows {
    count: usize,
    columns: BTreeMap<FieldId, Vec<Value>>,
}

impl Sampler {
    pub(crate) fn new(baseline: &Baseline, dependencies: Dependencies) -> Self {
        Self {
            choice: Choice::new(baseline, dependencies),
            fields: Fields::new(baseline),
            last: BTreeMap::new(),
            extinct: BTreeMap::new(),
            last_frame: None,
        }
    }

    /// Samples this frame, unless that has been done.
    pub(crate) fn sample(
        &mut self,
        stage: &dyn Stage,
        frame: u64,
        is_last: bool,
    ) -> Result<History, Problem> {
        let mut history = History { has_ended: is_last, ..History::default() };
        if self.last_frame.replace(frame) != Some(frame) {
            history.frames.push(frame);
            history.types = self.choice.refresh(stage.catalog())?;
            let tables = self.tables(stage)?;
            history.kinds = self.changes(tables, frame);
        }
        Ok(history)
    }

    fn tables(&mut self, stage: &dyn Stage) -> Result<BTreeMap<Kind, Table>, Problem> {
        let mut census = Census::take(stage, &self.choice);
        census.excess.take().map_or(Ok(()), Err)?;
        let mut reader = Reader { stage, census: &census, fields: &mut self.fields, found: Vec::new() };
        let mut tables = BTreeMap::new();
        for (kind, role) in [(Kind::States, TypeRole::State), (Kind::Resources, TypeRole::Resource)] {
            let keys = stage.catalog().in_role(role).map(|(key, _)| key);
            read(&mut reader, &self.choice, None, keys.filter(|&key| stage.has(None, key)));
            let mut rows = Rows::default();
            rows.add(&mut reader.found);
            tables.insert(kind, rows.into_table(FEW, reader.fields));
        }
        for group in census.groups().filter(|group| !group.objects.is_empty()) {
            let mut rows = Rows::default();
            for &object in &group.objects {
                read(&mut reader, &self.choice, Some(object), stage.components(object).into_iter());
                if !reader.found.is_empty() {
                    reader.read_parent(object);
                    reader.read_tag(object, group);
                    rows.add(&mut reader.found);
                }
            }
            let few = match (group.is_anonymous, stage.place(group.objects[0])) {
                (false, _) => FEW,
                (true, Some(_)) => FEW_ANONYMOUS,
                (true, None) => FEW_UNPLACED,
            };
            tables.insert(group.kind.clone(), rows.into_table(few, reader.fields));
        }
        tables.retain(|_, table| table.count > 0);
        Ok(tables)
    }

    fn changes(&mut self, mut tables: BTreeMap<Kind, Table>, frame: u64) -> BTreeMap<Kind, KindHistory> {
        // A kind that has died out keeps its columns, as its tracks do.
        for (kind, last) in &self.last {
            if !tables.contains_key(kind) {
                tables.insert(
                    kind.clone(),
                    Table { count: 0, anchor: last.anchor, columns: last.columns.clone() },
                );
            }
        }
        let mut changes = BTreeMap::new();
        for (kind, table) in tables {
            let last = self.last.remove(&kind).or_else(|| self.extinct.remove(&kind)).unwrap_or_default();
            let number = |old: u32, new: u32| Track(Vec::from_iter((old != new).then_some((frame, new))));
            let changed = table.columns.iter().filter(|(id, cells)| last.columns.get(id) != Some(cells));
            let gone = last.columns.keys().filter(|id| !table.columns.contains_key(id));
            let change = KindHistory {
                count: number(last.count, table.count),
                anchor: number(last.anchor, table.anchor),
                fields: (changed.map(|(id, cells)| (*id, cells.clone())))
                    .chain(gone.map(|id| (*id, Cells::default())))
                    .map(|(id, cells)| (self.fields.name(id), Track(vec![(frame, cells)])))
                    .collect(),
            };
            if change != KindHistory::default() {
                changes.insert(kind.clone(), change);
            }
            if table.count > 0 { &mut self.last } else { &mut self.extinct }.insert(kind, table);
        }
        changes
    }
}

fn read(
    reader: &mut Reader<'_>,
    choice: &Choice,
    holder: Option<ObjectId>,
    keys: impl Iterator<Item = TypeKey>,
) {
    for key in keys {
        if let Some(name) = choice.covered_name(key) {
            reader.read_type(name, reader.stage.value(holder, key));
        }
    }
}

impl Rows {
    /// Takes one object's values, if it has any.
    fn add(&mut self, found: &mut Vec<(FieldId, Value)>) {
        let row = self.count;
        self.count += usize::from(!found.is_empty());
        for (id, value) in found.drain(..) {
            let column = self.columns.entry(id).or_default();
            column.resize(row, Value::Absent);
            column.push(value);
        }
    }

    fn into_table(mut self, few: usize, fields: &Fields) -> Table {
        for column in self.columns.values_mut() {
            column.resize(self.count, Value::Absent);
        }
        let count = self.count as u32;
        if self.count <= few {
            let columns = self.columns.into_iter().map(|(id, values)| (id, Cells::of(values)));
            return Table { count, anchor: 0, columns: columns.collect() };
        }
        let anchors: Vec<u32> = self.anchor(fields).iter().map(Value::hash).collect();
        let columns = self.columns.into_iter().map(|(id, values)| (id, Cells::of_crowd(values, &anchors)));
        let anchor = anchors.iter().fold(0, |sum: u32, hash| sum.wrapping_add(*hash));
        Table { count, anchor, columns: columns.collect() }
    }

    /// The column that tells a crowd's members apart best: their place, or else one of floats, or else any.
    fn anchor(&self, fields: &Fields) -> &[Value] {
        let varied = self.columns.iter().filter(|(_, values)| values.iter().any(|value| *value != values[0]));
        let rank = |field: Field, values: &[Value]| {
            let has_floats = matches!(values[0], Value::Floats(_) | Value::Float(_) | Value::Double(_));
            (field.path != "translation", !has_floats, field.aspect != Aspect::Value, field)
        };
        varied.min_by_key(|(id, values)| rank(fields.name(**id), values)).map_or(&[], |(_, values)| values)
    }
}
