//! Telling whether cargo-nextest started this process, and what it says of the run.

use std::env;
use std::path::{Path, PathBuf};

/// The nextest run that this process is one test of, or lists the tests for.
#[derive(Clone, Debug)]
pub(crate) struct Nextest {
    pub(crate) run: String,
    pub(crate) binary: String,
}

impl Nextest {
    pub(crate) fn from_environment() -> Option<Self> {
        let run = env::var("NEXTEST_RUN_ID").ok()?;
        // A `retake run` that some other test starts inherits the variables, but not the arguments.
        let called_by_nextest = env::args_os().any(|argument| argument == "--exact" || argument == "--list");
        called_by_nextest.then(|| Self { run, binary: env::var("NEXTEST_BINARY_ID").unwrap_or_default() })
    }

    /// Tests of two binaries may share a name, and are no retries of each other.
    pub(crate) fn outcome_run(&self) -> String {
        format!("{} {}", self.run, self.binary)
    }
}

/// Whether this process is one of the many that nextest starts.
pub(crate) fn is_running() -> bool {
    Nextest::from_environment().is_some()
}

/// Where nextest has the binary that was built as `exe`. That differs when an archive is run elsewhere.
pub(crate) fn moved_binary(exe: &Path) -> Option<PathBuf> {
    let file_name = exe.file_name()?.to_string_lossy();
    let name = file_name.strip_suffix(env::consts::EXE_SUFFIX).unwrap_or(&file_name);
    let spellings = [name.to_owned(), name.replace('-', "_")];
    spellings.iter().find_map(|name| env::var_os(format!("NEXTEST_BIN_EXE_{name}"))).map(PathBuf::from)
}
