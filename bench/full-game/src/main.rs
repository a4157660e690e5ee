//! The full game in one of the benchmark's loops: `full-game game LOOP SCENE`.

#[path = "../../src/game.rs"]
mod game;
#[path = "../../src/runner.rs"]
mod runner;
mod scenes;

fn main() -> bevy::app::AppExit {
    game::run(std::env::args().nth(2).as_deref().unwrap_or("retake"), "")
}
