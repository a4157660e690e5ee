//! Taking a reflected value apart into cells. Users store their hashes, so what is taken of a value must never change: see
//! docs/stored-formats.md.

use std::collections::BTreeMap;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::baseline::{Aspect, Content, Owner, blend};

use super::fields::{FieldId, Fields, NodeId};
use super::{Cell, ignored};
use crate::catalog::Dependencies;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage, Whole};
use crate::value::leaf::{Leaf, Number};
use crate::value::show::{self, Writer};
use crate::value::{is_option, parts};

/// The most items of a collection that get cells of their own.
const SHORT: usize = 256;

/// How the values in one place are read.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Float,
    Leaf,
    Engines(Whole),
    /// One of glam's vectors or quaternions of `f32`.
    Vector,
    Optional,
    /// With the place of a field that reflection ignores, if it has one.
    Composite(Option<NodeId>),
}

/// A key, or none for an index, and its item.
type Entry<'v> = (Option<&'v dyn PartialReflect>, Option<&'v dyn PartialReflect>);

/// What all readers of one refresh share.
pub(super) struct Context<'a> {
    pub(super) stage: &'a dyn Stage,
    pub(super) fields: &'a mut Fields,
    pub(super) dependencies: &'a Dependencies,
    /// The assets that handles have led to.
    pub(super) assets: &'a mut Vec<ObjectId>,
    /// The fields that the reading has changed.
    pub(super) changed: &'a mut Vec<FieldId>,
    /// The number of the refresh.
    pub(super) now: u64,
}

/// Brings one list of cells up to date. Most values keep their shape, so each cell is looked for where it was.
pub(super) struct Reader<'a, 'c> {
    context: &'a mut Context<'c>,
    cells: &'a mut Vec<Cell>,
    /// How many cells are up to date.
    done: usize,
    /// The old cells from the first that has lost its place.
    displaced: HashMap<FieldId, Cell>,
}

impl<'c> Context<'c> {
    pub(super) fn update(&mut self, cells: &mut Vec<Cell>, read: impl FnOnce(&mut Reader<'_, 'c>)) {
        let mut reader = Reader { context: self, cells, done: 0, displaced: HashMap::default() };
        read(&mut reader);
        let Reader { context, cells, done, displaced } = reader;
        context.changed.extend(cells.drain(done..).map(|cell| cell.field).chain(displaced.into_keys()));
    }
}

impl Reader<'_, '_> {
    pub(super) fn fields(&mut self) -> &mut Fields {
        self.context.fields
    }

    pub(super) fn put(&mut self, node: NodeId, aspect: Aspect, content: Content) {
        let field = self.context.fields.field(node, aspect);
        if self.cells.get(self.done).is_some_and(|old| old.field == field && old.content == content) {
            self.done += 1;
        } else {
            self.place(field, blend(content.hash(), self.context.fields.info(field).salt), content);
        }
    }

    /// Makes no copy of a text that has not changed.
    fn put_text(&mut self, node: NodeId, text: &str, wrap: fn(String) -> Content) {
        let field = self.context.fields.field(node, Aspect::Value);
        let is_same = |old: &Cell| {
            old.field == field
                && matches!(&old.content, Content::Text(known) | Content::Word(known) if known == text)
        };
        if self.cells.get(self.done).is_some_and(is_same) {
            self.done += 1;
        } else {
            self.put(node, Aspect::Value, wrap(text.to_owned()));
        }
    }

    fn place(&mut self, field: FieldId, hash: u64, content: Content) {
        let mut cell = Cell { field, hash, content, changed: self.context.now };
        let old = match self.cells.get_mut(self.done).filter(|old| old.field == field) {
            Some(old) => {
                std::mem::swap(old, &mut cell);
                Some(cell)
            }
            None => {
                self.displaced.extend(self.cells.drain(self.done..).map(|old| (old.field, old)));
                self.cells.push(cell);
                self.displaced.remove(&field)
            }
        };
        let new = &mut self.cells[self.done];
        match old.filter(|old| (old.hash, &old.content) == (new.hash, &new.content)) {
            Some(old) => new.changed = old.changed,
            None => self.context.changed.push(field),
        }
        self.done += 1;
    }

