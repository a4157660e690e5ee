//! What has changed in a world, by Bevy's change ticks.

use bevy::ecs::archetype::{Archetype, ArchetypeEntity};
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity_disabling::DefaultQueryFilters;
use bevy::prelude::*;
use retake_format::baseline::Content;

#[cfg(feature = "ui")]
use super::entity;
use super::{WorldStage, object};
use crate::catalog::TypeKey;
use crate::engine::compat::names::{PLACEHOLDERS, is_engine};
use crate::engine::compat::version;
use crate::engine::world::{wholes, writers};
#[cfg(feature = "ui")]
use crate::stage::Sight;
use crate::stage::{self, Changes, Hierarchy, Interest, ObjectId, Property, Stamp, Whole, Writes, Written};
use crate::test_paths::masked;

/// Ticks wrap, so the later of two is the one that is less than half their range ahead.
fn is_after(tick: Tick, since: Stamp) -> bool {
    (tick.get().wrapping_sub(since) as i32) > 0
}

impl WorldStage<'_> {
    fn enabled_archetypes(&self) -> impl Iterator<Item = &Archetype> {
        let filters = self.world.get_resource::<DefaultQueryFilters>();
        self.object_archetypes().filter(move |archetype| {
            filters.is_none_or(|filters| !filters.disabling_ids().any(|id| archetype.contains(id)))
        })
    }

    /// `entry` must be one of the archetype's. `None` for a component that is stored apart from its table.
    #[inline]
    fn lend_from_table(
        &self,
        archetype: &Archetype,
        entry: &ArchetypeEntity,
        key: TypeKey,
    ) -> Option<&dyn PartialReflect> {
        let (binding, table) = (self.types.binding(key), &self.world.storages().tables[archetype.table_id()]);
        assert!(entry.table_row().index_u32() < table.entity_count());
        // SAFETY: the row is within the table, and `Types::bind` took `from_pointer` from the registration of this very
        // component's type, or of the only field that fills it.
        let value = unsafe {
            let pointer = table.get_component(binding.component?, entry.table_row())?;
            version::as_reflect(binding.from_pointer.as_ref()?, pointer)
        };
        Some(value.as_partial_reflect())
    }

    fn visit_written(
        &self,
        archetype: &Archetype,
        component: ComponentId,
        since: Stamp,
        mut visit: impl FnMut(&ArchetypeEntity),
    ) {
        let in_table =
            self.world.storages().tables[archetype.table_id()].get_changed_ticks_slice_for(component);
        for entry in archetype.entities() {
            let tick = match in_table {
                // SAFETY: no system runs while the stage has the world, so nothing writes a tick.
                Some(ticks) => Some(unsafe { *ticks[entry.table_row().index()].get() }),
                None => {
                    self.world.entity(entry.id()).get_change_ticks_by_id(component).map(|ticks| ticks.changed)
                }
            };
            if tick.is_some_and(|tick| is_after(tick, since)) {
                visit(entry);
            }
        }
    }
}

