//! Plays every replay of the workspace in the game.

fn main() -> std::process::ExitCode {
    retake::Harness::new(env!("CARGO_BIN_EXE_arena"))
        .replays("../replays")
        .suites("../suites")
        .reports("../reports")
        .run()
}