    /// Says whether the value has a cell of its own, beside those of its parts.
    pub(super) fn read(&mut self, node: NodeId, value: &dyn PartialReflect) -> bool {
        let known = self.context.fields.node(node);
        if known.is_excluded {
            return true;
        }
        let form = known.form.unwrap_or_else(|| self.learn_form(node, value));
        let content = match form {
            Form::Float => value.try_downcast_ref().map(|float| Content::of_floats(&[*float])),
            Form::Leaf => match Leaf::of(value) {
                Some(Leaf::Text(text)) => {
                    self.put_text(node, &text, Content::Text);
                    None
                }
                Some(Leaf::Bool(flag)) => Some(Content::Bool(flag)),
                Some(Leaf::Number(number)) => Some(of_number(number)),
                None => None,
            },
            Form::Engines(Whole::Plain(read)) => read(value),
            Form::Engines(Whole::Handle) => {
                let content = self.context.stage.handle(value);
                if let Content::Object(asset) = content {
                    self.context.assets.push(ObjectId(asset));
                }
                Some(content)
            }
            Form::Vector => vector(value),
            Form::Optional => return self.read_option(node, value),
            Form::Composite(ignored) => {
                if let Some(ignored) = ignored {
                    self.put_text(ignored, "ignored", Content::Opaque);
                }
                return self.read_parts(node, value);
            }
        };
        if let Some(content) = content {
            self.put(node, Aspect::Value, content);
        }
        true
    }

    fn learn_form(&mut self, node: NodeId, value: &dyn PartialReflect) -> Form {
        let form = match (self.context.stage.whole(value), Leaf::of(value)) {
            (Some(whole), _) => Form::Engines(whole),
            (_, Some(Leaf::Number(Number::F32(_)))) => Form::Float,
            (_, Some(_)) => Form::Leaf,
            _ if value.reflect_type_path().starts_with("glam::") && vector(value).is_some() => Form::Vector,
            _ if is_option(value.reflect_type_path()) => Form::Optional,
            _ if matches!(value.reflect_ref(), ReflectRef::Enum(_)) => Form::Composite(None),
            _ => Form::Composite(self.ignored_in(node, value)),
        };
        *self.context.fields.node(node).form.insert(form)
    }

    fn ignored_in(&mut self, node: NodeId, value: &dyn PartialReflect) -> Option<NodeId> {
        let is_games = self.context.fields.node(node).root.owner == Owner::Game;
        let name = is_games.then(|| ignored::field(value, self.context.dependencies))??;
        let ignored = self.context.fields.named(node, &name);
        (!self.context.fields.node(ignored).is_excluded).then_some(ignored)
    }

    fn read_inside(
        &mut self,
        outer: NodeId,
        at: usize,
        step: impl FnOnce() -> String,
        value: &dyn PartialReflect,
    ) -> bool {
        let node = self.context.fields.numbered(outer, at, step);
        self.read(node, value)
    }

    fn read_option(&mut self, node: NodeId, value: &dyn PartialReflect) -> bool {
        let ReflectRef::Enum(option) = value.reflect_ref() else { return false };
        match option.field_at(0) {
            None => self.put_text(node, "None", Content::Word),
            Some(inner) if is_called_none(inner) => self.put_text(node, "Some(None)", Content::Word),
            Some(inner) if self.read_inside(node, 0, String::new, inner) => {}
            Some(_) => self.put_text(node, "Some", Content::Word),
        }
        true
    }