impl Changes for WorldStage<'_> {
    fn census(&self, objects: &mut Vec<(ObjectId, u32)>) -> Option<Stamp> {
        for archetype in self.enabled_archetypes() {
            objects.extend(
                archetype.entities().iter().map(|entry| (object(entry.id()), archetype.id().index() as u32)),
            );
        }
        Some(self.world.as_unsafe_world_cell_readonly().increment_change_tick().get())
    }

    fn written(&self, since: Stamp, interest: &[Interest], visit: &mut dyn FnMut(Written<'_>)) {
        let world = &*self.world;
        let of_properties = [
            world.component_id::<Name>(),
            world.component_id::<ChildOf>(),
            #[cfg(feature = "ui")]
            world.component_id::<Visibility>(),
            #[cfg(feature = "ui")]
            world.component_id::<Node>(),
            #[cfg(feature = "ui")]
            world.component_id::<bevy::text::EditableText>(),
        ];
        #[cfg(feature = "ui")]
        let of_menus = world.component_id::<Node>().zip(world.component_id::<Children>());
        for archetype in self.enabled_archetypes() {
            for component in archetype.iter_components() {
                let Some(key) = self.types.key(component) else { continue };
                let of_entry = |entry: &ArchetypeEntity| {
                    let value = self.lend_from_table(archetype, entry, key);
                    visit(Written { object: object(entry.id()), key: Some(key), value });
                };
                match interest.get(key.0) {
                    Some(Interest::All) => archetype.entities().iter().for_each(of_entry),
                    Some(Interest::Written) => self.visit_written(archetype, component, since, of_entry),
                    Some(Interest::None) | None => {}
                }
            }
            let mut visit_properties = |object: ObjectId| visit(Written { object, key: None, value: None });
            for &component in of_properties.iter().flatten().filter(|&&id| archetype.contains(id)) {
                self.visit_written(archetype, component, since, |entry| visit_properties(object(entry.id())));
            }
            #[cfg(feature = "ui")]
            if let Some((_, children)) =
                of_menus.filter(|&(node, children)| archetype.contains(node) && archetype.contains(children))
            {
                self.visit_written(archetype, children, since, |parent| {
                    self.children(object(parent.id())).into_iter().for_each(&mut visit_properties);
                });
            }
        }
    }

    fn is_written(&self, key: TypeKey, since: Stamp) -> bool {
        let ticks = self.slot(None, key).and_then(|(holder, component)| {
            self.world.get_entity(holder).ok()?.get_change_ticks_by_id(component)
        });
        ticks.is_none_or(|ticks| is_after(ticks.changed, since))
    }

    fn properties(&self, id: ObjectId, visit: &mut dyn FnMut(Property, Content)) {
        if let Some(tag) = self.tag(id).filter(|tag| !tag.is_empty() && !PLACEHOLDERS.contains(tag)) {
            visit(Property::TAG, Content::Text(masked(tag).into_owned()));
        }
        #[cfg(feature = "ui")]
        {
            let holder = self.world.entity(entity(id));
            if let Some(field) = holder.get::<bevy::text::EditableText>() {
                visit(Property::TEXT, Content::Text(masked(field.value().to_string()).into_owned()));
            }
            let parent = holder.get::<ChildOf>().filter(|_| holder.contains::<Node>());
            let siblings = parent.and_then(|child_of| self.world.get::<Children>(child_of.parent()));
            if let Some(order) =
                siblings.and_then(|siblings| siblings.iter().position(|sibling| sibling == holder.id()))
            {
                visit(Property::ORDER, Content::Int(order as i64));
            }
        }
    }

    #[cfg(feature = "ui")]
    fn sight(&self, id: ObjectId) -> Sight {
        let holder = self.world.entity(entity(id));
        match holder.get::<Visibility>() {
            _ if holder.get::<Node>().is_some_and(|node| node.display == Display::None) => Sight::Collapsed,
            Some(Visibility::Hidden) => Sight::Hidden,
            own if version::is_fixed(self.world, holder.id()) => {
                Sight::Apart { is_visible: own == Some(&Visibility::Visible) }
            }
            Some(Visibility::Visible) => Sight::Visible,
            Some(Visibility::Inherited) | None => Sight::Inherited,
        }
    }

    fn whole(&self, value: &dyn PartialReflect) -> Option<Whole> {
        wholes::of(value)
    }

    fn handle(&self, handle: &dyn PartialReflect) -> Content {
        self.assets.borrow_mut().name(self.world, handle)
    }

    fn asset(&self, asset: ObjectId) -> Option<stage::Asset<'_>> {
        self.assets.borrow().read(self.world, asset)
    }

    fn is_asset_written(&self, asset: ObjectId, since: Stamp) -> bool {
        self.assets.borrow().written_at(self.world, asset).is_some_and(|tick| is_after(tick, since))
    }

    fn registered_types(&self) -> Vec<String> {
        let shared = self.world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let registry = shared.read();
        let paths = registry.iter().map(|known| known.type_info().type_path_table());
        let is_own = |path: &str| {
            !is_engine(path) && !["core", "alloc", "std", "glam"].contains(&crate::catalog::crate_of(path))
        };
        paths
            .filter(|table| table.module_path().is_some_and(is_own))
            .map(|table| table.short_path().to_owned())
            .collect()
    }

    fn writes(&self) -> Writes {
        writers::of_last_update()
    }
}
