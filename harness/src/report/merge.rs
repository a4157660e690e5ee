//! Makes one report of the results in several folders.

use std::path::{Path, PathBuf};

use super::folder::{self, RunFolder};
use super::part::{Index, PartKind, PartWriter};
use super::{Conclusion, ReportError, publish};

/// `target` may be one of the `sources`. It gets a copy of all that its reports refer to.
///
/// Unless the run was `partial`, a test that it lists and has no result for has gone wrong.
pub(crate) fn merge(sources: &[PathBuf], target: &Path, partial: bool) -> Result<Conclusion, ReportError> {
    folder::remove_reports(target)?;
    let mut found = Index::default();
    for source in sources {
        if found.read_run(&folder::run_to_merge(source)?)? == 0 {
            return Err(ReportError::NoResults { path: source.clone() });
        }
    }
    if partial {
        found.forget_listed();
    }
    if found.is_empty() {
        return Err(ReportError::NoResults { path: sources.first().cloned().unwrap_or_default() });
    }

    let folder = RunFolder::create(target, &folder::unique_name())?;
    let mut part = PartWriter::create(&folder, PartKind::WholeRun)?;
    part.list(found.listed())?;
    for test in found.recorded_tests() {
        let test = test?;
        for mut attempt in test.earlier.into_iter().chain([test.outcome]) {
            folder.store_attachments(&mut attempt)?;
            part.append(&attempt)?;
        }
    }
    part.end(found.has_ended())?;

    let mut index = Index::default();
    index.read_part(part.path())?;
    let overview = publish::publish(&folder, &index)?;
    let text = format!("{}\n{}", overview.verdicts_text(), overview.closing_text(Some(target)));
    Ok(Conclusion { success: overview.is_success(), text, annotations: overview.annotations })
}
