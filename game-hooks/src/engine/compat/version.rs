//! All that differs between the versions of Bevy.

use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::ptr::{Ptr, PtrMut};
use bevy::ecs::schedule::SystemWithAccess;
use bevy::prelude::*;
use bevy::reflect::ReflectFromPtr;
#[cfg(feature = "render")]
use retake_noop_gpu::wgpu;
use retake_protocol::Problem;

/// What an observer of a new component takes.
#[cfg(feature = "bevy-0-19")]
pub(crate) type OnAdd<'w, 't, C> = On<'w, 't, Add, C>;
#[cfg(feature = "bevy-0-20")]
pub(crate) type OnAdd<'w, 't, C> = On<'w, 't, Add<C>>;

/// What an observer of a component that is about to be replaced or removed takes.
#[cfg(feature = "bevy-0-19")]
pub(crate) type OnDiscard<'w, 't> = On<'w, 't, bevy::ecs::lifecycle::Discard>;
#[cfg(feature = "bevy-0-20")]
pub(crate) type OnDiscard<'w, 't> = On<'w, 't, bevy::ecs::lifecycle::Discard<()>>;

/// What a system's parameter declares its access in.
#[cfg(feature = "bevy-0-19")]
pub(crate) type ParamAccess = bevy::ecs::query::FilteredAccessSet;
#[cfg(feature = "bevy-0-20")]
pub(crate) type ParamAccess = bevy::ecs::system::SystemAccess;

/// Every component and resource type that the world knows.
pub(crate) fn components(world: &World) -> impl Iterator<Item = (ComponentId, &ComponentInfo)> {
    let all = world.components().iter_registered();
    #[cfg(feature = "bevy-0-19")]
    let all = all.map(|info| (info.id(), info));
    all
}

/// # Safety
///
/// `value` must point to the type that `cast` was made for.
pub(crate) unsafe fn as_reflect<'a>(cast: &ReflectFromPtr, value: Ptr<'a>) -> &'a dyn Reflect {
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
pub(crate) unsafe fn as_reflect_mut<'a>(cast: &ReflectFromPtr, value: PtrMut<'a>) -> &'a mut dyn Reflect {
    #[cfg(feature = "bevy-0-19")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.as_reflect_mut(value) };
    #[cfg(feature = "bevy-0-20")]
    // SAFETY: the caller vouches for the type.
    return unsafe { cast.ptr_as_reflect_mut(value) };
}

/// Whether the entity listens for clicks by `Interaction`, which 0.20 deprecates but still serves.
#[cfg(feature = "ui")]
#[allow(deprecated, reason = "games still use it")]
pub(crate) fn has_interaction(world: &World, entity: Entity) -> bool {
    world.get::<Interaction>(entity).is_some()
}

/// Whether a node is laid out as a root, so that no ancestor clips it or takes it out of the layout.
#[cfg(feature = "ui")]
#[cfg_attr(feature = "bevy-0-19", expect(unused_variables, reason = "it has no such nodes"))]
pub(crate) fn is_fixed(world: &World, entity: Entity) -> bool {
    cfg_select! { feature = "bevy-0-20" => world.get::<bevy::ui::FixedNode>(entity).is_some(), _ => false }
}

/// Whether a node's ancestors may clip it.
#[cfg(feature = "ui")]
pub(crate) fn inherits_clip(world: &World, entity: Entity) -> bool {
    world.get::<bevy::ui::OverrideClip>(entity).is_none() && !is_fixed(world, entity)
}

/// Whether it is a box within a text, such as an image. The text has neither its span nor its children's.
#[cfg(feature = "ui")]
#[cfg_attr(feature = "bevy-0-19", expect(unused_variables, reason = "it has no such boxes"))]
pub(crate) fn is_inline_box(world: &World, entity: Entity) -> bool {
    cfg_select! { feature = "bevy-0-20" => world.get::<bevy::text::InlineBox>(entity).is_some(), _ => false }
}

/// Picking's presses, releases and clicks, as far as anything observes them.
#[cfg(feature = "ui")]
pub(crate) fn click_events(world: &World) -> Vec<bevy::ecs::event::EventKey> {
    use bevy::picking::events;
    #[cfg(feature = "bevy-0-19")]
    let keys = [
        world.event_key::<events::Pointer<events::Press>>(),
        world.event_key::<events::Pointer<events::Release>>(),
        world.event_key::<events::Pointer<events::Click>>(),
    ];
    #[cfg(feature = "bevy-0-20")]
    let keys = [
        world.event_key::<events::PointerPress>(),
        world.event_key::<events::PointerRelease>(),
        world.event_key::<events::PointerClick>(),
    ];
    keys.into_iter().flatten().collect()
}

#[cfg(feature = "ui")]
pub(crate) fn components_of(world: &World, entity: Entity) -> impl Iterator<Item = &ComponentInfo> {
    let ids = world.get_entity(entity).map(|holder| Vec::from_iter(holder.archetype().iter_components()));
    ids.unwrap_or_default().into_iter().filter_map(|id| world.components().get_info(id))
}

/// Whether the pointer is over an entity with `Interaction`, by the last Update.
#[cfg(feature = "ui")]
#[allow(deprecated, reason = "games still use it")]
pub(crate) fn is_interacted_with(world: &World, entity: Entity) -> bool {
    world.get::<Interaction>(entity).is_some_and(|interaction| *interaction != Interaction::None)
}

