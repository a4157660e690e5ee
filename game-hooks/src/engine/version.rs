//! All that differs between the versions of Bevy.

#[cfg(feature = "ui")]
use bevy::prelude::*;

/// Whether the entity listens for clicks by `Interaction`, which 0.20 deprecates but still serves.
#[cfg(feature = "ui")]
#[allow(deprecated, reason = "games still use it")]
pub(super) fn has_interaction(world: &World, entity: Entity) -> bool {
    world.get::<Interaction>(entity).is_some()
}

/// The instance of the engine's own wgpu, which it does not export by name.
#[cfg(all(feature = "render", feature = "bevy-0-19"))]
pub(super) type GpuInstance = Inner<Inner<Inner<bevy::render::renderer::RenderInstance>>>;
#[cfg(all(feature = "render", feature = "bevy-0-20"))]
pub(super) type GpuInstance = Inner<bevy::render::renderer::RenderInstance>;
#[cfg(feature = "render")]
type Inner<Wrapper> = <Wrapper as std::ops::Deref>::Target;

/// A cache that compiles each pipeline as soon as it is asked for.
#[cfg(feature = "render")]
pub(super) fn blocking_pipeline_cache(
    render_world: &bevy::ecs::world::World,
) -> Option<bevy::render::render_resource::PipelineCache> {
    use bevy::render::{render_resource::PipelineCache, renderer};
    Some(PipelineCache::new(
        render_world.get_resource::<renderer::RenderDevice>()?.clone(),
        #[cfg(feature = "bevy-0-19")]
        render_world.get_resource::<renderer::RenderAdapter>()?.clone(),
        true,
    ))
}

#[cfg(feature = "render")]
pub(super) fn mapped_bytes(buffer: &bevy::render::render_resource::Buffer) -> Option<Vec<u8>> {
    let view = buffer.slice(..).get_mapped_range();
    #[cfg(feature = "bevy-0-20")]
    let view = view.ok()?;
    Some(view.to_vec())
}

/// The components of the entities that the renderer keeps records of, and does not gather on each frame.
#[cfg(feature = "render")]
pub(super) fn retained_by_renderer(
    world: &bevy::ecs::world::World,
) -> Vec<bevy::ecs::component::ComponentId> {
    let kinds = [
        world.component_id::<bevy::mesh::Mesh2d>(),
        world.component_id::<bevy::mesh::Mesh3d>(),
        #[cfg(all(feature = "ui", feature = "bevy-0-20"))]
        world.component_id::<Node>(),
    ];
    kinds.into_iter().flatten().collect()
}
