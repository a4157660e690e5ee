//! Which files a `<Drop>` may name.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::read::similar_file;

/// Each drop copies its file, and a recording keeps one more copy.
const MOST_MEBIBYTES: u64 = 256;

/// Why a file cannot be dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    /// What is wrong.
    pub reason: String,
    /// How to mend it.
    pub remedy: Option<String>,
}

impl Refusal {
    fn new(file: &Path, fault: &str, remedy: Option<String>) -> Self {
        Self { reason: format!("cannot drop {}: {fault}", file.display()), remedy }
    }
}

/// Fails unless the file is below one of the project's folders, wherever its links lead, and [fits](check_file). A replay
/// may come from a stranger, and what the game reads can reach a report.
pub fn check(file: &Path, project: &[PathBuf]) -> Result<(), Refusal> {
    let real = file.ancestors().find_map(|above| fs::canonicalize(above).ok()).unwrap_or_default();
    if project.iter().flat_map(fs::canonicalize).any(|folder| real.starts_with(folder)) {
        return check_file(file);
    }
    let remedy = project.first().map(|folder| format!("copy it to a place in {}", folder.display()));
    Err(Refusal::new(file, "it lies outside the project", remedy))
}

/// Fails unless it is an ordinary file within the limit.
pub fn check_file(file: &Path) -> Result<(), Refusal> {
    let (fault, remedy) = match fs::metadata(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let usual = || "the path is relative to the file in which it is written".to_owned();
            ("there is no such file".to_owned(), Some(similar_file(file).unwrap_or_else(usual)))
        }
        Err(error) => (error.to_string(), None),
        Ok(found) if found.is_dir() => ("it is a folder, not a file".to_owned(), None),
        Ok(found) if !found.is_file() => ("it is a device or a pipe, not a file".to_owned(), None),
        Ok(found) if found.len() > MOST_MEBIBYTES << 20 => {
            (format!("it is larger than {MOST_MEBIBYTES} MiB"), None)
        }
        Ok(_) => return Ok(()),
    };
    Err(Refusal::new(file, &fault, remedy))
}
