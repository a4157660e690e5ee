//! Plays every replay under `replays/`.

fn main() -> std::process::ExitCode {
    retake::Harness::new(env!("CARGO_BIN_EXE_catch")).run()
}
