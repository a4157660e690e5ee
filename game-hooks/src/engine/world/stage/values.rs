//! Reading components, resources and states.

use std::any::TypeId;
use std::sync::Arc;

use bevy::asset::StrongHandle;
use bevy::ecs::archetype::Archetype;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::reflect::{ReflectRef, TypeInfo, std_traits::ReflectDefault};
use retake_protocol::Problem;

use super::{WorldStage, entity, object};
use crate::catalog::{Catalog, TypeKey, Version};
use crate::engine::compat::{names, version};
use crate::engine::world::floats;
use crate::find;
use crate::stage::{Hierarchy, ObjectId, Part, Reference, TICK, Values, Visit};
use crate::value::parse::bad_value;
use crate::value::sorted_set::SortedSet;

impl WorldStage<'_> {
    /// The entity that holds a value, and the value's component.
    pub(super) fn slot(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<(Entity, ComponentId)> {
        let component = self.types.binding(key).component?;
        Some((holder.map(entity).or_else(|| self.world.resource_entities().get(component))?, component))
    }

    /// The only component of a widget that is no entity.
    #[cfg_attr(not(feature = "ui"), expect(unused_variables, reason = "there are no such widgets"))]
    fn of_widget(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        #[cfg(feature = "ui")]
        if let Some((name, _)) = self.types.widgets.iter().find(|(_, widgets)| *widgets == key) {
            return Some(&self.widget(holder?).filter(|widget| widget.crate_name == *name)?.facts);
        }
        None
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
        #[cfg(feature = "ui")]
        if self.types.widgets.iter().any(|(_, widgets)| *widgets == key) {
            return self.immediate().ids().into_iter().filter(|&id| self.has(Some(id), key)).collect();
        }
        let component = self.types.binding(key).component;
        // As a query of the game's would, it also finds observers and the like, which are no objects otherwise.
        let is_wanted = |archetype: &&Archetype| {
            component.is_some_and(|id| archetype.contains(id))
                && !self.is_disabled(archetype, component)
                && !self.is_retakes_observer(archetype)
        };
        let entities = self.world.archetypes().iter().filter(is_wanted).flat_map(Archetype::entities);
        entities.map(|entry| object(entry.id())).collect()
    }

    fn components(&self, id: ObjectId) -> Vec<TypeKey> {
        let Ok(holder) = self.world.get_entity(entity(id)) else {
            let keys = self.types.widgets.iter().map(|(_, key)| *key);
            return keys.filter(|&key| self.of_widget(Some(id), key).is_some()).collect();
        };
        holder.archetype().iter_components().filter_map(|component| self.types.key(component)).collect()
    }

    fn has(&self, holder: Option<ObjectId>, key: TypeKey) -> bool {
        self.slot(holder, key).is_some_and(|(entity, component)| {
            self.world.get_entity(entity).is_ok_and(|found| found.contains_id(component))
        }) || self.of_widget(holder, key).is_some()
    }

    fn value(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<&dyn PartialReflect> {
        if let Some(state) = &self.types.binding(key).state {
            return Some(state.reflect(self.world)?.as_partial_reflect());
        }
        self.of_widget(holder, key)
            .or_else(|| self.lend(self.world.get_entity(self.slot(holder, key)?.0).ok()?, key))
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

    fn is_reference(&self, info: &TypeInfo) -> bool {
        let is_handle = info.as_enum().is_ok_and(|choice| choice.contains_variant("Uuid"))
            && names::ASSET_HANDLES.matches(info.type_path());
        info.is::<Entity>() || info.is::<Name>() || info.is::<Tick>() || is_handle
    }

    fn reference_to(&self, name: &str, info: &TypeInfo) -> Result<Box<dyn PartialReflect>, Problem> {
        let refuse = |reason: &str| Err(bad_value(name, info.type_path_table().short_path(), reason));
        if info.is::<Name>() {
            return Ok(Box::new(Name::new(name.to_owned())));
        } else if !info.is::<Entity>() {
            return refuse("a replay cannot make one; <Send> a message, and have the game set it");
        }
        match Vec::from_iter(self.objects().into_iter().filter(|&object| find::path(self, object) == name))[..]
        {
            [only] => Ok(Box::new(entity(only))),
            [] => refuse("it needs an object's whole path of tags, as `retake inspect` prints it"),
            _ => refuse("several objects have this path; give the one that you mean a `Name` of its own"),
        }
    }

    fn entity_of_bits(&self, bits: u64) -> Option<Box<dyn PartialReflect>> {
        Some(Box::new(Entity::try_from_bits(bits)?))
    }

    fn type_info(&self, id: TypeId) -> Option<&'static TypeInfo> {
        self.world.get_resource::<AppTypeRegistry>()?.read().get_type_info(id)
    }

    fn info_of(&self, key: TypeKey) -> Option<&'static TypeInfo> {
        self.type_info(self.types.binding(key).type_id?)
    }

    fn sorted_set_of(&self, id: TypeId) -> Option<SortedSet> {
        SortedSet::of::<Entity>(id).or_else(|| SortedSet::of_plain_items(id))
    }

    fn place(&self, id: ObjectId) -> Option<[f32; 3]> {
        self.world.get::<Transform>(entity(id)).map(|transform| transform.translation.to_array())
    }

    fn default_value(&self, key: TypeKey) -> Option<Box<dyn PartialReflect>> {
        let type_id = self.types.binding(key).type_id.filter(|_| !self.catalog()[key].own)?;
        let registry = self.world.get_resource::<AppTypeRegistry>()?.read();
        Some(registry.get_type_data::<ReflectDefault>(type_id)?.default().into_partial_reflect())
    }
}
