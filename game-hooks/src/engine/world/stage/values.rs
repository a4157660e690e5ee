//! Reading components, resources and states.

use std::sync::Arc;

use bevy::asset::StrongHandle;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::reflect::{ReflectRef, std_traits::ReflectDefault};

use super::{WorldStage, entity, object};
use crate::catalog::{Catalog, TypeKey, Version};
use crate::engine::compat::{names, version};
use crate::engine::world::floats;
use crate::stage::{ObjectId, Part, Reference, TICK, Values, Visit};
use crate::value::sorted_set;

impl WorldStage<'_> {
    /// The entity that holds a value, and the value's component.
    pub(super) fn slot(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<(Entity, ComponentId)> {
        let component = self.types.binding(key).component?;
        Some((holder.map(entity).or_else(|| self.world.resource_entities().get(component))?, component))
    }

    fn lend<'w>(&self, holder: EntityRef<'w>, key: TypeKey) -> Option<&'w dyn PartialReflect> {
        let binding = self.types.binding(key);
        let pointer = holder.get_by_id(binding.component?).ok()?;
        // SAFETY: `Types::bind` took `from_pointer` from the registration of this very component's type, or, for
        // a `State<S>`, of the `S` that is its only field and fills it.
        Some(unsafe { version::as_reflect(binding.from_pointer.as_ref()?, pointer) }.as_partial_reflect())
    }
}

impl Values for WorldStage<'_> {
    fn catalog(&self) -> &Catalog {
        &self.types.catalog
    }

    fn having(&self, key: TypeKey) -> Vec<ObjectId> {
        let component = self.types.binding(key).component;
        self.objects_where(|it| {
            component.is_some_and(|id| it.contains(id)) && !self.is_disabled(it, component)
        })
    }

    fn components(&self, id: ObjectId) -> Vec<TypeKey> {
        let Ok(holder) = self.world.get_entity(entity(id)) else { return Vec::new() };
        holder.archetype().iter_components().filter_map(|component| self.types.key(component)).collect()
    }

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool {
        self.slot(holder, key).is_some_and(|(entity, component)| {
            self.world.get_entity(entity).is_ok_and(|it| it.contains_id(component))
        })
    }

    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        if let Some(state) = &self.types.binding(key).state {
            return Some(state.reflect(self.world)?.as_partial_reflect());
        }
        self.lend(self.world.get_entity(self.slot(holder, key)?.0).ok()?, key)
    }

    fn visit_gameplay(&self, version: Version, visit: Visit<'_>) {
        let mut parts: Vec<Part<'_>> = Vec::new();
        // Objects with a disabling component of the game's own count here: stored checksums depend on that.
        for archetype in self.object_archetypes() {
            let keys = archetype.iter_components().filter_map(|component| self.types.key(component));
            let covered: Vec<TypeKey> =
                keys.filter(|&key| self.catalog()[key].is_in_checksum(version)).collect();
            for entry in archetype.entities().iter().filter(|_| !covered.is_empty()) {
                let holder = self.world.entity(entry.id());
                parts.clear();
                parts.extend(covered.iter().filter_map(|&key| Some((key, self.lend(holder, key)?))));
                visit(object(entry.id()), holder.get::<Name>().map(Name::as_str), &parts);
            }
        }
    }

    fn visit_floats(&self, value: &dyn PartialReflect, visit: &mut dyn FnMut(&[f32])) -> bool {
        floats::visit(value, visit)
    }

    fn reference(&self, value: &dyn PartialReflect) -> Option<Reference> {
        let named = |name: &str| Some(Reference::Named(name.to_owned()));
        match value.reflect_ref() {
            ReflectRef::Opaque(_) => {
                let &target = value.try_downcast_ref::<Entity>()?;
                if self.world.get_entity(target).is_ok() {
                    Some(Reference::Object(object(target)))
                } else {
                    named("(gone)")
                }
            }
            // It counts the systems that have run, of which a window has more.
            ReflectRef::Struct(_) => value.try_downcast_ref::<Tick>().and_then(|_| named(TICK)),
            ReflectRef::TupleStruct(_) => named(value.try_downcast_ref::<Name>()?.as_str()),
            // Handles and asset ids. The variant is tested first, since a generic type's path is slow to get.
            ReflectRef::Enum(choice)
                if matches!(choice.variant_name(), "Strong" | "Uuid" | "Index")
                    && names::ASSET_HANDLES.matches(value.reflect_type_path()) =>
            {
                let strong =
                    choice.field_at(0).and_then(|field| field.try_downcast_ref::<Arc<StrongHandle>>());
                match strong
                    .map(|strong| UntypedHandle::Strong(Arc::clone(strong)))
                    .as_ref()
                    .and_then(UntypedHandle::path)
                {
                    Some(path) => named(&path.to_string().replace('\\', "/")),
                    None if choice.variant_name() == "Uuid" => named("(built in)"),
                    None => named("(no path)"),
                }
            }
            _ => None,
        }
    }

    fn sorted_set<'v>(&self, value: &'v dyn PartialReflect) -> Option<Vec<&'v dyn PartialReflect>> {
        sorted_set::of::<Entity>(value).or_else(|| sorted_set::of_plain_items(value))
    }

    fn place(&self, id: ObjectId) -> Option<[f32; 3]> {
        self.world.get::<Transform>(entity(id)).map(|it| it.translation.to_array())
    }

    fn default_value(&self, key: TypeKey) -> Option<Box<dyn PartialReflect>> {
        let type_id = self.types.binding(key).type_id.filter(|_| !self.catalog()[key].own)?;
        let registry = self.world.get_resource::<AppTypeRegistry>()?.read();
        Some(registry.get_type_data::<ReflectDefault>(type_id)?.default().into_partial_reflect())
    }
}
