//! Finding entities by `Name` without reading every name.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use retake_format::model::TagPart;

/// Entities by name. An entry may be stale, so each is verified when it is looked up.
pub(super) struct Tags {
    names: QueryState<(Entity, Ref<'static, Name>, Has<Disabled>)>,
    by_name: HashMap<String, Vec<Entity>>,
    listed: usize,
    read_at: Option<Tick>,
    is_current: bool,
}

impl Tags {
    pub(super) fn new(world: &mut World) -> Self {
        Self { names: world.query(), by_name: HashMap::new(), listed: 0, read_at: None, is_current: false }
    }

    /// Says that the game has run since the last look-up.
    pub(super) fn outdate(&mut self) {
        self.is_current = false;
    }

    pub(super) fn find(&mut self, world: &World, part: &TagPart) -> Vec<Entity> {
        self.update(world);
        let Self { names, by_name, .. } = self;
        let mut found = Vec::new();
        let mut take = |name: &str, entities: &mut Vec<Entity>| {
            entities.sort_unstable();
            entities.dedup();
            entities.retain(|&entity| world.get::<Name>(entity).is_some_and(|now| now.as_str() == name));
            found.extend(
                entities
                    .iter()
                    .filter(|&&entity| names.get_manual(world, entity).is_ok_and(|(.., off)| !off)),
            );
        };
        match part.exact() {
            Some(name) => by_name.get_mut(name).into_iter().for_each(|entities| take(name, entities)),
            None => by_name
                .iter_mut()
                .filter(|(name, _)| part.matches(name))
                .for_each(|(name, list)| take(name, list)),
        }
        found
    }

    /// A `Name` can be changed in place, which no hook hears of. So the first look-up of a frame goes
    /// over the names' change ticks, and reads only those that are new.
    fn update(&mut self, world: &World) {
        if std::mem::replace(&mut self.is_current, true) {
            return;
        }
        self.names.update_archetypes(world);
        let names = self.names.iter_manual(world);
        if self.listed > 2 * names.size_hint().0 + 1024 {
            (self.listed, self.read_at) = (0, None);
            self.by_name.clear();
        }
        let now = world.as_unsafe_world_cell_readonly().increment_change_tick();
        let read_at = self.read_at.replace(now);
        names.for_each(|(entity, name, _)| {
            if read_at.is_none_or(|read_at| name.last_changed().is_newer_than(read_at, now)) {
                self.by_name.entry_ref(name.as_str()).or_default().push(entity);
                self.listed += 1;
            }
        });
    }
}
