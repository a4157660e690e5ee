//! Opens Arena in a window. `--playback FILE` shows a recording instead.

#[cfg(feature = "bevy-0-20")]
extern crate bevy_0_20 as bevy;

#[cfg(target_family = "wasm")]
mod download;

use std::env;

use arena::ArenaPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use retake_hooks::Replayable;

fn main() -> AppExit {
    let engine = DefaultPlugins.set(ImagePlugin::default_nearest()).set(WindowPlugin {
        primary_window: Some(Window { title: "Arena".into(), ..default() }),
        ..default()
    });
    // A task that still compiles when the player quits would unload the graphics driver in mid-exit.
    let engine = engine.set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    let mut engine = engine.replayable().rules(arena::RULES).build_name(env!("CARGO_PKG_VERSION"));
    #[cfg(not(target_family = "wasm"))]
    let runs = dirs::data_local_dir()
        .map(|data| retake_hooks::RecentRuns::in_folder(data.join("arena").join("runs")));
    #[cfg(target_family = "wasm")]
    let runs = Some(download::after_a_crash());
    if let Some(runs) = runs {
        let runs = runs.option(arena::LANGUAGE_OPTION, arena::system_language());
        engine = engine.keep_recent_runs(runs.option(arena::SETTINGS_OPTION, arena::saved_settings()));
    }
    let engine = match env::args_os().skip(1).collect::<Vec<_>>().as_slice() {
        [] => Ok(engine),
        [flag, file] if flag == "--playback" => engine.playback(file).map_err(|invalid| invalid.to_string()),
        _ => Err("usage: arena [--playback FILE]".to_owned()),
    };
    match engine {
        Ok(engine) => {
            let mut app = App::new();
            app.add_plugins((engine, ArenaPlugin));
            #[cfg(target_family = "wasm")]
            app.add_systems(Last, download::on_request);
            app.run()
        }
        Err(message) => {
            eprintln!("{message}");
            AppExit::from_code(2)
        }
    }
}
