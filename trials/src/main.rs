//! Small games, each written as the manual of its plugin says. Only this file knows of Retake.
//! The first argument names the game.

mod games;

use bevy::prelude::*;
use retake_hooks::Replayable;

fn main() -> AppExit {
    let name = std::env::args().nth(1).unwrap_or_default();
    let Some((_, game)) = games::ALL.iter().find(|(known, _)| *known == name) else {
        eprintln!("name a game: {}", Vec::from_iter(games::ALL.iter().map(|(name, _)| *name)).join(", "));
        return AppExit::from_code(2);
    };
    let window = Window { title: "Trial".to_owned(), resolution: (320, 240).into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).replayable();
    let mut app = App::new();
    app.add_plugins(engine);
    game(&mut app);
    app.run()
}
