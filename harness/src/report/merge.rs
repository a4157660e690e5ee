//! Makes one report of the results in several folders.

use std::path::{Path, PathBuf};

use super::folder::{self, RunFolder};
use super::part::{Index, PartKind, PartWriter};
use super::{ReportError, publish};

/// What a merge found.
#[derive(Debug)]
pub(crate) struct Merged {
    /// Whether every run came to its end, and no test went wrong.
    pub(crate) success: bool,
    /// For the console.
    pub(crate) text: String,
}

/// `target` may be one of the `sources`. It gets a copy of all that its reports refer to.
pub(crate) fn merge(sources: &[PathBuf], target: &Path) -> Result<Merged, ReportError> {
    folder::remove_reports(target)?;
    let mut found = Index::default();
    for source in sources {
        found.read_run(&folder::current_run(source)?)?;
    }
    if found.is_empty() {
        return Err(ReportError::NoResults { path: sources.first().cloned().unwrap_or_default() });
    }

    let folder = RunFolder::create(target, &folder::unique_name())?;
    let mut part = PartWriter::create(&folder, PartKind::WholeRun)?;
    for test in found.tests() {
        let test = test?;
        for mut attempt in test.earlier.into_iter().chain([test.outcome]) {
            folder.store_attachments(&mut attempt)?;
            part.append(&attempt)?;
        }
    }
    part.end(found.is_complete())?;

    let mut index = Index::default();
    index.read_part(part.path())?;
    let overview = publish::publish(&folder, &index)?;
    let text = format!("{}\n{}", overview.verdicts_text(), overview.closing_text(Some(target)));
    Ok(Merged { success: overview.is_success(), text })
}
