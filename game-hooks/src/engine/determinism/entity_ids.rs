//! The same entity ids with and without a window.
//!
//! Bevy numbers resources, observers and monitors along with the game's entities, and a window brings more
//! of those. So the numbering is moved on to a round number before the game's plugins are built, before
//! its start-up, and after its first frame, in which the renderer's systems add resources as they first run.

use bevy::ecs::entity::EntityGeneration;
use bevy::prelude::*;
use retake_protocol::Opening;

/// Far more than the entities that come with a window.
const ROUND: u32 = 4096;
/// More than the allocator keeps back of the ids that are freed.
const MOST_KEPT_BACK: usize = 512;

/// How a run's entities are numbered.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    is_aligned: bool,
    shift: u32,
}

impl Numbering {
    pub(crate) fn new(opening: &Opening, shift: u32) -> Self {
        Self { is_aligned: opening.aligns_ids, shift }
    }

    pub(crate) fn apply(self, world: &mut World) {
        if self.is_aligned {
            align(world);
        }
    }

    /// The same, and then the shift that `doctor` asks for.
    pub(crate) fn apply_with_shift(self, world: &mut World) {
        self.apply(world);
        for _ in 0..self.shift {
            world.entity_allocator().alloc();
        }
    }
}

/// Leaves the allocator in a state that does not depend on how many ids it has given out and got back.
fn align(world: &mut World) {
    let allocator = world.entity_allocator_mut();
    // Freed ids wait in a buffer until it is full. An id that comes straight back has found no room there.
    for _ in 0..MOST_KEPT_BACK {
        let filler = allocator.alloc();
        allocator.free_many(&[filler]);
        if allocator.alloc() == filler {
            break;
        }
    }
    let is_round =
        |id: &Entity| id.generation() == EntityGeneration::FIRST && id.index_u32().is_multiple_of(ROUND);
    let Some(round) = std::iter::repeat_with(|| allocator.alloc()).find(is_round) else { return };
    // This empties the buffer into the list of free ids, which is then used up.
    allocator.free(round);
    while allocator.alloc().index_u32() <= round.index_u32() {}
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids_after(spawned: usize, despawned: usize) -> Vec<Entity> {
        let mut world = World::new();
        let earlier = Vec::from_iter((0..spawned).map(|_| world.spawn_empty().id()));
        for &entity in &earlier[..despawned] {
            assert!(world.despawn(entity));
        }
        align(&mut world);
        let churn = |round: usize| {
            let entity = world.spawn_empty().id();
            assert!(round.is_multiple_of(3) || world.despawn(entity));
            entity
        };
        (0..1000).map(churn).collect()
    }

    #[test]
    fn later_ids_do_not_depend_on_earlier_ones() {
        for (spawned, despawned) in [(1, 0), (7, 7), (128, 128), (129, 129), (900, 300), (3000, 2999)] {
            assert_eq!(ids_after(spawned, despawned), ids_after(0, 0), "{spawned} and {despawned}");
        }
    }
}
