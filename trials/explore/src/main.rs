//! The games that have planted bugs, without the other trials. The first argument names the game.

#[path = "../../src/bug.rs"]
mod bug;
#[path = "../../src/clipboard.rs"]
mod clipboard;
#[path = "../../src/hud.rs"]
mod hud;

#[path = "../../src/games"]
mod games {
    mod cliffs;
    mod crypt;
    mod smithy;

    pub(crate) const ALL: [(&str, fn(&mut bevy::app::App)); 3] =
        [("cliffs", cliffs::plugin), ("crypt", crypt::plugin), ("smithy", smithy::plugin)];
}

use bevy::prelude::*;
use retake_hooks::Replayable;

fn main() -> AppExit {
    let name = std::env::args().nth(1).unwrap_or_default();
    let Some((_, game)) = games::ALL.into_iter().find(|(known, _)| *known == name) else {
        eprintln!("name a game: {}", games::ALL.map(|(name, _)| name).join(", "));
        return AppExit::from_code(2);
    };
    let window = Window { title: "Trial".to_owned(), resolution: (320, 240).into(), ..default() };
    let engine = DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).replayable();
    App::new().add_plugins((engine, game)).run()
}
