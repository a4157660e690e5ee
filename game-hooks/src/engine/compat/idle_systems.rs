//! Skips, in a test, the engine's systems that would change nothing that the game can see.
//!
//! They cost time even with nothing to do, since the renderer's crates are seldom built optimised.

use bevy::camera::RenderTarget;
use bevy::ecs::archetype::{ArchetypeGeneration, Archetypes};
use bevy::ecs::component::Components;
use bevy::prelude::*;
use bevy::window::{WindowCreated, WindowResized, WindowScaleFactorChanged};

use super::names::{self, Pattern};
use super::patch::Patch;

/// Systems that only work on entities with some component, and that component.
const ONE_COMPONENT_SYSTEMS: &[(Patch, Pattern)] = &[
    (names::CLEAR_SCREENSHOTS, names::CAPTURED),
    (names::TRIGGER_SCREENSHOTS, names::SCREENSHOT),
    (names::DEFERRED_MSAA, names::DEFERRED_PREPASS),
    (names::TRANSPARENCY_MSAA, names::TRANSPARENCY_SETTINGS),
    (names::TILEMAP_CHUNKS, names::TILEMAP_CHUNK),
    #[cfg(feature = "bevy-0-19")]
    (names::SPRITE_MESHES, names::SPRITE_MESH),
    #[cfg(feature = "bevy-0-19")]
    (names::SPRITE_MATERIALS, names::SPRITE_MESH),
];

/// Skips systems on the frames on which they have nothing to do.
pub(crate) fn skip(world: &mut World) {
    names::CAMERAS.run_only_if(world, cameras_have_news);
    for &(system, component) in ONE_COMPONENT_SYSTEMS {
        system.run_only_if(world, once_any_has(component));
    }
    #[cfg(all(feature = "ui", feature = "bevy-0-19"))]
    {
        let is_sliced = |changed: Query<&Sprite, Changed<Sprite>>| {
            changed.iter().any(|sprite| sprite.image_mode.uses_slices())
        };
        names::SLICES_ON_CHANGE.run_only_if(world, is_sliced);
        names::SLICES_ON_LOAD.run_only_if(world, |news: Res<Messages<AssetEvent<Image>>>| !news.is_empty());
    }
}

/// Whether any camera's projection may have to be worked out again.
fn cameras_have_news(
    created: Res<Messages<WindowCreated>>,
    resized: Res<Messages<WindowResized>>,
    rescaled: Res<Messages<WindowScaleFactorChanged>>,
    images: Res<Messages<AssetEvent<Image>>>,
    cameras: Query<(Ref<Camera>, Ref<Projection>, &RenderTarget)>,
) -> bool {
    let is_quiet = created.is_empty() && resized.is_empty() && rescaled.is_empty() && images.is_empty();
    !is_quiet
        || cameras.iter().any(|(camera, projection, target)| {
            camera.is_changed()
                || projection.is_changed()
                || !matches!(target, RenderTarget::Window(_) | RenderTarget::Image(_))
                // The engine notices these two even behind `bypass_change_detection`.
                || camera.computed.old_viewport_size != camera.viewport.as_ref().map(|viewport| viewport.physical_size)
                || camera.computed.old_sub_camera_view != camera.sub_camera_view
        })
}

/// Also true the first time, when a system may set itself up.
fn once_any_has(component: Pattern) -> impl FnMut(&Archetypes, &Components) -> bool + Clone {
    let (mut seen, mut is_used) = (None, false);
    move |archetypes, components| {
        let before = seen.replace(archetypes.generation());
        let is_it = |id| components.get_name(id).is_some_and(|name| component.matches(&name));
        let new = &archetypes[before.unwrap_or(ArchetypeGeneration::initial())..];
        is_used = is_used || new.iter().flat_map(|archetype| archetype.iter_components()).any(is_it);
        is_used || before.is_none()
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs as bevy_ecs;

    use super::*;
    use crate::engine::compat::patch::Purpose;

    #[derive(Component)]
    struct Bell;

    #[derive(Resource, Default)]
    struct Runs(u32);

    fn count(mut runs: ResMut<Runs>) {
        runs.0 += 1;
    }

    #[test]
    fn a_system_runs_once_and_then_from_the_first_use_of_its_component() {
        let mut app = App::new();
        app.init_resource::<Runs>().add_systems(Update, count);
        Patch::new(Purpose::Speed, "*::tests::count")
            .run_only_if(app.world_mut(), once_any_has(Pattern("*::Bell")));
        let runs_after = |app: &mut App, updates| {
            for _ in 0..updates {
                app.update();
            }
            app.world().resource::<Runs>().0
        };
        assert_eq!(runs_after(&mut app, 2), 1);
        app.world_mut().spawn(Transform::default());
        assert_eq!(runs_after(&mut app, 2), 1);
        app.world_mut().spawn(Bell);
        assert_eq!(runs_after(&mut app, 2), 3);
    }
}
