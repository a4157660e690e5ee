//! Opens Arena in a window.

use arena::ArenaPlugin;
use bevy::prelude::*;
use retake_hooks::Replayable;

fn main() -> AppExit {
    let engine = DefaultPlugins.set(ImagePlugin::default_nearest()).set(WindowPlugin {
        primary_window: Some(Window { title: "Arena".into(), ..default() }),
        ..default()
    });
    App::new().add_plugins((engine.replayable().rules(arena::RULES), ArenaPlugin)).run()
}
