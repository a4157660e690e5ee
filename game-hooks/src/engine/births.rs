//! The order in which entities were spawned.

use bevy::ecs as bevy_ecs;
use bevy::prelude::*;

/// When each entity was spawned, by its index. Ids would not do: they are reused in no useful order.
#[derive(Resource, Default)]
struct Births {
    by_index: Vec<(Entity, u64)>,
    count: u64,
}

pub(super) fn watch(world: &mut World) {
    fn watch_for<C: Component>(world: &mut World) {
        world.add_observer(|add: super::version::OnAdd<C>, mut births: ResMut<Births>| {
            let (index, count) = (add.entity.index_u32() as usize, births.count);
            if births.by_index.len() <= index {
                births.by_index.resize(index + 1, (Entity::PLACEHOLDER, 0));
            }
            if births.by_index[index].0 != add.entity {
                births.by_index[index] = (add.entity, count);
                births.count += 1;
            }
        });
    }
    world.init_resource::<Births>();
    watch_for::<Name>(world);
    watch_for::<Transform>(world);
    #[cfg(feature = "ui")]
    watch_for::<Node>(world);
}

/// The older entity has the lesser rank. One with no name and no place comes after all others.
pub(super) fn rank(world: &World, entity: Entity) -> u64 {
    let births = world.resource::<Births>();
    let known = births.by_index.get(entity.index_u32() as usize).filter(|(born, _)| *born == entity);
    known.map_or(births.count + u64::from(entity.index_u32()), |(_, birth)| *birth)
}
