//! Noticing a field with `#[reflect(ignore)]`, of which reflection says nothing.

use bevy_reflect::{FieldId, PartialReflect, ReflectCloneError, ReflectRef};

use crate::catalog::{Dependencies, crate_of};
use crate::value::parts;

/// The name of the first such field that holds data, in a value of one of the game's own types.
pub(super) fn field(value: &dyn PartialReflect, dependencies: &Dependencies) -> Option<String> {
    let (path, is_enum) = match value.reflect_ref() {
        ReflectRef::Struct(_) | ReflectRef::TupleStruct(_) => (value.reflect_type_path(), false),
        ReflectRef::Enum(_) => (value.reflect_type_path(), true),
        _ => return None,
    };
    let shown: usize = parts(value).into_iter().map(size_of_val).sum();
    let is_foreign = dependencies.have(path) || ["core", "glam"].contains(&crate_of(path));
    if is_foreign || shown == size_of_val(value) {
        return None;
    }
    // Cloning by reflection stops at such a field, unless the type clones itself.
    match value.reflect_clone() {
        Err(ReflectCloneError::FieldNotCloneable { field, container_type_path, .. })
            if container_type_path == path =>
        {
            Some(match field {
                FieldId::Named(name) => name.into_owned(),
                FieldId::Unnamed(index) => index.to_string(),
            })
        }
        // Rust orders fields so that only the last needs padding.
        _ => (!is_enum && size_of_val(value) > shown.next_multiple_of(align_of_val(value)))
            .then(|| "ignored".to_owned()),
    }
}
