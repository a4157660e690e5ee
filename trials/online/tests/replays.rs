//! Plays each game's written replays.

fn main() -> std::process::ExitCode {
    retake::Harness::new(env!("CARGO_BIN_EXE_trials-online"))
        .reports(concat!(env!("CARGO_TARGET_TMPDIR"), "/reports"))
        .run()
}
