//! Taking a reflected value apart into cells. Users store their hashes, so what is taken of a value must never change: see
//! docs/stored-formats.md.

mod collections;

use std::sync::Arc;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::baseline::{Aspect, Content, Owner, blend};

use super::fields::{FieldId, Fields, NodeId};
use super::record::{Member, Record};
use super::{Cell, Edit, ignored};
use crate::catalog::Dependencies;
use crate::maps::HashMap;
use crate::stage::{ObjectId, Stage, Whole};
use crate::value::leaf::{Leaf, Number};
use crate::value::show;
use crate::value::{is_option, parts};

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

/// What all readers of one refresh share.
pub(super) struct Context<'a> {
    pub(super) stage: &'a dyn Stage,
    pub(super) fields: &'a mut Fields,
    pub(super) dependencies: &'a Dependencies,
    /// The assets that handles have led to.
    pub(super) assets: &'a mut Vec<ObjectId>,
    pub(super) edits: &'a mut Vec<Edit>,
    /// That of the row that is being read.
    pub(super) slot: u32,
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
    displaced: Option<HashMap<FieldId, Cell>>,
}

impl<'c> Context<'c> {
    pub(super) fn update(&mut self, cells: &mut Vec<Cell>, read: impl FnOnce(&mut Reader<'_, 'c>)) {
        let mut reader = Reader { context: self, cells, done: 0, displaced: None };
        read(&mut reader);
        let Reader { context, cells, done, displaced } = reader;
        if done < cells.len() || displaced.is_some() {
            context
                .note_gone(cells.drain(done..).chain(displaced.into_iter().flat_map(HashMap::into_values)));
        }
    }

    /// Writes a struct's plain fields over their cells. `None` unless those are all the fields, and all the cells.
    #[inline]
    pub(super) fn revise(
        &mut self,
        node: NodeId,
        cells: &mut [Cell],
        value: &dyn PartialReflect,
    ) -> Option<()> {
        self.fields.record(node)?.revise(value, cells, |cell, of_content| {
            let (field, hash) = (cell.field, blend(of_content, self.fields.info(cell.field).salt));
            self.edits.push(Edit {
                slot: self.slot,
                field,
                hashes: [Some(cell.hash), Some(hash)],
                is_plain: true,
            });
            (cell.hash, cell.changed) = (hash, self.now);
        })
    }

    pub(super) fn note_gone(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let slot = self.slot;
        let edit =
            |cell: Cell| Edit { slot, field: cell.field, hashes: [Some(cell.hash), None], is_plain: false };
        self.edits.extend(cells.into_iter().map(edit));
    }
}

impl Reader<'_, '_> {
    pub(super) fn fields(&mut self) -> &mut Fields {
        self.context.fields
    }

    #[inline(always)]
    pub(super) fn put(&mut self, node: NodeId, aspect: Aspect, content: Content) {
        let field = self.context.fields.field(node, aspect);
        self.put_field(field, content);
    }

    #[inline(always)]
    fn put_field(&mut self, field: FieldId, content: Content) {
        if self.cells.get(self.done).is_some_and(|old| old.field == field && is_same(&old.content, &content))
        {
            self.done += 1;
        } else {
            self.place(field, blend(content.hash(), self.context.fields.info(field).salt), content);
        }
    }

    /// Makes no copy of a text that has not changed.
    fn put_text(&mut self, node: NodeId, text: &str, wrap: fn(String) -> Content) {
        let field = self.context.fields.field(node, Aspect::Value);
        let has_text = |old: &Cell| {
            old.field == field
                && matches!(&old.content, Content::Text(known) | Content::Word(known) if known == text)
        };
        if self.cells.get(self.done).is_some_and(has_text) {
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
                for old in self.cells.drain(self.done..) {
                    // The references in a long collection share a field.
                    let twin = self.displaced.get_or_insert_default().insert(old.field, old);
                    self.context.note_gone(twin);
                }
                self.cells.push(cell);
                self.displaced.as_mut().and_then(|displaced| displaced.remove(&field))
            }
        };
        let new = &mut self.cells[self.done];
        match old {
            Some(old) if (old.hash, &old.content) == (new.hash, &new.content) => new.changed = old.changed,
            old => self.context.edits.push(Edit {
                slot: self.context.slot,
                field,
                is_plain: old.as_ref().is_some_and(|old| old.target().or(new.target()).is_none()),
                hashes: [old.map(|old| old.hash), Some(hash)],
            }),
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
                let name = |at: usize| record.name_at(at).unwrap_or_default().to_owned();
                let known = self.context.fields.node(node).record.take();
                if let Some(members) = known.as_ref().and_then(|known| known.members(value)) {
                    for member in members {
                        match member {
                            Member::Plain(field, content) => self.put_field(field, content),
                            Member::Other(at) => {
                                record.field_at(at).map(|part| self.read_inside(node, at, || name(at), part));
                            }
                        }
                    }
                } else {
                    for at in 0..record.field_len() {
                        record.field_at(at).map(|part| self.read_inside(node, at, || name(at), part));
                    }
                }
                let fields = &mut *self.context.fields;
                let mut field_of = |at: usize| {
                    let inner = fields.numbered(node, at, || name(at));
                    (!fields.node(inner).is_excluded).then(|| fields.field(inner, Aspect::Value))
                };
                let known = known.unwrap_or_else(|| Arc::new(Record::of(value, record, &mut field_of)));
                fields.node(node).record = Some(known);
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
}

/// As `==`, which is not inlined, and so would not know the variant.
#[inline(always)]
fn is_same(old: &Content, new: &Content) -> bool {
    match (old, new) {
        (Content::Present, Content::Present) => true,
        (Content::Bool(old), Content::Bool(new)) => old == new,
        (Content::Int(old), Content::Int(new)) => old == new,
        (Content::Float(old), Content::Float(new)) => old == new,
        (Content::Vec2(old), Content::Vec2(new)) => old == new,
        (Content::Vec3(old), Content::Vec3(new)) => old == new,
        (Content::Vec4(old), Content::Vec4(new)) => old == new,
        _ => old == new,
    }
}

#[inline]
pub(super) fn of_number(number: Number) -> Content {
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
