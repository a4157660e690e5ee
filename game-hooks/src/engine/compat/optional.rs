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
pub(super) use stand_in;

mod winit {
    use bevy::ecs as bevy_ecs;

    stand_in!(WinitPlugin);

    #[derive(bevy::ecs::resource::Resource, Clone, Default)]
    pub(super) struct WinitSettings;

    #[derive(bevy::ecs::resource::Resource, Default)]
    pub(super) struct WinitMonitors;

    #[derive(bevy::ecs::message::Message)]
    pub(super) struct RawWinitWindowEvent;

    pub(super) mod accessibility {
        stand_in!(AccessKitPlugin);
    }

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

fn without<P: Plugin>(group: PluginGroupBuilder) -> PluginGroupBuilder {
    if group.contains::<P>() { group.disable::<P>() } else { group }
}

pub(crate) fn has_display(group: &PluginGroupBuilder) -> bool {
    use bevy::*;
    group.enabled::<winit::WinitPlugin>()
}

pub(crate) fn without_display(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    without::<winit::WinitPlugin>(group)
}

/// The group must have a display.
pub(crate) fn once_display_is_open(group: PluginGroupBuilder, then: impl Plugin) -> PluginGroupBuilder {
    use bevy::*;
    group.add_after::<winit::WinitPlugin>(then)
}

pub(crate) fn without_gamepad_driver(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    without::<gilrs::GilrsPlugin>(group)
}

/// Drawing on another thread would show a frame later than the one that was asked for.
pub(crate) fn without_render_thread(group: PluginGroupBuilder) -> PluginGroupBuilder {
    #[cfg(not(web))]
    let group = {
        use bevy::*;
        without::<render::pipelined_rendering::PipelinedRenderingPlugin>(group)
    };
    group
}

/// All of `WinitPlugin`'s resources and messages that can be made without a display.
pub(crate) fn add_display_resources(app: &mut App) {
    use bevy::*;
    app.init_resource::<winit::WinitSettings>().init_resource::<winit::WinitMonitors>();
    app.add_message::<winit::RawWinitWindowEvent>().add_plugins(winit::accessibility::AccessKitPlugin);
}

/// Exchanges a resource of the world with a second one, unseen by change detection.
pub(crate) type Swap = Box<dyn FnMut(&mut bevy::ecs::world::World) + Send>;

pub(crate) fn swap<R>(mut other: R) -> Swap
where
    R: bevy::ecs::resource::Resource<Mutability = bevy::ecs::component::Mutable>,
{
    use bevy::ecs::change_detection::DetectChangesMut;
    Box::new(move |world| {
        if let Some(mut present) = world.get_resource_mut::<R>() {
            std::mem::swap(present.bypass_change_detection(), &mut other);
        }
    })
}

/// Settings for winit in place of the game's: a window that waits for input would stall a replay.
pub(crate) fn continuous_updates() -> Swap {
    use bevy::*;
    swap(winit::WinitSettings::continuous())
}

/// Something that is done for a type of message.
pub(crate) trait ForMessage {
    type Output;

    fn of<M: bevy::ecs::message::Message>() -> Self::Output;
}

pub(crate) fn for_raw_events<Action: ForMessage>() -> Action::Output {
    use bevy::*;
    Action::of::<winit::RawWinitWindowEvent>()
}

/// Sets the real window's title at once, leaving the game's `Window` as it is.
pub(crate) fn set_title(window: bevy::ecs::entity::Entity, title: &str) {
    use bevy::*;
    winit::WINIT_WINDOWS
        .with_borrow(|windows| windows.get_window(window).map(|window| window.set_title(title)));
}

pub(crate) fn add_gamepad_driver(app: &mut App) {
    use bevy::*;
    app.add_plugins(gilrs::GilrsPlugin);
}
