//! Which entities are objects, and how they hang together.

use bevy::ecs::archetype::{Archetype, ArchetypeId};
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::{DefaultQueryFilters, Disabled};
use bevy::ecs::resource::IS_RESOURCE;
use bevy::ecs::system::SystemIdMarker;
use bevy::prelude::*;
use bevy::window::Monitor;
use retake_format::model::TagPart;

use super::{WorldStage, entity, object};
use crate::engine::compat::names::PLACEHOLDERS;
use crate::engine::world::spawn_order;
use crate::stage::{Hierarchy, ObjectId};

/// The archetypes whose entities are objects. Most are not, since each resource has one of its own.
#[derive(Default)]
pub(super) struct ObjectArchetypes {
    ids: Vec<ArchetypeId>,
    /// How many of the world's have been looked at.
    known: usize,
}

impl ObjectArchetypes {
    pub(super) fn refresh(&mut self, world: &World) {
        let new = Vec::from_iter(self.newer(world).map(Archetype::id));
        self.ids.extend(new);
        self.known = world.archetypes().len();
    }

    fn newer<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Archetype> + use<'w> {
        world.archetypes().iter().skip(self.known).filter(|archetype| {
            archetype.component_count() > 0
                && !is_machinery(world, archetype)
                && world.component_id::<Disabled>().is_none_or(|id| !archetype.contains(id))
        })
    }
}

/// Bevy keeps resources, observers and systems as entities too, and a monitor is no part of the game.
fn is_machinery(world: &World, archetype: &Archetype) -> bool {
    let marks = [
        Some(IS_RESOURCE),
        world.component_id::<Observer>(),
        world.component_id::<SystemIdMarker>(),
        world.component_id::<Monitor>(),
    ];
    marks.iter().flatten().any(|&component| archetype.contains(component))
}

impl WorldStage<'_> {
    pub(super) fn object_archetypes(&self) -> impl Iterator<Item = &Archetype> {
        let known = self.archetypes.ids.iter().map(|&id| &self.world.archetypes()[id]);
        known.chain(self.archetypes.newer(self.world)).filter(|archetype| !archetype.is_empty())
    }

    /// Whether the game's queries pass it over. As in a query, a component that is `named` does not disable.
    pub(super) fn is_disabled(&self, archetype: &Archetype, named: Option<ComponentId>) -> bool {
        let disabling = self
            .world
            .get_resource::<DefaultQueryFilters>()
            .into_iter()
            .flat_map(|filters| filters.disabling_ids());
        disabling.filter(|&id| Some(id) != named).any(|id| archetype.contains(id))
    }

    /// They are the only observers that are disabled.
    pub(super) fn is_retakes_observer(&self, archetype: &Archetype) -> bool {
        let marks = [self.world.component_id::<Observer>(), self.world.component_id::<Disabled>()];
        marks.into_iter().all(|mark| mark.is_some_and(|mark| archetype.contains(mark)))
    }

    /// Those that are objects, and those that would be if they were not disabled.
    pub(in crate::engine::world) fn all_entities(&self) -> impl Iterator<Item = Entity> {
        let (world, disabled) = (&*self.world, self.world.component_id::<Disabled>());
        let is_disabled = move |archetype: &&Archetype| {
            disabled.is_some_and(|id| archetype.contains(id)) && !is_machinery(world, archetype)
        };
        let archetypes = self.object_archetypes().chain(world.archetypes().iter().filter(is_disabled));
        archetypes.flat_map(Archetype::entities).map(|entry| entry.id())
    }

    fn is_enabled(&self, entity: Entity) -> bool {
        self.world.get_entity(entity).is_ok_and(|found| !self.is_disabled(found.archetype(), None))
    }

    pub(in crate::engine::world) fn objects_with(
        &self,
        wanted: impl Fn(&Archetype) -> bool,
    ) -> Vec<ObjectId> {
        let is_wanted = |archetype: &&Archetype| wanted(archetype) && !self.is_disabled(archetype, None);
        let entities = self.object_archetypes().filter(is_wanted).flat_map(Archetype::entities);
        entities.map(|entry| object(entry.id())).collect()
    }
}

impl Hierarchy for WorldStage<'_> {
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
        #[cfg(feature = "ui")]
        if let Some(place) = crate::engine::world::ui::widgets::Widgets::place(id) {
            return u64::MAX / 2 + place as u64;
        }
        spawn_order::rank(self.world, entity(id))
    }

    fn tag(&self, id: ObjectId) -> Option<&str> {
        self.world.get::<Name>(entity(id)).map(Name::as_str)
    }

    fn tagged(&self, part: &TagPart) -> Vec<ObjectId> {
        let found = self.tags.borrow_mut().find(self.world, part);
        found.into_iter().filter(|&entity| self.is_enabled(entity)).map(object).collect()
    }
}
