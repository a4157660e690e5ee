//! The stand-in for bevy_winit and bevy_gilrs.
//!
//! The game sees only the stand-in, with or without a real window. That is what makes a recording replay.

pub(super) mod clipboard;
pub(super) mod devices;
mod focus;
pub(super) mod hints;
mod messages;
mod monitor;
pub(super) mod real;
pub(super) mod translate;
pub(super) mod windows;

use bevy::prelude::*;
use bevy::window::ExitSystems;
use retake_format::model::Settings;

use self::focus::Focus;
use self::windows::Windows;
use super::compat::optional;

/// What gives the game its windows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Backend {
    /// The game has no `WinitPlugin`, so nothing answers it in play either.
    None,
    /// The stand-in alone.
    Simulated,
    /// The stand-in, with real windows behind it.
    Real,
}

pub(super) fn install(app: &mut App, settings: &Settings, backend: Backend) {
    if backend == Backend::Simulated {
        optional::add_display_resources(app);
    }
    let mut windows = Windows::new(app.world_mut(), settings, backend);
    windows.notice_new(app.world_mut());
    app.insert_resource(windows).init_resource::<Focus>();
    // Where bevy_winit has its own.
    app.add_systems(Last, end_frame.after(ExitSystems).ambiguous_with_all());
}

/// Whether the game has told Bevy not to close a window on request, so that its close button is input.
pub(super) fn handles_close(app: &App) -> bool {
    app.get_added_plugins::<WindowPlugin>().iter().any(|plugin| !plugin.close_when_requested)
}

fn end_frame(world: &mut World) {
    Windows::with(world, Windows::react_to_game);
    focus::end_frame(world);
}
