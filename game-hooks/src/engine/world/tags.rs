//! Finding entities by `Name` without reading every name.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use retake_format::model::TagPart;

/// Entities by name. An entry may be stale, so each is verified when it is looked up.
pub(super) struct Tags {
    name: ComponentId,
    by_name: HashMap<String, Vec<Entity>>,
    listed: usize,
    read_at: Option<Tick>,
    is_current: bool,
}

impl Tags {
    pub(super) fn new(world: &mut World) -> Self {
        let name = world.register_component::<Name>();
        Self { name, by_name: HashMap::new(), listed: 0, read_at: None, is_current: false }
    }

    /// Says that the game has run since the last look-up.
    pub(super) fn outdate(&mut self) {
        self.is_current = false;
    }

    pub(super) fn find(&mut self, world: &World, part: &TagPart) -> Vec<Entity> {
        self.update(world);
        let by_name = &mut self.by_name;
        let mut found = Vec::new();
        let mut take = |name: &str, entities: &mut Vec<Entity>| {
            entities.sort_unstable();
            entities.dedup();
            entities.retain(|&entity| world.get::<Name>(entity).is_some_and(|now| now.as_str() == name));
            found.extend_from_slice(entities);
        };
        match part.exact() {
            Some(name) => {
                if let Some(entities) = by_name.get_mut(name) {
                    take(name, entities);
                }
            }
            None => {
                for (name, list) in by_name.iter_mut().filter(|(name, _)| part.matches(name)) {
                    take(name, list);
                }
            }
        }
        found
    }

    /// A `Name` can be changed in place, which no hook hears of. So the first look-up of a frame goes
    /// over the tables' columns of change ticks, and reads only the names that are new.
    fn update(&mut self, world: &World) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        if self.listed > 2 * world.entities().len() as usize + 1024 {
            (self.listed, self.read_at) = (0, None);
            self.by_name.clear();
        }
        let now = world.as_unsafe_world_cell_readonly().increment_change_tick();
        let age = |tick: Tick| now.get().wrapping_sub(tick.get());
        let since = self.read_at.replace(now).map_or(u32::MAX, age);
        for table in world.storages().tables.iter().filter(|table| !table.is_empty()) {
            let Some(ticks) = table.get_changed_ticks_slice_for(self.name) else { continue };
            // SAFETY: no system runs while the player has the world, so nothing writes a tick.
            let ages = ticks.iter().map(|tick| age(unsafe { *tick.get() }));
            // Unlike `any`, this has no branch, and so takes several ticks at a time.
            if ages.clone().fold(false, |is_new, age| is_new | (age < since)) {
                for (&entity, _) in table.entities().iter().zip(ages).filter(|(_, age)| *age < since) {
                    let Some(name) = world.get::<Name>(entity) else { continue };
                    self.by_name.entry_ref(name.as_str()).or_default().push(entity);
                    self.listed += 1;
                }
            }
        }
    }
}
