//! The benchmark: `cargo run -p retake-bench -- [--rounds N] [MEASURE…]`. docs/performance.md explains it.
//!
//! This one executable is also the game under test and the `retake` command, so that every loop that is
//! compared runs the very same build of the engine. Two more games need other builds: see [`outside`].

mod cold;
#[cfg(unix)]
mod earlier;
mod exploring;
mod game;
mod lab;
mod measures;
mod outside;
#[cfg(unix)]
mod page;
mod peers;
mod project;
mod recording;
mod runner;
mod scenes;
mod searches;
mod small_game;
mod turns;

use std::process::ExitCode;

use bevy::app::AppExit;

/// Makes this executable the `retake` command.
const AS_HARNESS: &str = "BENCH_AS_HARNESS";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["game", _, "platformer"] => {
            platformer_fixture::run();
            ExitCode::SUCCESS
        }
        ["game", _, "dungeon"] => {
            dungeon_fixture::run();
            ExitCode::SUCCESS
        }
        ["game", the_loop, scene] => match game::run(the_loop, scene) {
            AppExit::Success => ExitCode::SUCCESS,
            AppExit::Error(code) => code.get().into(),
        },
        _ if std::env::var_os(AS_HARNESS).is_some() => retake::command_line(),
        ["--rounds", rounds, chosen @ ..] => measures::run(rounds.parse().unwrap_or(0), chosen),
        chosen => measures::run(7, chosen),
    }
}
