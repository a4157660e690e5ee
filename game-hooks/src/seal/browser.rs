//! The clock of a game in a browser, which the harness's page keeps.

use std::time::Duration;

use crate::page;

pub(super) fn pass(step: Duration) {
    page::call("pass", &(step.as_nanos() as f64).to_le_bytes());
}

pub(super) fn elapsed() -> Duration {
    Duration::from_nanos(page::call("elapsed", &[]) as u64)
}
