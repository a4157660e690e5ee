//! Spares a headless run the engine's systems that would change nothing that the game can see.
//!
//! They cost time even with nothing to do, since the renderer's crates are seldom built optimised.

use bevy::camera::RenderTarget;
use bevy::ecs::archetype::{ArchetypeGeneration, Archetypes};
use bevy::ecs::component::Components;
use bevy::prelude::*;
use bevy::window::{WindowCreated, WindowResized, WindowScaleFactorChanged};

use super::surgery::{replace, run_only_if};
use super::types::is_engine;

/// Systems that only work on entities with some component, and the name of that component.
const SLEEPERS: &[(&str, &str)] = &[
    ("bevy_render::view::window::screenshot::clear_screenshots", "Captured"),
    ("bevy_render::view::window::screenshot::trigger_screenshots", "Screenshot"),
    ("bevy_core_pipeline::core_3d::check_msaa", "DeferredPrepass"),
    ("bevy_core_pipeline::oit::check_msaa", "OrderIndependentTransparencySettings"),
    ("bevy_sprite_render::tilemap_chunk::update_tilemap_chunk_indices", "TilemapChunk"),
    #[cfg(feature = "bevy-0-19")]
    ("bevy_sprite_render::sprite_mesh::add_mesh", "SpriteMesh"),
    #[cfg(feature = "bevy-0-19")]
    ("bevy_sprite_render::sprite_mesh::add_material", "SpriteMesh"),
];

/// For a run with no renderer.
pub(super) fn renderers_lists(world: &mut World) {
    let lists_meshes = |name: &str| is_engine(name) && name.contains("entities_needing_specialization");
    replace(world, PostUpdate, lists_meshes, || {});
}

/// Skips systems on the frames on which they have nothing to do.
pub(super) fn idle_systems(world: &mut World) {
    run_only_if(world, "bevy_render::camera::camera_system", cameras_have_news);
    for &(system, component) in SLEEPERS {
        run_only_if(world, system, once_any_has(component));
    }
    #[cfg(all(feature = "ui", feature = "bevy-0-19"))]
    {
        const SLICES: &str = "bevy_sprite_render::texture_slice::computed_slices::compute_slices_on";
        let is_sliced =
            |changed: Query<&Sprite, Changed<Sprite>>| changed.iter().any(|it| it.image_mode.uses_slices());
        run_only_if(world, &format!("{SLICES}_sprite_change"), is_sliced);
        let has_news = |news: Res<Messages<AssetEvent<Image>>>| !news.is_empty();
        run_only_if(world, &format!("{SLICES}_asset_event"), has_news);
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
                || camera.computed.old_viewport_size != camera.viewport.as_ref().map(|it| it.physical_size)
                || camera.computed.old_sub_camera_view != camera.sub_camera_view
        })
}

/// Also true the first time, when a system may set itself up.
fn once_any_has(component: &'static str) -> impl FnMut(&Archetypes, &Components) -> bool + Clone {
    let (mut seen, mut is_used) = (None, false);
    move |archetypes, components| {
        let before = seen.replace(archetypes.generation());
        let is_it =
            |id| components.get_name(id).is_some_and(|name| name.rsplit("::").next() == Some(component));
        let new = &archetypes[before.unwrap_or(ArchetypeGeneration::initial())..];
        is_used = is_used || new.iter().flat_map(|archetype| archetype.iter_components()).any(is_it);
        is_used || before.is_none()
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs as bevy_ecs;

    use super::*;

    #[derive(Component)]
    struct Bell;

    #[derive(Resource, Default)]
    struct Runs(u32);

    fn count(mut runs: ResMut<Runs>) {
        runs.0 += 1;
    }

    #[test]
    fn a_sleeper_runs_once_and_then_from_the_first_use_of_its_component() {
        let mut app = App::new();
        app.init_resource::<Runs>().add_systems(Update, count);
        run_only_if(app.world_mut(), std::any::type_name_of_val(&count), once_any_has("Bell"));
        let runs_after = |app: &mut App, updates| {
            (0..updates).for_each(|_| app.update());
            app.world().resource::<Runs>().0
        };
        assert_eq!(runs_after(&mut app, 2), 1);
        app.world_mut().spawn(Transform::default());
        assert_eq!(runs_after(&mut app, 2), 1);
        app.world_mut().spawn(Bell);
        assert_eq!(runs_after(&mut app, 2), 3);
    }
}
