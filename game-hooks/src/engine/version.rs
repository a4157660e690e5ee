//! All that differs between the versions of Bevy.

use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::ptr::{Ptr, PtrMut};
use bevy::prelude::*;
use bevy::reflect::ReflectFromPtr;

/// What an observer of a new component takes.
#[cfg(feature = "bevy-0-19")]
pub(super) type OnAdd<'w, 't, C> = On<'w, 't, Add, C>;
#[cfg(feature = "bevy-0-20")]
pub(super) type OnAdd<'w, 't, C> = On<'w, 't, Add<C>>;

/// Every component and resource type that the world knows.
pub(super) fn components(world: &World) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
    let all = world.components().iter_registered();
    #[cfg(feature = "bevy-0-19")]
    let all = all.map(|info| (info.id(), info));
    all
}

/// # Safety
///
/// `value` must point to the type that `cast` was made for.
pub(super) unsafe fn as_reflect<'a>(cast: &ReflectFromPtr, value: Ptr<'a>) -> &'a dyn Reflect {
    #[cfg(feature = "bevy-0-19")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.as_reflect(value) };
    #[cfg(feature = "bevy-0-20")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.ptr_as_reflect(value) };
}

/// # Safety
///
/// `value` must point to the type that `cast` was made for.
pub(super) unsafe fn as_reflect_mut<'a>(cast: &ReflectFromPtr, value: PtrMut<'a>) -> &'a mut dyn Reflect {
    #[cfg(feature = "bevy-0-19")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.as_reflect_mut(value) };
    #[cfg(feature = "bevy-0-20")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.ptr_as_reflect_mut(value) };
}

/// The plugin that makes a render world and syncs entities to it.
#[cfg(feature = "render")]
pub(super) fn extract_plugin() -> impl Plugin {
    use bevy::render::extract_plugin::ExtractPlugin;
    #[cfg(feature = "bevy-0-19")]
    return ExtractPlugin::default();
    #[cfg(feature = "bevy-0-20")]
    {
        use bevy::ecs::schedule::ScheduleLabel;
        use bevy::render::{Render, RenderApp, RenderSystems};
        let (first, last) = (RenderSystems::ExtractCommands.intern(), RenderSystems::PostCleanup.intern());
        ExtractPlugin::<RenderApp>::new(|_, _| {}, Render::base_schedule, Render.intern(), first, last)
    }
}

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
    render_world: &World,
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
pub(super) fn retained_by_renderer(world: &World) -> Vec<ComponentId> {
    let kinds = [
        world.component_id::<bevy::mesh::Mesh2d>(),
        world.component_id::<bevy::mesh::Mesh3d>(),
        #[cfg(all(feature = "ui", feature = "bevy-0-20"))]
        world.component_id::<Node>(),
    ];
    kinds.into_iter().flatten().collect()
}
