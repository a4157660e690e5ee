//! Plays every replay of the workspace in the game.

#[cfg(feature = "bevy-0-20")]
#[path = "replays/bevy_0_20.rs"]
mod bevy_0_20;

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(feature = "bevy-0-20")]
    return bevy_0_20::with_own_goldens(play).expect("the replays can be copied");
    #[cfg(not(feature = "bevy-0-20"))]
    play(Path::new(".."))
}

fn play(workspace: &Path) -> ExitCode {
    retake::Harness::new(env!("CARGO_BIN_EXE_arena"))
        .replays(workspace.join("replays"))
        .suites(workspace.join("suites"))
        .reports(workspace.join("reports"))
        .run()
}
