//! Plays recordings as releases have stored them, with checksums or with a baseline of version 1. Never edit or bless them.
//!
//! Unlike baselines, the checksums fail on any change to the game's reflected types.

use std::process::ExitCode;

fn main() -> ExitCode {
    let reports = concat!(env!("CARGO_TARGET_TMPDIR"), "/released-reports");
    let harness = retake::Harness::new(env!("CARGO_BIN_EXE_arena")).replays("tests/released");
    harness.suites("tests/released/none").reports(reports).run()
}
