//! Makes the reports from a run's parts, in one pass.

use super::folder::RunFolder;
use super::junit::Junit;
use super::overview::Overview;
use super::page::Page;
use super::part::Index;
use super::results::Results;
use super::{ReportError, github};
use crate::base::ci;

/// Writes the page, the JUnit file and `results.json`.
pub(super) fn publish(folder: &RunFolder, index: &Index) -> Result<Overview, ReportError> {
    folder.take_over()?;
    let root = folder.root();
    let mut overview = Overview::new(index.is_complete());
    let mut junit = Junit::new(index.bad_attempts());
    let mut results = Results::begin(folder).map_err(ReportError::writing(root))?;
    let mut page = Page::begin(folder).map_err(ReportError::writing(root))?;
    for test in index.tests() {
        let test = test?;
        overview.add(&test);
        junit.add(&test);
        results.add(&test).and_then(|()| page.add(&test)).map_err(ReportError::writing(root))?;
        if ci::is_on_github() {
            overview.annotations.extend(github::annotations(&test));
        }
    }
    let finished = junit
        .finish(root, &overview)
        .and_then(|()| results.finish(&overview))
        .and_then(|()| page.finish(&overview));
    finished.map_err(ReportError::writing(root))?;
    Ok(overview)
}

/// Only looks the parts over.
pub(super) fn survey(index: &Index) -> Result<Overview, ReportError> {
    let mut overview = Overview::new(index.is_complete());
    for test in index.tests() {
        overview.add(&test?);
    }
    Ok(overview)
}
