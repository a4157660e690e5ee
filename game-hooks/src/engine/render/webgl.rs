//! A browser's graphics adapter. WebGL hands a picture back at once; WebGPU could not within a frame.

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::tasks::block_on;
use retake_noop_gpu::wgpu::{self, Backends, Features, rwh};

use crate::engine::compat::version;
use crate::page;

/// `None` if the browser has no WebGL 2, or the game was built without Bevy's `webgl2`.
fn adapter() -> Option<(wgpu::Instance, wgpu::Adapter)> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (Backends::GL, wgpu::InstanceFlags::empty());
    // A browser signals no fence until the turn is over. Its reads wait for the drawing all the same.
    descriptor.backend_options.gl.fence_behavior = wgpu::GlFenceBehavior::AutoFinish;
    let instance = wgpu::Instance::new(descriptor);
    let canvas = wgpu::SurfaceTargetUnsafe::RawHandle {
        raw_display_handle: Some(rwh::WebDisplayHandle::new().into()),
        raw_window_handle: rwh::WebWindowHandle::new(page::call("canvas", &[]) as u32).into(),
    };
    // SAFETY: the page has just made a canvas with this number, and never removes it.
    let surface = unsafe { instance.create_surface_unsafe(canvas) }.ok()?;
    let options = wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..default() };
    let adapter = block_on(instance.request_adapter(&options)).ok()?;
    Some((instance, adapter))
}

pub(super) fn is_there() -> bool {
    adapter().is_some()
}

/// Bevy's own would wait for a window.
pub(super) fn plugin() -> Option<RenderPlugin> {
    let (instance, adapter) = adapter()?;
    let unwanted = Features::all_experimental_mask() | Features::MAPPABLE_PRIMARY_BUFFERS;
    let wanted = wgpu::DeviceDescriptor {
        required_features: adapter.features() - unwanted,
        required_limits: adapter.limits(),
        ..default()
    };
    let (device, queue) = block_on(adapter.request_device(&wanted)).ok()?;
    Some(RenderPlugin {
        render_creation: version::render_creation(instance, adapter, device, queue),
        synchronous_pipeline_compilation: true,
        ..default()
    })
}
