//! How long each test took before, so that no long one is started last.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use crate::discover::Test;
use crate::nextest;

const FILE: &str = ".times.json";

/// Milliseconds by test name. It is only a hint, so a file that cannot be read or written is no error.
#[derive(Debug, Default)]
pub(super) struct Times(BTreeMap<String, u128>);

impl Times {
    /// nextest chooses its own order, so its processes leave the file alone.
    pub(super) fn read(reports: &Path) -> Self {
        let bytes = if nextest::is_running() { None } else { fs::read(reports.join(FILE)).ok() };
        Self(bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default())
    }

    pub(super) fn write(&self, reports: &Path) {
        if !nextest::is_running()
            && let Ok(bytes) = serde_json::to_vec(&self.0)
        {
            let _ = fs::write(reports.join(FILE), bytes);
        }
    }

    pub(super) fn note(&mut self, name: &str, time: Duration) {
        self.0.insert(name.to_owned(), time.as_millis());
    }

    /// Tests that have never run come first, since they may be long: the largest files foremost.
    pub(super) fn put_longest_first(&self, tests: &mut [Test]) {
        tests.sort_by_cached_key(|test| {
            Reverse(match self.0.get(&test.name) {
                Some(&time) => (time, 0),
                None => (u128::MAX, fs::metadata(&test.path).map_or(0, |file| file.len())),
            })
        });
    }
}
