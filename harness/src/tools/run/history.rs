//! What became of each test in earlier runs: how long it took, and whether it failed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{files, nextest};
use crate::discover::Test;
use crate::judge::outcome::TestStatus;

const TIMES: &str = ".times.json";
const FAILED: &str = ".failed.json";

/// By test name. Without it every test runs, so a file that cannot be read or written is no error.
#[derive(Debug, Default)]
pub(super) struct History {
    milliseconds: BTreeMap<String, u128>,
    failed: BTreeSet<String>,
}

impl History {
    /// nextest chooses its own tests and order, so its processes leave the files alone.
    pub(super) fn read(reports: &Path) -> Self {
        if nextest::is_running() {
            return Self::default();
        }
        Self { milliseconds: read_json(&reports.join(TIMES)), failed: read_json(&reports.join(FAILED)) }
    }

    pub(super) fn write(&self, reports: &Path) {
        if !nextest::is_running() {
            write_json(&reports.join(TIMES), &self.milliseconds);
            write_json(&reports.join(FAILED), &self.failed);
        }
    }

    /// A test that is skipped keeps what it had.
    pub(super) fn note(&mut self, name: &str, verdict: TestStatus, time: Duration) {
        match verdict {
            TestStatus::Skipped => return,
            TestStatus::Passed => self.failed.remove(name),
            _ => self.failed.insert(name.to_owned()),
        };
        self.milliseconds.insert(name.to_owned(), time.as_millis());
    }

    /// Whether it went wrong when it was last played.
    pub(super) fn has_failed(&self, test: &Test) -> bool {
        self.failed.contains(&test.name)
    }

    /// Tests that have never run come first, since they may be long: the largest files foremost.
    pub(super) fn put_longest_first(&self, tests: &mut [Test]) {
        tests.sort_by_cached_key(|test| {
            Reverse(match self.milliseconds.get(&test.name) {
                Some(&time) => (time, 0),
                None => (u128::MAX, fs::metadata(&test.path).map_or(0, |file| file.len())),
            })
        });
    }
}

fn read_json<T: DeserializeOwned + Default>(path: &Path) -> T {
    fs::read(path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

fn write_json(path: &Path, value: &impl Serialize) {
    if let Ok(bytes) = serde_json::to_vec(value) {
        let _ = files::replace_file(path, &bytes);
    }
}
