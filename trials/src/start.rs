//! Starting a game under Retake, on either version of Bevy.

use bevy::prelude::*;
use retake_hooks::{Integration, IntegrationPlugin, ReplayContext, Replayable};

pub(crate) type Game = (&'static str, fn(&mut App));

/// Finds nothing, as an integration for another version of its crate does.
struct Mismatched(&'static str);

impl Integration for Mismatched {
    fn crate_name(&self) -> &'static str {
        self.0
    }
}

pub(crate) fn named_game(games: &[Game]) -> AppExit {
    let name = std::env::args().nth(1).unwrap_or_default();
    let Some((_, game)) = games.iter().find(|(known, _)| *known == name) else {
        eprintln!("name a game: {}", Vec::from_iter(games.iter().map(|(name, _)| *name)).join(", "));
        return AppExit::from_code(2);
    };
    let window = Window { title: "Trial".to_owned(), resolution: (320, 240).into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).replayable();
    let mut app = App::new();
    app.add_plugins(engine);
    // Otherwise the hooks' features give the integrations.
    match app.world().resource::<ReplayContext>().option("integrations") {
        Some("macros") => _ = app.add_plugins((retake_hooks::egui!(), retake_hooks::kira!())),
        Some("mismatched") => {
            for name in ["bevy_egui", "bevy_kira_audio"] {
                app.add_plugins(IntegrationPlugin::new(Mismatched(name)));
            }
        }
        _ => {}
    }
    game(&mut app);
    app.run()
}
