//! Bevy's plugins, for a player and for a dedicated server.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use retake_hooks::Replayable;

pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub(crate) fn for_player(app: &mut App) {
    let window = Window { title: "Trial".to_owned(), resolution: (320, 240).into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() });
    // Without winit, nothing else would run a second frame.
    app.add_plugins(engine.add(ScheduleRunnerPlugin::run_loop(TICK)).replayable());
}

pub(crate) fn dedicated(app: &mut App) {
    let engine = MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(TICK));
    app.add_plugins((engine.replayable(), LogPlugin::default(), StatesPlugin));
}
