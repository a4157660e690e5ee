//! The game's window under a replay.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use retake_format::model::Settings;

use super::driver::Driver;

/// Gives the window the replay's size and scale, whatever the monitor's are.
pub(super) fn size(world: &mut World, settings: &Settings) {
    for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
        let size = settings.window.map_or(window.size(), Vec2::from);
        super::input::resize(&mut window, size, settings.scale);
    }
}

pub(super) fn install(app: &mut App, driver: Driver) {
    super::headless::install(app, driver);
}
