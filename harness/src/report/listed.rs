//! A test that a run has promised to play, and what is reported if it never did.

use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::base::text::show_path;
use crate::judge::outcome::{Fault, FaultKind, Outcome};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub(super) name: String,
    /// The replay's path, as it is shown.
    file: String,
}

impl Listed {
    pub(crate) fn new(name: &str, path: &Path) -> Self {
        Self { name: name.to_owned(), file: show_path(path) }
    }

    /// Its outcome when it has none. It takes the time at which the run `started`, so as not to lengthen that.
    pub(super) fn missing(&self, started: Option<Duration>) -> Outcome {
        let fault = Fault::new(FaultKind::Setup, "the run lists this test, but has no result for it")
            .help("the run was stopped before this test ended, or the folder of its partition was not merged")
            .help(
                "a folder's results are void once nextest has listed the tests again, as `nextest list` does",
            )
            .help("if nextest was told to run only some of the tests, merge with `retake report --partial`");
        Outcome {
            name: self.name.clone(),
            file: self.file.clone(),
            started: started.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()),
            faults: vec![fault],
            ..Outcome::default()
        }
    }
}
