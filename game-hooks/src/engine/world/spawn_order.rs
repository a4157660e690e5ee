//! The order in which entities were spawned.

use bevy::ecs as bevy_ecs;
use bevy::prelude::*;

/// When each entity was spawned, by its index. Ids would not do: they are reused in no useful order.
#[derive(Resource, Default)]
struct SpawnOrder {
    by_index: Vec<(Entity, u64)>,
    count: u64,
}

pub(crate) fn watch(world: &mut World) {
    fn watch_for<C: Component>(world: &mut World) {
        super::hearing::spawn_hidden(
            world,
            Observer::new(|add: crate::engine::compat::version::OnAdd<C>, mut order: ResMut<SpawnOrder>| {
                let (index, count) = (add.entity.index_u32() as usize, order.count);
                if order.by_index.len() <= index {
                    order.by_index.resize(index + 1, (Entity::PLACEHOLDER, 0));
                }
                if order.by_index[index].0 != add.entity {
                    order.by_index[index] = (add.entity, count);
                    order.count += 1;
                }
            }),
        );
    }
    world.init_resource::<SpawnOrder>();
    watch_for::<Name>(world);
    watch_for::<Transform>(world);
    #[cfg(feature = "ui")]
    watch_for::<Node>(world);
}

/// The older entity has the lesser rank. One with no name and no place comes after all others.
pub(super) fn rank(world: &World, entity: Entity) -> u64 {
    let order = world.resource::<SpawnOrder>();
    let known = order.by_index.get(entity.index_u32() as usize).filter(|(spawned, _)| *spawned == entity);
    known.map_or(order.count + u64::from(entity.index_u32()), |(_, rank)| *rank)
}
