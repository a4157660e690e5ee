//! A Bevy world, as the player sees it.

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::Arc;

use bevy::asset::StrongHandle;
use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy::ecs::resource::IS_RESOURCE;
use bevy::ecs::system::SystemIdMarker;
use bevy::prelude::*;
use bevy::reflect::{ReflectRef, std_traits::ReflectDefault};
use bevy::state::reflect::ReflectFreelyMutableState;
use bevy::window::Monitor;
use retake_format::model::TagPart;
use retake_format::protocol::{Ambiguity, Problem, TypeRole};

use super::evidence::Evidence;
use super::send::Outbox;
use super::tags::Tags;
use super::types::Types;
use super::{floats, send, spawn_order};
use crate::catalog::{Catalog, TypeKey};
use crate::engine::compat::names::PLACEHOLDERS;
use crate::engine::compat::version;
use crate::stage::{Edit, ObjectId, Part, Reference, Stage};

/// The indexes of a world's types and names, kept from frame to frame.
pub(crate) struct Lookup {
    types: Types,
    tags: RefCell<Tags>,
}

/// What the player acts through, beside the world itself.
#[derive(Default)]
pub(crate) struct Effects {
    pub(crate) outbox: Outbox,
    #[cfg(feature = "render")]
    pub(crate) renderer: Option<crate::engine::render::Renderer>,
}

impl Lookup {
    pub(crate) fn new(world: &mut World, left_out: Vec<TypeId>) -> Self {
        Self { types: Types::new(left_out), tags: RefCell::new(Tags::new(world)) }
    }

    pub(crate) fn stage<'w>(
        &'w mut self,
        world: &'w mut World,
        effects: &'w mut Effects,
        evidence: &'w Evidence,
    ) -> WorldStage<'w> {
        self.types.refresh(world);
        self.tags.get_mut().outdate();
        WorldStage { world, types: &self.types, tags: &self.tags, effects, evidence }
    }
}

pub(crate) struct WorldStage<'w> {
    pub(super) world: &'w mut World,
    types: &'w Types,
    tags: &'w RefCell<Tags>,
    effects: &'w mut Effects,
    evidence: &'w Evidence,
}

pub(super) fn entity(object: ObjectId) -> Entity {
    Entity::from_bits(object.0)
}

pub(super) fn object(entity: Entity) -> ObjectId {
    ObjectId(entity.to_bits())
}

impl WorldStage<'_> {
    /// Bevy keeps resources, observers and systems as entities too, and a monitor is no part of the game.
    fn object_archetypes(&self) -> impl Iterator<Item = &Archetype> {
        let world = &*self.world;
        let machinery = [
            Some(IS_RESOURCE),
            world.component_id::<Observer>(),
            world.component_id::<SystemIdMarker>(),
            world.component_id::<Monitor>(),
            world.component_id::<Disabled>(),
        ];
        world.archetypes().iter().filter(move |archetype| {
            !archetype.is_empty()
                && archetype.component_count() > 0
                && !machinery.iter().flatten().any(|&component| archetype.contains(component))
        })
    }

    /// Whether the game's queries pass it over. As in a query, a component that is `named` does not disable.
    fn is_disabled(&self, archetype: &Archetype, named: Option<ComponentId>) -> bool {
        let disabling =
            self.world.get_resource::<DefaultQueryFilters>().into_iter().flat_map(|it| it.disabling_ids());
        disabling.filter(|&id| Some(id) != named).any(|id| archetype.contains(id))
    }

    fn is_enabled(&self, entity: Entity) -> bool {
        self.world.get_entity(entity).is_ok_and(|it| !self.is_disabled(it.archetype(), None))
    }

    pub(super) fn objects_with(&self, wanted: impl Fn(&Archetype) -> bool) -> Vec<ObjectId> {
        self.objects_where(|archetype| wanted(archetype) && !self.is_disabled(archetype, None))
    }

    fn objects_where(&self, wanted: impl Fn(&Archetype) -> bool) -> Vec<ObjectId> {
        let entities =
            self.object_archetypes().filter(|archetype| wanted(archetype)).flat_map(Archetype::entities);
        entities.map(|entry| object(entry.id())).collect()
    }

    /// The entity that holds a value, and the value's component.
    fn slot(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<(Entity, ComponentId)> {
        let component = self.types.binding(key).component?;
        Some((holder.map(entity).or_else(|| self.world.resource_entities().get(component))?, component))
    }

    fn lend<'w>(&self, holder: EntityRef<'w>, key: TypeKey) -> Option<&'w dyn PartialReflect> {
        let binding = self.types.binding(key);
        let pointer = holder.get_by_id(binding.component?).ok()?;
        // SAFETY: `Types::bind` took `from_pointer` from the registration of this very component's type.
        Some(unsafe { version::as_reflect(binding.from_pointer.as_ref()?, pointer) }.as_partial_reflect())
    }

    fn request_state(&mut self, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        let shared = self.world.resource::<AppTypeRegistry>().clone();
        let (registry, binding) = (shared.read(), self.types.binding(key));
        let setter = binding.type_id.and_then(|id| registry.get_type_data::<ReflectFreelyMutableState>(id));
        let current =
            binding.state.as_ref().and_then(|state| state.reflect(self.world)?.reflect_clone().ok());
        let (Some(setter), Some(mut next)) = (setter, current) else {
            let name = &self.catalog()[key].short;
            return Err(Problem::Unplayable {
                reason: format!("the state {name} can be read but not set"),
                remedy: Some(format!(
                    "unless it is a computed state, add app.register_type_mutable_state::<{name}>();"
                )),
            });
        };
        edit(next.as_partial_reflect_mut())?;
        setter.set_next_state(self.world, &*next, &registry);
        Ok(())
    }
}

