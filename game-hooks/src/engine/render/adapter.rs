//! The graphics adapter: a real one where something is to be seen, and otherwise one that does nothing.

use std::sync::Arc;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::Backends;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::tasks::block_on;
use retake_format::source::Place;
use retake_noop_gpu::wgpu::{self, Features};
use retake_protocol::{Failure, Opening, Problem, Report, Site};

#[cfg(web)]
use super::webgl::is_there as machine_has_one;
use crate::engine::compat::{optional, version};
use crate::link;

const HOW_TO_GET_ONE: &str = match cfg!(web) {
    true => {
        "build the game with Bevy's `webgl2` feature and without `webgpu`, and use a browser that has WebGL 2"
    }
    false => {
        "install a software one: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, `vulkan-swrast` on Arch"
    }
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Adapter {
    /// The one that the game would get in play.
    Real,
    /// wgpu's `noop` backend, which needs no driver.
    Noop,
}

impl Adapter {
    /// Ends the test if it cannot do without a real one, and the machine has none.
    pub(crate) fn for_test(opening: &Opening, place: Place) -> Self {
        if opening.renderer && machine_has_one() {
            return Self::Real;
        }
        if opening.renders_every_frame {
            let problem = Problem::Unplayable {
                reason: "the suite has gpu=\"true\", and no graphics adapter was found".to_owned(),
                remedy: Some(HOW_TO_GET_ONE.to_owned()),
            };
            let site = Site::at(place);
            link::send(&Report::Failure(Box::new(Failure::new(site, 0, problem))));
            link::send(&Report::Finished(default()));
            crate::host::exit(0);
        }
        Self::Noop
    }

    pub(crate) fn configure(self, group: PluginGroupBuilder) -> PluginGroupBuilder {
        let group = optional::without_render_thread(group);
        match self {
            _ if !group.enabled::<RenderPlugin>() => group,
            #[cfg(web)]
            Self::Real if crate::page::is_awake() => {
                group.set(super::webgl::plugin().expect("the browser's adapter gives no device"))
            }
            Self::Real => group.add_after::<RenderPlugin>(BlockingPipelines),
            Self::Noop => group.set(noop_plugin()),
        }
    }
}

#[cfg(not(web))]
fn machine_has_one() -> bool {
    let backends = bevy::render::settings::WgpuSettings::default().backends.unwrap_or(Backends::all());
    !block_on(wgpu::Instance::default().enumerate_adapters(backends - Backends::NOOP)).is_empty()
}

/// A renderer whose device is like a modest desktop card's, and the same on every machine.
pub(crate) fn noop_plugin() -> RenderPlugin {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (Backends::NOOP, wgpu::InstanceFlags::empty());
    descriptor.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(descriptor);
    let adapter =
        block_on(instance.request_adapter(&default())).expect("the noop backend always has an adapter");
    let wanted = wgpu::DeviceDescriptor {
        required_features: Features::TEXTURE_COMPRESSION_BC
            | Features::TEXTURE_FORMAT_16BIT_NORM
            | Features::FLOAT32_FILTERABLE
            | Features::RG11B10UFLOAT_RENDERABLE
            | Features::DEPTH_CLIP_CONTROL
            | Features::DUAL_SOURCE_BLENDING
            | Features::VERTEX_WRITABLE_STORAGE
            | Features::POLYGON_MODE_LINE,
        required_limits: wgpu::Limits {
            max_texture_dimension_2d: 16_384,
            max_texture_array_layers: 2048,
            max_bind_groups: 8,
            max_sampled_textures_per_shader_stage: 128,
            max_samplers_per_shader_stage: 128,
            max_storage_buffers_per_shader_stage: 32,
            max_storage_textures_per_shader_stage: 32,
            ..default()
        },
        ..default()
    };
    let (device, queue) =
        block_on(adapter.request_device(&wanted)).expect("the noop adapter allows anything");
    RenderPlugin {
        render_creation: version::render_creation(instance, adapter, device, queue),
        synchronous_pipeline_compilation: true,
        ..default()
    }
}

/// The noop device refuses some things that any card allows, such as 8 samples, so its errors say nothing
/// about the game. The engine would quit at the first.
pub(super) fn ignore_errors(render_world: &World) {
    render_world.resource::<RenderDevice>().wgpu_device().on_uncaptured_error(Arc::new(drop));
}

/// Has pipelines compiled at once and not by tasks, and keeps the game's other settings.
struct BlockingPipelines;

impl Plugin for BlockingPipelines {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp)
            && let Some(cache) = version::blocking_pipeline_cache(render_app.world())
        {
            render_app.insert_resource(cache);
        }
    }
}
