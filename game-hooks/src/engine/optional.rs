//! The engine's plugins that a game may or may not have built.
//!
//! Naming them through Cargo features would turn them on, and they need system libraries. But `bevy`
//! exports only the modules that are on, so `use bevy::*` inside a function shadows a stand-in of the
//! same name exactly when the real one exists.
#![allow(unused_imports, dead_code, reason = "either the real modules or the stand-ins are unused")]

use bevy::app::{App, Plugin, PluginGroupBuilder};

macro_rules! stand_in {
    ($name:ident) => {
        pub(crate) struct $name;

        impl bevy::app::Plugin for $name {
            fn build(&self, _: &mut bevy::app::App) {}
        }
    };
}

mod winit {
    use bevy::ecs as bevy_ecs;

    stand_in!(WinitPlugin);

    #[derive(bevy::ecs::resource::Resource, Default)]
    pub(super) struct WinitSettings;

    pub(super) struct Windows;

    thread_local!(pub(super) static WINIT_WINDOWS: std::cell::RefCell<Windows> = const { std::cell::RefCell::new(Windows) });

    impl Windows {
        pub(super) fn get_window(&self, _: bevy::ecs::entity::Entity) -> Option<&Self> {
            None
        }

        pub(super) fn set_title(&self, _: &str) {}
    }

    impl WinitSettings {
        pub(super) fn continuous() -> Self {
            Self
        }
    }
}

mod gilrs {
    stand_in!(GilrsPlugin);
}

mod render {
    pub(super) mod pipelined_rendering {
        stand_in!(PipelinedRenderingPlugin);
    }
}

mod core_pipeline {
    macro_rules! in_modules {
        ($($module:ident: $name:ident),*) => { $(pub(crate) mod $module { stand_in!($name); })* };
    }
    stand_in!(CorePipelinePlugin);
    in_modules!(blit: BlitPlugin, core_2d: Core2dPlugin, core_3d: Core3dPlugin, tonemapping: TonemappingPlugin);
    in_modules!(oit: OrderIndependentTransparencyPlugin, prepass: BackgroundMotionVectorsPlugin);
    in_modules!(upscaling: UpscalingPlugin);

    pub(super) mod deferred {
        in_modules!(copy_lighting_id: CopyDeferredLightingIdPlugin);
    }
}

fn without<P: Plugin>(group: PluginGroupBuilder) -> PluginGroupBuilder {
    if group.contains::<P>() { group.disable::<P>() } else { group }
}

pub(super) fn without_display(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    without::<winit::WinitPlugin>(group)
}

pub(super) fn without_gamepad_driver(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    without::<gilrs::GilrsPlugin>(group)
}

/// Drawing on another thread would show a frame later than the one that was asked for.
pub(super) fn without_render_thread(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    without::<render::pipelined_rendering::PipelinedRenderingPlugin>(group)
}

/// Games change these settings from their menus, and expect to find them.
pub(super) fn add_display_settings(app: &mut App) {
    use bevy::*;
    app.init_resource::<winit::WinitSettings>();
}

/// A window that waits for input before it updates would stall a replay.
pub(super) fn update_continuously(world: &mut bevy::ecs::world::World) {
    use bevy::*;
    world.insert_resource(winit::WinitSettings::continuous());
}

/// Sets the real window's title at once, leaving the game's `Window` as it is.
pub(super) fn set_title(window: bevy::ecs::entity::Entity, title: &str) {
    use bevy::*;
    winit::WINIT_WINDOWS
        .with_borrow(|windows| windows.get_window(window).map(|window| window.set_title(title)));
}

pub(super) fn add_gamepad_driver(app: &mut App) {
    use bevy::*;
    app.add_plugins(gilrs::GilrsPlugin);
}

/// For a run with no renderer: `CorePipelinePlugin`'s parts, but for the one that makes mipmaps on the GPU.
/// That one parses 40 shaders as it is built, which is more than half of a test's start-up.
#[cfg(feature = "bevy-0-19")]
pub(super) fn without_mipmap_shaders(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    fn other_parts(app: &mut App) {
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
    }
    if !group.enabled::<core_pipeline::CorePipelinePlugin>() {
        return group;
    }
    without::<core_pipeline::CorePipelinePlugin>(
        group.add_after::<core_pipeline::CorePipelinePlugin>(other_parts),
    )
}
