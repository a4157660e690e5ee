//! Taking a reflected value apart into the fields of a baseline.

use std::collections::BTreeMap;

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::baseline::{Aspect, Field, Value, mix};

use super::census::{Census, Group};
use super::fields::{FieldId, Fields, NodeId};
use crate::stage::{ObjectId, Reference, Stage, TICK};
use crate::value::leaf::{Leaf, Number};
use crate::value::show::{self, Writer};
use crate::value::{is_option, parts};

/// The most items of a collection that are kept one by one.
const SHORT: usize = 32;

/// A key, or none for an index, and its item.
type Entry<'v> = (Option<&'v dyn PartialReflect>, Option<&'v dyn PartialReflect>);

pub(super) struct Reader<'a> {
    pub(super) stage: &'a dyn Stage,
    pub(super) census: &'a Census,
    pub(super) fields: &'a mut Fields,
    pub(super) found: Vec<(FieldId, Value)>,
}

impl Reader<'_> {
    /// Of a type that is not reflected, only its presence is known.
    pub(super) fn read_type(&mut self, name: &str, value: Option<&dyn PartialReflect>) {
        let node = self.fields.of_type(name);
        self.found.push(((node, Aspect::Presence), Value::Present));
        if let Some(value) = value {
            self.read(node, value);
        }
    }

    /// Unless the object's path says which it is.
    pub(super) fn read_parent(&mut self, object: ObjectId) {
        let Some(parent) = self.stage.parent(object) else { return };
        let Some(group) = self.census.group_of(parent).filter(|group| !group.is_named()) else { return };
        // Its number would change with each node that is added to a layout.
        let is_layout = group.is_anonymous && self.stage.place(parent).is_none();
        let value = if is_layout { Value::Word("(untagged)".to_owned()) } else { self.reference(parent) };
        let node = self.fields.of_type(Field::PARENT);
        self.found.push(((node, Aspect::Value), value));
    }

    /// Unless the object's kind says it all.
    pub(super) fn read_tag(&mut self, object: ObjectId, group: &Group) {
        if let Some(tag) = self.stage.tag(object).filter(|_| group.is_numbered) {
            let node = self.fields.of_type(Field::TAG);
            self.found.push(((node, Aspect::Value), Value::Text(tag.to_owned())));
        }
    }

    fn reference(&self, object: ObjectId) -> Value {
        let target = self.census.target(self.stage, object);
        target.map_or_else(
            || Value::Word("(not covered)".to_owned()),
            |target| Value::Reference(Box::new(target)),
        )
    }

    fn read(&mut self, node: NodeId, value: &dyn PartialReflect) {
        if self.fields.is_excluded(node) {
            return;
        }
        let shape = value.reflect_ref();
        let leaf = matches!(shape, ReflectRef::Opaque(_)).then(|| Leaf::of(value)).flatten();
        let whole = match leaf.map(of_leaf).or_else(|| vector(value, &shape)) {
            Some(whole) => Some(whole),
            None => match self.stage.reference(value) {
                Some(Reference::Object(object)) => Some(self.reference(object)),
                Some(Reference::Named(name)) => (name != TICK).then_some(Value::Word(name)),
                None => self.read_parts(node, value, shape),
            },
        };
        self.found.extend(whole.map(|whole| ((node, Aspect::Value), whole)));
    }

    /// Gives what the value has to say beside its parts.
    fn read_parts(
        &mut self,
        node: NodeId,
        value: &dyn PartialReflect,
        shape: ReflectRef<'_>,
    ) -> Option<Value> {
        match shape {
            ReflectRef::Struct(record) => {
                for at in 0..record.field_len() {
                    self.read_inside(node, record.name_at(at)?, record.field_at(at)?);
                }
            }
            ReflectRef::TupleStruct(wrapper) if wrapper.field_len() == 1 => {
                self.read(node, wrapper.field(0)?)
            }
            ReflectRef::TupleStruct(_) | ReflectRef::Tuple(_) => {
                for (at, part) in parts(value).into_iter().enumerate() {
                    self.read_inside(node, &at.to_string(), part);
                }
            }
            ReflectRef::Enum(option)
                if option.variant_name() == "Some" && is_option(value.reflect_type_path()) =>
            {
                self.read(node, option.field_at(0)?);
                let has_own_value = self.found.last().is_some_and(|(id, _)| *id == (node, Aspect::Value));
                return (!has_own_value).then(|| Value::Word("Some".to_owned()));
            }
            ReflectRef::Enum(choice) => {
                for (at, field) in choice.iter_fields().enumerate() {
                    self.read_inside(
                        node,
                        &field.name().map_or_else(|| at.to_string(), str::to_owned),
                        field.value(),
                    );
                }
                return Some(Value::Word(choice.variant_name().to_owned()));
            }
            ReflectRef::List(_) | ReflectRef::Array(_) => self.read_list(node, &parts(value)),
            ReflectRef::Map(map) => self.read_map(node, map.iter().collect()),
            ReflectRef::Set(set) => return self.read_set(node, value, set.iter().collect()),
            _ => {
                return match self.stage.sorted_set(value) {
                    Some(items) => self.read_set(node, value, items),
                    None => Some(show::plain_opaque(value).map_or_else(
                        || Value::Opaque(value.reflect_short_type_path().to_owned()),
                        Value::Word,
                    )),
                };
            }
        }
        None
    }

    fn read_inside(&mut self, outer: NodeId, step: &str, value: &dyn PartialReflect) {
        let node = self.fields.inside(outer, step);
        self.read(node, value);
    }

    fn read_list(&mut self, node: NodeId, items: &[&dyn PartialReflect]) {
        self.found.push(((node, Aspect::Length), Value::Int(items.len() as i64)));
        if items.len() > SHORT {
            return self.read_as_hashes(node, items.iter().map(|&item| (None, Some(item))));
        }
        for (at, item) in items.iter().enumerate() {
            self.read_inside(node, &format!("[{at}]"), *item);
        }
    }

    fn read_map(&mut self, node: NodeId, entries: Vec<(&dyn PartialReflect, &dyn PartialReflect)>) {
        self.found.push(((node, Aspect::Length), Value::Int(entries.len() as i64)));
        if !self.can_be_listed(node, entries.iter().map(|(key, _)| *key)) {
            return self.read_as_hashes(node, entries.into_iter().map(|(key, item)| (Some(key), Some(item))));
        }
        for (key, item) in entries {
            let entry = self.fields.inside(node, &format!("[{}]", Writer::exact(self.stage).line(key)));
            // An item may have no field at all.
            self.found.push(((entry, Aspect::Presence), Value::Present));
            self.read(entry, item);
        }
    }

    fn read_set(
        &mut self,
        node: NodeId,
        set: &dyn PartialReflect,
        items: Vec<&dyn PartialReflect>,
    ) -> Option<Value> {
        if self.can_be_listed(node, items.iter().copied()) {
            return Some(Value::Word(Writer::exact(self.stage).line(set)));
        }
        self.found.push(((node, Aspect::Length), Value::Int(items.len() as i64)));
        self.read_as_hashes(node, items.into_iter().map(|item| (Some(item), None)));
        None
    }

    /// Whether the keys are few, and their text tells them apart.
    fn can_be_listed<'v>(
        &mut self,
        node: NodeId,
        mut keys: impl ExactSizeIterator<Item = &'v dyn PartialReflect>,
    ) -> bool {
        let is_plain = |(_, value): &(FieldId, Value)| match value {
            Value::Word(word) => !word.starts_with('('),
            value => !matches!(value, Value::Reference(_) | Value::Opaque(_)),
        };
        keys.len() <= SHORT && keys.all(|key| self.apart(node, "[key]", key).iter().all(is_plain))
    }

    /// The fields of a value, which are not added to those found.
    fn apart(&mut self, outer: NodeId, step: &str, value: &dyn PartialReflect) -> Vec<(FieldId, Value)> {
        let start = self.found.len();
        self.read_inside(outer, step, value);
        self.found.split_off(start)
    }

    /// One hash for each field of the items. A key or an index goes into the hashes of its item.
    fn read_as_hashes<'v>(&mut self, node: NodeId, entries: impl Iterator<Item = Entry<'v>>) {
        let mut sums: BTreeMap<FieldId, u32> = BTreeMap::new();
        for ((key, item), index) in entries.zip(0_u32..) {
            let of_key = key.map(|key| self.apart(node, "[key]", key));
            let hashes = of_key.iter().flatten().map(|(_, value)| value.hash());
            let salt = if key.is_some() { hashes.fold(0, mix) } else { index };
            let of_item = item.map(|item| self.apart(node, "[*]", item));
            for (id, value) in of_key.into_iter().chain(of_item).flatten() {
                let sum = sums.entry(id).or_default();
                *sum = sum.wrapping_add(mix(value.hash(), salt));
            }
        }
        self.found.extend(sums.into_iter().map(|(id, sum)| (id, Value::Hash(sum))));
    }
}

fn of_leaf(leaf: Leaf<'_>) -> Value {
    match leaf {
        Leaf::Bool(flag) => Value::Bool(flag),
        Leaf::Number(Number::Int(int)) => {
            i64::try_from(int).map_or_else(|_| Value::Word(int.to_string()), Value::Int)
        }
        Leaf::Number(Number::F32(float)) => Value::float(float),
        Leaf::Number(Number::F64(double)) => Value::double(double),
        Leaf::Text(text) => Value::Text(text.into_owned()),
    }
}

/// One of glam's vectors or quaternions of `f32`.
fn vector(value: &dyn PartialReflect, shape: &ReflectRef<'_>) -> Option<Value> {
    let ReflectRef::Struct(record) = shape else { return None };
    if record.name_at(0) != Some("x") || !value.reflect_type_path().starts_with("glam::") {
        return None;
    }
    let mut floats = [0.0; 4];
    let floats = floats.get_mut(..record.field_len())?;
    for (at, float) in floats.iter_mut().enumerate() {
        *float = *record.field_at(at)?.try_downcast_ref()?;
    }
    Some(Value::floats(floats))
}