/// The parts of a wgpu device, as the engine wraps them.
#[cfg(feature = "render")]
pub(crate) fn render_creation(
    instance: wgpu::Instance,
    adapter: wgpu::Adapter,
    device: wgpu::Device,
    queue: wgpu::Queue,
) -> bevy::render::settings::RenderCreation {
    use bevy::render::renderer::{
        RenderAdapter, RenderAdapterInfo, RenderDevice, RenderInstance, RenderQueue,
    };
    use bevy::render::settings::RenderCreation;

    type Parts = (RenderDevice, RenderQueue, RenderAdapterInfo, RenderAdapter, RenderInstance);
    /// Bevy's `raw_vulkan_init` feature adds a parameter, and no `cfg` of ours can see that feature.
    trait Manual<Extra> {
        fn create(self, parts: Parts) -> RenderCreation;
    }
    macro_rules! with_extra {
        ($($extra:ident)?) => {
            impl<F, $($extra: Default)?> Manual<($($extra,)?)> for F
            where
                F: Fn(RenderDevice, RenderQueue, RenderAdapterInfo, RenderAdapter, RenderInstance, $($extra)?) -> RenderCreation,
            {
                fn create(self, (device, queue, info, adapter, instance): Parts) -> RenderCreation {
                    self(device, queue, info, adapter, instance, $($extra::default())?)
                }
            }
        };
    }
    with_extra!();
    with_extra!(VulkanFeatures);

    let info = adapter.get_info();
    #[cfg(feature = "bevy-0-19")]
    let parts = {
        use bevy::render::renderer::WgpuWrapper as Wrapper;
        let (queue, info) = (RenderQueue(Wrapper::new(queue).into()), RenderAdapterInfo(Wrapper::new(info)));
        let adapter = RenderAdapter(Wrapper::new(adapter).into());
        (device.into(), queue, info, adapter, RenderInstance(Wrapper::new(instance).into()))
    };
    #[cfg(feature = "bevy-0-20")]
    let parts = {
        let (queue, info) = (RenderQueue::new(queue), RenderAdapterInfo::new(info));
        (device.into(), queue, info, RenderAdapter::new(adapter), RenderInstance::new(instance))
    };
    RenderCreation::manual.create(parts)
}

/// The number of a pad's control that has no name. Bevy 0.19 has 8 bits for it, and 0.20 has 32.
pub(crate) fn pad_control<Number: TryFrom<u32>>(number: u32) -> Result<Number, Problem> {
    number.try_into().map_err(|_| Problem::Unplayable {
        reason: format!("this version of Bevy has no pad control numbered {number}"),
        remedy: Some("numbers above 255 need Bevy 0.20".to_owned()),
    })
}

/// A cache that compiles each pipeline as soon as it is asked for.
#[cfg(feature = "render")]
pub(crate) fn blocking_pipeline_cache(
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
pub(crate) fn mapped_bytes(buffer: &bevy::render::render_resource::Buffer) -> Option<Vec<u8>> {
    let view = buffer.slice(..).get_mapped_range();
    #[cfg(feature = "bevy-0-20")]
    let view = view.ok()?;
    Some(view.to_vec())
}

/// The components of the entities that the renderer keeps records of, and does not gather on each frame.
#[cfg(feature = "render")]
pub(crate) fn retained_by_renderer(world: &World) -> Vec<ComponentId> {
    let kinds = [
        world.component_id::<bevy::mesh::Mesh2d>(),
        world.component_id::<bevy::mesh::Mesh3d>(),
        world.component_id::<Window>(),
        #[cfg(all(feature = "ui", feature = "bevy-0-20"))]
        world.component_id::<Node>(),
    ];
    kinds.into_iter().flatten().collect()
}

/// A copy of a value that cannot be cloned as it is.
pub(crate) fn to_dynamic(value: &dyn PartialReflect) -> Option<Box<dyn PartialReflect>> {
    #[cfg(feature = "bevy-0-19")]
    {
        /// Bevy 0.19 panics on an opaque part that cannot be cloned.
        fn can_be_copied(value: &dyn PartialReflect) -> bool {
            use bevy::reflect::ReflectRef::{Map, Opaque, Set};
            match value.reflect_ref() {
                Opaque(_) | Map(_) | Set(_) => value.reflect_clone().is_ok(),
                _ => crate::value::parts(value).into_iter().all(can_be_copied),
            }
        }
        can_be_copied(value).then(|| value.to_dynamic())
    }
    #[cfg(feature = "bevy-0-20")]
    value.to_dynamic().ok()
}

pub(crate) fn is_exclusive(system: &SystemWithAccess) -> bool {
    #[cfg(feature = "bevy-0-19")]
    return system.is_exclusive();
    #[cfg(feature = "bevy-0-20")]
    return system.access().is_exclusive();
}

/// Whether a system that has not run yet could change the resource `R`.
#[cfg(feature = "render")]
pub(crate) fn may_write<R: Resource>(system: &mut SystemWithAccess, world: &mut World) -> bool {
    let reads = IntoSystem::into_system(|_: Res<R>| {}).initialize(world);
    !system.initialize(world).is_compatible(&reads) || is_exclusive(system)
}
