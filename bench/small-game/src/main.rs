//! The game, with the hooks.

use bevy::prelude::*;
use retake_hooks::Replayable;

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins.replayable(), small_game::plugin))
        .register_type::<Transform>()
        .run()
}