    fn read_parts(&mut self, node: NodeId, value: &dyn PartialReflect) -> bool {
        match value.reflect_ref() {
            ReflectRef::Struct(record) => {
                for at in 0..record.field_len() {
                    let name = || record.name_at(at).unwrap_or_default().to_owned();
                    record.field_at(at).map(|part| self.read_inside(node, at, name, part));
                }
            }
            ReflectRef::TupleStruct(wrapper) if wrapper.field_len() == 1 => {
                return wrapper.field(0).is_some_and(|inner| self.read_inside(node, 0, String::new, inner));
            }
            ReflectRef::TupleStruct(_) | ReflectRef::Tuple(_) => {
                for (at, part) in parts(value).into_iter().enumerate() {
                    self.read_inside(node, at, || at.to_string(), part);
                }
            }
            ReflectRef::Enum(choice) => {
                self.put_text(node, choice.variant_name(), Content::Word);
                // Two variants may hold different types under one name, so each has places of its own.
                let variant = self.context.fields.numbered(node, choice.variant_index(), String::new);
                let form = self
                    .context
                    .fields
                    .node(variant)
                    .form
                    .unwrap_or_else(|| Form::Composite(self.ignored_in(variant, value)));
                if let Form::Composite(Some(ignored)) = *self.context.fields.node(variant).form.insert(form) {
                    self.put_text(ignored, "ignored", Content::Opaque);
                }
                for at in 0..choice.field_len() {
                    let name = || choice.name_at(at).map_or_else(|| at.to_string(), str::to_owned);
                    choice.field_at(at).map(|part| self.read_inside(variant, at, name, part));
                }
                return true;
            }
            ReflectRef::List(_) | ReflectRef::Array(_) => self.read_list(node, &parts(value)),
            ReflectRef::Map(map) => {
                self.read_keyed(node, map.iter().map(|(key, item)| (Some(key), Some(item))).collect())
            }
            ReflectRef::Set(set) => {
                self.read_keyed(node, set.iter().map(|item| (Some(item), None)).collect())
            }
            _ => match self.context.stage.sorted_set(value) {
                Some(items) => {
                    self.read_keyed(node, items.into_iter().map(|item| (Some(item), None)).collect())
                }
                None => {
                    self.put(node, Aspect::Value, opaque(value));
                    return true;
                }
            },
        }
        false
    }

    fn read_list(&mut self, node: NodeId, items: &[&dyn PartialReflect]) {
        self.put(node, Aspect::Length, Content::Int(items.len() as i64));
        if items.len() > SHORT {
            return self.fold(node, items.iter().map(|&item| (None, Some(item))));
        }
        for (at, item) in items.iter().enumerate() {
            self.read_inside(node, at, || format!("[{at}]"), *item);
        }
    }

    /// A map or a set.
    fn read_keyed(&mut self, node: NodeId, entries: Vec<Entry<'_>>) {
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
        let known = self.context.changed.len();
        self.context.update(cells, |reader| _ = reader.read(node, value));
        self.context.changed.truncate(known);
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

fn of_number(number: Number) -> Content {
    match number {
        Number::Int(int) => i64::try_from(int).map_or_else(|_| Content::Word(int.to_string()), Content::Int),
        Number::F32(float) => Content::of_floats(&[float]),
        Number::F64(double) => Content::of_double(double),
    }
}

fn vector(value: &dyn PartialReflect) -> Option<Content> {
    let ReflectRef::Struct(record) = value.reflect_ref() else { return None };
    let mut floats = [0.0; 4];
    let floats = floats.get_mut(..record.field_len()).filter(|_| record.name_at(0) == Some("x"))?;
    for (at, float) in floats.iter_mut().enumerate() {
        *float = *record.field_at(at)?.try_downcast_ref()?;
    }
    Some(Content::of_floats(floats))
}

/// Whether it would read as an option that is empty.
fn is_called_none(value: &dyn PartialReflect) -> bool {
    match value.reflect_ref() {
        ReflectRef::Enum(choice) => choice.variant_name() == "None" && choice.field_len() == 0,
        ReflectRef::TupleStruct(wrapper) if wrapper.field_len() == 1 => {
            wrapper.field(0).is_some_and(is_called_none)
        }
        _ => false,
    }
}

fn opaque(value: &dyn PartialReflect) -> Content {
    show::readable_opaque(value)
        .map_or_else(|| Content::Opaque(value.reflect_short_type_path().to_owned()), Content::Word)
}
