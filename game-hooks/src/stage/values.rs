//! Reading components, resources and states.

use std::any::TypeId;

use bevy_reflect::{PartialReflect, TypeInfo};
use retake_protocol::Problem;

use super::hierarchy::{Hierarchy, ObjectId};
use crate::catalog::{Catalog, TypeKey, Version};
use crate::value::sorted_set::SortedSet;

/// A value that stands for something else, and whose own fields differ from run to run.
#[cfg_attr(not(engine), expect(dead_code, reason = "only an engine has such values"))]
pub(crate) enum Reference {
    Object(ObjectId),
    /// An asset's path, or a word for what has no stable name.
    Named(String),
}

/// The name of every change tick.
pub(crate) const TICK: &str = "(tick)";

/// A component's type and value.
pub(crate) type Part<'a> = (TypeKey, &'a dyn PartialReflect);

/// Takes an object, its tag and some of its components.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(ObjectId, Option<&str>, &[Part<'_>]);

pub(crate) trait Values: Hierarchy {
    fn catalog(&self) -> &Catalog;

    fn components(&self, object: ObjectId) -> Vec<TypeKey>;

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool;

    /// `None` when it is absent or not reflected.
    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect>;

    fn having(&self, key: TypeKey) -> Vec<ObjectId> {
        let mut objects = self.objects();
        objects.retain(|&object| self.has(Some(object), key));
        objects
    }

    /// Visits each object's tag and the components that checksums cover.
    fn visit_gameplay(&self, version: Version, visit: Visit<'_>) {
        for object in self.objects() {
            let covered = self
                .components(object)
                .into_iter()
                .filter(|&key| self.catalog()[key].is_in_checksum(version));
            let parts: Vec<Part<'_>> =
                covered.filter_map(|key| Some((key, self.value(Some(object), key)?))).collect();
            visit(object, self.tag(object), &parts);
        }
    }

    /// For a common struct of nothing but `f32`s, gives them all in the order of its fields, and says true.
    /// It is much faster than reflection.
    fn visit_floats(&self, _value: &dyn PartialReflect, _visit: &mut dyn FnMut(&[f32])) -> bool {
        false
    }

    fn reference(&self, _value: &dyn PartialReflect) -> Option<Reference> {
        None
    }

    /// Whether [`Self::reference`] names the values of this type.
    fn is_reference(&self, _info: &TypeInfo) -> bool {
        false
    }

    /// The value of such a type that has this name.
    fn reference_to(&self, _name: &str, _info: &TypeInfo) -> Result<Box<dyn PartialReflect>, Problem> {
        Err(super::needs_engine("make a reference", "bevy-0-NN"))
    }

    /// The engine's id of an object, from the number that it is stored as.
    fn entity_of_bits(&self, _bits: u64) -> Option<Box<dyn PartialReflect>> {
        None
    }

    /// That of a type that the game has registered.
    fn type_info(&self, _id: TypeId) -> Option<&'static TypeInfo> {
        None
    }

    /// That of a resource or a state, even while it is absent if the engine knows it.
    fn info_of(&self, key: TypeKey) -> Option<&'static TypeInfo> {
        self.value(None, key)?.get_represented_type_info()
    }

    /// The way into a `BTreeSet`, if its type is one that can be named here.
    fn sorted_set_of(&self, id: TypeId) -> Option<SortedSet> {
        SortedSet::of_plain_items(id)
    }

    /// The items of such a set.
    fn sorted_set<'v>(&self, value: &'v dyn PartialReflect) -> Option<Vec<&'v dyn PartialReflect>> {
        Some((self.sorted_set_of(value.try_as_reflect()?.as_any().type_id())?.items)(value))
    }

    /// Where an object is within its parent, if the engine knows of such a thing.
    fn place(&self, _object: ObjectId) -> Option<[f32; 3]> {
        None
    }

    /// The default value of one of the engine's own types.
    fn default_value(&self, _key: TypeKey) -> Option<Box<dyn PartialReflect>> {
        None
    }
}
