//! Reflected values: reaching into them, reading text as them, comparing and showing them.

pub(crate) mod assign;
pub(crate) mod compare;
pub(crate) mod leaf;
pub(crate) mod parse;
pub(crate) mod path;
pub(crate) mod ron;
pub(crate) mod show;
pub(crate) mod sorted_set;
mod split;

use bevy_reflect::{PartialReflect, ReflectRef};

/// The fields or elements of a value, in order. Maps, sets and opaque values have none.
pub(crate) fn parts(value: &dyn PartialReflect) -> Vec<&dyn PartialReflect> {
    match value.reflect_ref() {
        ReflectRef::Struct(value) => {
            (0..value.field_len()).filter_map(|index| value.field_at(index)).collect()
        }
        ReflectRef::TupleStruct(value) => value.iter_fields().collect(),
        ReflectRef::Tuple(value) => value.iter_fields().collect(),
        ReflectRef::List(value) => value.iter().collect(),
        ReflectRef::Array(value) => value.iter().collect(),
        ReflectRef::Enum(value) => value.iter_fields().map(|field| field.value()).collect(),
        _ => Vec::new(),
    }
}

pub(crate) fn is_option(type_path: &str) -> bool {
    type_path.starts_with("core::option::Option<")
}

/// What is inside `Some` or a tuple struct of one field. Replays see through both.
pub(crate) fn inner(value: &dyn PartialReflect) -> Option<&dyn PartialReflect> {
    match value.reflect_ref() {
        ReflectRef::TupleStruct(wrapper) if wrapper.field_len() == 1 => wrapper.field(0),
        ReflectRef::Enum(option) if is_option(value.reflect_type_path()) => option.field_at(0),
        _ => None,
    }
}

/// The value inside all its wrappers.
pub(crate) fn innermost(value: &dyn PartialReflect) -> &dyn PartialReflect {
    inner(value).map_or(value, innermost)
}
