//! Small games, each written as the manual of its plugin says, with `.replayable()` as the one line for Retake.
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
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).replayable(),
    );
    game(&mut app);
    app.run()
}
