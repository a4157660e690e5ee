//! What a comparison with a golden finds, a golden that cannot be read included.

use std::io::{self, ErrorKind};

use super::picture::Evidence;
use crate::judge::outcome::{Fault, FaultKind};

/// How a capture differs from its golden.
#[derive(Debug)]
pub(super) struct Mismatch {
    /// Not yet given a place or a next step.
    pub(super) fault: Fault,
    pub(super) pictures: Option<Evidence>,
    /// Lines for the list of what was blessed.
    pub(super) changes: Vec<String>,
}

impl Mismatch {
    /// The golden is sound, and the game gave something else.
    pub(super) fn differs(headline: String, change: impl Into<String>) -> Self {
        let fault = Fault { excusable: true, ..Fault::new(FaultKind::Golden, headline) };
        Self { fault, pictures: None, changes: vec![change.into()] }
    }

    /// There is nothing to compare with.
    pub(super) fn unusable(headline: String, change: &str) -> Self {
        Self { fault: Fault::new(FaultKind::Golden, headline), pictures: None, changes: vec![change.into()] }
    }

    pub(super) fn with(self, add: impl FnOnce(Fault) -> Fault) -> Self {
        Self { fault: add(self.fault), ..self }
    }
}

/// `new` is the change to list if there is no such file yet.
pub(super) fn read(what: &str, stored: io::Result<Vec<u8>>, new: &str) -> Result<Vec<u8>, Box<Mismatch>> {
    stored.map_err(|error| match error.kind() {
        ErrorKind::NotFound => Mismatch::unusable(format!("{what} has no golden yet"), new).into(),
        _ => corrupt(what, &error.to_string(), &[]).into(),
    })
}

pub(super) fn corrupt(what: &str, reason: &str, file: &[u8]) -> Mismatch {
    let mismatch = Mismatch::unusable(format!("the golden of {what} cannot be read"), "it could not be read");
    if file.starts_with(b"version https://git-lfs") {
        return mismatch.with(|fault| {
            fault.fact("reason", "it is a Git LFS pointer").help("fetch the file itself with `git lfs pull`")
        });
    }
    mismatch.with(|fault| fault.fact("reason", reason))
}
