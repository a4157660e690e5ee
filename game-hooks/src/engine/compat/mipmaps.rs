//! Bevy 0.19's `CorePipelinePlugin`, with its mipmap generation put off until the render world is to run.
//!
//! That part parses 40 shaders as it is built, which is four fifths of a test's start-up. It cannot be left out
//! of the real plugin, so this adds the other parts itself. It is for the noop device alone.
#![allow(
    unused_imports,
    dead_code,
    reason = "either the real module or the stand-in is unused: see `optional`"
)]

use std::path::{Path, PathBuf};

use bevy::app::{App, Plugin, PluginGroupBuilder};
use bevy::asset::io::embedded::EmbeddedAssetRegistry;
use bevy::ecs::schedule::IntoScheduleConfigs;
use bevy::ecs::system::{Res, ResMut};
use bevy::render::RenderApp;
use bevy::render::renderer::{PendingCommandBuffers, RenderGraph, RenderGraphSystems, RenderQueue};

use super::optional::stand_in;

mod core_pipeline {
    use bevy::ecs as bevy_ecs;

    use super::stand_in;

    macro_rules! in_modules {
        ($($module:ident: $name:ident),*) => { $(pub(crate) mod $module { super::stand_in!($name); })* };
    }
    stand_in!(CorePipelinePlugin);
    in_modules!(blit: BlitPlugin, core_2d: Core2dPlugin, core_3d: Core3dPlugin, tonemapping: TonemappingPlugin);
    in_modules!(oit: OrderIndependentTransparencyPlugin, prepass: BackgroundMotionVectorsPlugin);
    in_modules!(upscaling: UpscalingPlugin, mip_generation: MipGenerationPlugin);

    pub(super) mod deferred {
        use super::stand_in;

        in_modules!(copy_lighting_id: CopyDeferredLightingIdPlugin);
    }

    pub(super) mod schedule {
        pub(crate) fn camera_driver() {}
    }

    #[derive(bevy::ecs::resource::Resource, Default)]
    pub(super) struct FullscreenShader;
}

/// Only the real plugin can embed the engine's. Nothing is drawn with this one, so it only has to compile.
const FULLSCREEN_SHADER: (&str, &str) = (
    "bevy_core_pipeline/fullscreen_vertex_shader/fullscreen.wgsl",
    "#define_import_path bevy_core_pipeline::fullscreen_vertex_shader
    struct FullscreenVertexOutput { @builtin(position) position: vec4<f32>, @location(0) uv: vec2<f32> }
    @vertex fn fullscreen_vertex_shader() -> FullscreenVertexOutput { return FullscreenVertexOutput(); }",
);

struct WithoutMipmaps;

impl Plugin for WithoutMipmaps {
    fn build(&self, app: &mut App) {
        use bevy::*;
        let (path, source) = FULLSCREEN_SHADER;
        app.world().resource::<EmbeddedAssetRegistry>().insert_asset(
            PathBuf::new(),
            Path::new(path),
            source.as_bytes(),
        );
        app.add_plugins((
            core_pipeline::core_2d::Core2dPlugin,
            core_pipeline::core_3d::Core3dPlugin,
            core_pipeline::deferred::copy_lighting_id::CopyDeferredLightingIdPlugin,
            core_pipeline::blit::BlitPlugin,
            core_pipeline::tonemapping::TonemappingPlugin,
            core_pipeline::upscaling::UpscalingPlugin,
            core_pipeline::oit::OrderIndependentTransparencyPlugin,
            core_pipeline::prepass::BackgroundMotionVectorsPlugin,
        ));
        let submit = |mut buffers: ResMut<PendingCommandBuffers>, queue: Res<RenderQueue>| {
            _ = queue.submit(buffers.take())
        };
        let draw = core_pipeline::schedule::camera_driver.in_set(RenderGraphSystems::Render);
        let render_app = app.sub_app_mut(RenderApp).init_resource::<core_pipeline::FullscreenShader>();
        render_app.add_systems(RenderGraph, (draw, submit.in_set(RenderGraphSystems::Submit)));
    }
}

pub(crate) fn put_off(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    if !super::patch::speed_patches_are_on() || !group.enabled::<core_pipeline::CorePipelinePlugin>() {
        return group;
    }
    group
        .add_after::<core_pipeline::CorePipelinePlugin>(WithoutMipmaps)
        .disable::<core_pipeline::CorePipelinePlugin>()
}

/// Call it once, before the render world starts up.
pub(crate) fn add(app: &mut App) {
    use bevy::*;
    if app.is_plugin_added::<WithoutMipmaps>() {
        core_pipeline::mip_generation::MipGenerationPlugin.build(app);
        core_pipeline::mip_generation::MipGenerationPlugin.finish(app);
    }
}
