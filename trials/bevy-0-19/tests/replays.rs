//! Plays each game's written replay and its stored recording.

fn main() -> std::process::ExitCode {
    retake::Harness::new(env!("CARGO_BIN_EXE_trials-0-19"))
        .reports(concat!(env!("CARGO_TARGET_TMPDIR"), "/reports-0-19"))
        .run()
}
