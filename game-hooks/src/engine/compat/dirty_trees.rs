//! Marks the hierarchies whose transforms must be propagated, on one thread.
//!
//! The engine sends each moved entity through two channels, to share the work among threads that a replay
//! does not have. With many moving entities, that is most of its frame.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy::transform::components::TransformTreeChanged;
use bevy::transform::systems::StaticTransformOptimizations;

type Moved = Or<(Changed<Transform>, Added<GlobalTransform>, Changed<ChildOf>)>;

pub(crate) fn mark_on_one_thread(world: &mut World) {
    super::names::DIRTY_TREES.replace(world, mark);
}

fn mark(
    wanted: Res<StaticTransformOptimizations>,
    moved: Query<Entity, Moved>,
    mut orphans: RemovedComponents<ChildOf>,
    mut family: Query<(Option<&mut TransformTreeChanged>, Option<&ChildOf>)>,
    mut ancestors: Local<EntityHashSet>,
) {
    if !wanted.is_enabled() {
        return;
    }
    let mut mark_one = |entity| {
        let (mark, child_of) = family.get_mut(entity).ok()?;
        if let Some(mut mark) = mark {
            mark.set_changed();
        }
        Some(child_of?.parent())
    };
    ancestors.clear();
    for mut entity in moved.iter().chain(orphans.read()) {
        while let Some(parent) = mark_one(entity).filter(|&parent| ancestors.insert(parent)) {
            entity = parent;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// For each frame of random changes, the entities that were marked and where they are.
    fn history(seed: u64, is_replaced: bool) -> Vec<BTreeMap<Entity, GlobalTransform>> {
        let (mut app, mut random) = (App::new(), fastrand::Rng::with_seed(seed));
        app.add_plugins((TaskPoolPlugin::default(), TransformPlugin));
        if is_replaced {
            mark_on_one_thread(app.world_mut());
        }
        let systems = &app.get_schedule(PostUpdate).unwrap().graph().systems;
        assert_eq!(
            systems.iter().any(|(_, system, _)| system.name().ends_with("::dirty_trees::mark")),
            is_replaced
        );
        let world = app.world_mut();
        // Every fifth has no transform, and so leaves a gap in its tree.
        let entities: Vec<Entity> = (0..30)
            .map(|index| {
                if index % 5 == 4 { world.spawn_empty() } else { world.spawn(Transform::IDENTITY) }.id()
            })
            .collect();
        let marked = world.register_system(
            |marked: Query<(Entity, &GlobalTransform), Changed<TransformTreeChanged>>| {
                BTreeMap::from_iter(marked.iter().map(|(entity, place)| (entity, *place)))
            },
        );
        let frame = |_| {
            for _ in 0..random.usize(..4) {
                let index = random.usize(1..entities.len());
                let mut entity = app.world_mut().entity_mut(entities[index]);
                match (random.u8(..4), entity.get_mut::<Transform>()) {
                    (0, Some(mut transform)) => transform.translation.x += random.f32(),
                    (1, _) => _ = entity.remove::<ChildOf>(),
                    _ => _ = entity.insert(ChildOf(entities[random.usize(..index)])),
                }
            }
            app.update();
            app.world_mut().run_system(marked).unwrap()
        };
        (0..60).map(frame).collect()
    }

    #[test]
    fn it_marks_what_the_engine_marks() {
        for seed in 0..10 {
            let engines = history(seed, false);
            assert!(engines[1..].iter().any(|marked| marked.len() > 4));
            assert_eq!(history(seed, true), engines, "seed {seed}");
        }
    }
}