impl Stage for WorldStage<'_> {
    fn catalog(&self) -> &Catalog {
        &self.types.catalog
    }

    fn objects(&self) -> Vec<ObjectId> {
        let mut objects = self.objects_with(|_| true);
        objects.retain(|&id| self.tag(id).is_none_or(|tag| !PLACEHOLDERS.contains(&tag)));
        objects
    }

    fn parent(&self, child: ObjectId) -> Option<ObjectId> {
        self.world.get::<ChildOf>(entity(child)).map(|child_of| object(child_of.parent()))
    }

    fn children(&self, parent: ObjectId) -> Vec<ObjectId> {
        let children = self.world.get::<Children>(entity(parent)).into_iter().flatten().copied();
        children.filter(|&child| self.is_enabled(child)).map(object).collect()
    }

    fn birth(&self, id: ObjectId) -> u64 {
        spawn_order::rank(self.world, entity(id))
    }

    fn tag(&self, id: ObjectId) -> Option<&str> {
        self.world.get::<Name>(entity(id)).map(Name::as_str)
    }

    fn tagged(&self, part: &TagPart) -> Vec<ObjectId> {
        let found = self.tags.borrow_mut().find(self.world, part);
        found.into_iter().filter(|&it| self.is_enabled(it)).map(object).collect()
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
        if self.catalog()[key].role == TypeRole::State {
            return Some(self.types.binding(key).state.as_ref()?.reflect(self.world)?.as_partial_reflect());
        }
        self.lend(self.world.get_entity(self.slot(holder, key)?.0).ok()?, key)
    }

    fn visit_gameplay(&self, visit: &mut dyn FnMut(Option<&str>, &[Part<'_>])) {
        let mut parts: Vec<Part<'_>> = Vec::new();
        // Objects with a disabling component of the game's own count here: stored checksums depend on that.
        for archetype in self.object_archetypes() {
            let keys = archetype.iter_components().filter_map(|component| self.types.key(component));
            let covered: Vec<TypeKey> = keys.filter(|&key| self.catalog()[key].gameplay).collect();
            for entry in archetype.entities().iter().filter(|_| !covered.is_empty()) {
                let holder = self.world.entity(entry.id());
                parts.clear();
                parts.extend(covered.iter().filter_map(|&key| Some((key, self.lend(holder, key)?))));
                visit(holder.get::<Name>().map(Name::as_str), &parts);
            }
        }
    }

    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem> {
        if self.catalog()[key].role == TypeRole::State {
            return self.request_state(key, edit);
        }
        let (slot, types) = (self.slot(holder, key), self.types);
        let immutable = || Problem::Unplayable {
            reason: format!("{} is immutable", types.catalog[key].short),
            remedy: None,
        };
        let ((entity, component), from_pointer) =
            slot.zip(types.binding(key).from_pointer.as_ref()).ok_or_else(immutable)?;
        let value = self.world.get_mut_by_id(entity, component).ok_or_else(immutable)?;
        // SAFETY: `Types::bind` took `from_pointer` from the registration of this very component's type.
        edit(unsafe { version::as_reflect_mut(from_pointer, value.into_inner()) }.as_partial_reflect_mut())
    }

    fn send(&mut self, type_name: &str, ron: &str) -> Result<(), Problem> {
        let message = send::prepare(self.world, &self.types.catalog, type_name, ron)?;
        self.effects.outbox.push(message);
        Ok(())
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
            ReflectRef::TupleStruct(_) => named(value.try_downcast_ref::<Name>()?.as_str()),
            // Handles and asset ids. The variant is tested first, since a generic type's path is slow to get.
            ReflectRef::Enum(choice)
                if matches!(choice.variant_name(), "Strong" | "Uuid" | "Index")
                    && value.reflect_type_path().starts_with("bevy_asset::") =>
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

    fn default_value(&self, key: TypeKey) -> Option<Box<dyn PartialReflect>> {
        let type_id = self.types.binding(key).type_id.filter(|_| !self.catalog()[key].own)?;
        let registry = self.world.get_resource::<AppTypeRegistry>()?.read();
        Some(registry.get_type_data::<ReflectDefault>(type_id)?.default().into_partial_reflect())
    }

    fn changed_by(&self, holder: Option<ObjectId>, key: TypeKey) -> Option<String> {
        let (entity, component) = self.slot(holder, key)?;
        let location = self.world.entities().get_spawned(entity).ok()?;
        let table = self.world.storages().tables.get(location.table_id)?;
        let in_table = table.get_changed_by(component, location.table_row).into_option().flatten();
        let sparse = || {
            self.world.storages().sparse_sets.get(component)?.get_changed_by(entity).into_option().flatten()
        };
        // SAFETY: the stage borrows the whole world, and `&self` rules out a writer through it.
        in_table.or_else(sparse).map(|cell| unsafe { *cell.get() }.to_string())
    }

    fn ambiguities(&self) -> Vec<Ambiguity> {
        self.evidence.ambiguities(self.types)
    }

    fn notes(&self) -> Vec<String> {
        self.evidence.failed_loads.notes.clone()
    }

    fn sees(&self) -> bool {
        cfg!(feature = "ui")
    }

    #[cfg(feature = "ui")]
    fn text(&self, id: ObjectId) -> Option<String> {
        super::ui::text(self.world, entity(id))
    }

    #[cfg(feature = "ui")]
    fn text_objects(&self) -> Vec<ObjectId> {
        let kinds = super::ui::text_components(self.world);
        self.objects_with(|archetype| kinds.iter().flatten().any(|&component| archetype.contains(component)))
    }

    #[cfg(feature = "ui")]
    fn hidden_by(&self, id: ObjectId) -> Option<ObjectId> {
        super::ui::hidden_by(self.world, entity(id)).map(object)
    }

    #[cfg(feature = "ui")]
    fn aim(&self, id: ObjectId, at: [f32; 2]) -> Result<[f32; 2], Problem> {
        let point = super::ui::aim(self.world, entity(id), at.into());
        point.map(Into::into).map_err(|reason| Problem::Unreachable { reason })
    }

    #[cfg(feature = "ui")]
    fn layers(
        &self,
        roots: Option<&[ObjectId]>,
        selection: &retake_format::model::StateSelection,
    ) -> Result<String, Problem> {
        super::layers::text(self, roots, selection)
    }

    #[cfg(feature = "render")]
    fn screenshot(
        &mut self,
        site: retake_format::protocol::Site,
        shot: &retake_format::model::Screenshot,
        id: Option<ObjectId>,
    ) -> Result<(), Problem> {
        super::screenshot::take(self.effects.renderer.as_mut(), self.world, site, shot, id.map(entity))
    }

    #[cfg(feature = "ui")]
    fn cover(&self, id: ObjectId, point: [f32; 2]) -> Option<ObjectId> {
        super::ui::cover(self.world, entity(id), point.into()).map(object)
    }
}
