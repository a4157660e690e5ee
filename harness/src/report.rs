//! Tells what became of the tests: on the console, and in the report folder.
//!
//! Outcomes go to disk as they come, into a *part*. The reports are made from parts alone, a test at
//! a time, so one process, many under nextest, and many machines all take the same way.

mod console;
mod files;
mod folder;
mod github;
mod junit;
mod listed;
mod merge;
mod overview;
mod page;
mod part;
mod publish;
mod results;
#[cfg(test)]
pub(crate) mod tests;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use retake_format::source::Span;

pub(crate) use self::console::{failure_text, fault_text};
use self::folder::RunFolder;
pub(crate) use self::folder::{discard, is_report_file};
pub(crate) use self::github::annotation_of;
pub(crate) use self::listed::Listed;
pub(crate) use self::merge::merge;
pub(crate) use self::page::{Attempt, MODULES, STYLE, note_of};
use self::part::{Index, PartKind, PartWriter};
pub(crate) use self::results::verdict_name;
use crate::base::nextest::Nextest;
use crate::base::text::{sanitize, show_path};
use crate::judge::outcome::{Case, Fault, FaultKind, Outcome, TestStatus};

const LEFT_TO_RIVAL: &str = "no report was written: another run in the same report folder has failed or is \
    still going\nhelp: give each run its own folder with --reports or RETAKE_REPORTS";

/// Why the reports could not be made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReportError {
    #[error(
        "cannot write the reports to {}: {source}\nhelp: choose another folder with --reports or RETAKE_REPORTS",
        show_path(path)
    )]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot read {}: {source}", show_path(path))]
    Read { path: PathBuf, source: io::Error },
    #[error(
        "{} is not Retake's, and a report would replace it\nhelp: move it, or choose another folder with --reports or RETAKE_REPORTS",
        show_path(path)
    )]
    NotOurs { path: PathBuf },
    #[error(
        "{} holds no results of Retake\nhelp: name a run's report folder, with the `retake-data` folder that it wrote there",
        show_path(path)
    )]
    NoResults { path: PathBuf },
    #[error("{} is damaged, or was written by another version of Retake", show_path(path))]
    Damaged { path: PathBuf },
    #[error(
        "the test {} is in two runs, {} and {}\nhelp: one of them is probably old; merge only the parts of one run",
        sanitize(name),
        show_path(first),
        show_path(second)
    )]
    TwoRuns { name: String, first: PathBuf, second: PathBuf },
}

impl ReportError {
    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }

    fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read { path: path.to_owned(), source }
    }
}

/// What a run or a merge comes to.
#[derive(Debug)]
pub(crate) struct Conclusion {
    /// Whether it is complete, and no test went wrong. The reports say the same.
    pub(crate) success: bool,
    /// For the console, with colour codes.
    pub(crate) text: String,
    /// Lines that GitHub Actions takes for commands. There are none elsewhere.
    pub(crate) annotations: Vec<String>,
}

/// Takes a run's outcomes, from any thread, and makes its reports.
#[derive(Debug)]
pub(crate) struct Reporter {
    folder: RunFolder,
    run: String,
    kind: PartKind,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    part: PartWriter,
    /// How often each name was recorded.
    names: HashMap<String, u32>,
    /// What stands for the test under nextest if it is stopped.
    if_stopped: Option<Outcome>,
}

impl Reporter {
    /// Removes the folder's old report, so that it cannot be taken for this run's.
    pub(crate) fn begin(folder: &Path) -> Result<Self, ReportError> {
        Self::begin_under(folder, Nextest::from_environment())
    }

    fn begin_under(root: &Path, nextest: Option<Nextest>) -> Result<Self, ReportError> {
        let (id, run, kind) = match nextest {
            Some(nextest) => (nextest.run.clone(), nextest.outcome_run(), PartKind::OneProcess),
            None => {
                let id = folder::unique_name();
                (id.clone(), id, PartKind::WholeRun)
            }
        };
        let folder = RunFolder::create(root, &id)?;
        folder.take_over()?;
        let part = PartWriter::create(&folder, kind)?;
        Ok(Self {
            folder,
            run,
            kind,
            state: Mutex::new(State { part, names: HashMap::new(), if_stopped: None }),
        })
    }

    /// A folder that every process of this run shares, and no other run.
    pub(crate) fn shared_folder(&self) -> PathBuf {
        self.folder.path().join("shared")
    }

    /// Notes the tests that are about to run, so that none can go missing.
    pub(crate) fn list(&self, tests: Vec<Listed>) -> Result<(), ReportError> {
        self.state().part.list(tests)
    }

    /// Notes that a test starts. If nextest then kills the process, the test does not just go missing.
    pub(crate) fn starting(&self, case: &Case) -> Result<(), ReportError> {
        if self.kind == PartKind::WholeRun {
            return Ok(());
        }
        let file = Span { path: case.path.clone(), line: 0, column: 0, length: 0, line_text: String::new() };
        let fault = Fault::new(FaultKind::Timeout, "the test's process was stopped before the replay ended")
            .at(&file)
            .help("nextest stops a test when its `slow-timeout` runs out, or when the run is cancelled");
        let mut outcome = Outcome::begin(case);
        outcome.run.clone_from(&self.run);
        outcome.faults.push(fault);
        let mut state = self.state();
        state.part.append(&outcome)?;
        state.if_stopped = Some(outcome);
        Ok(())
    }

    /// Stores an outcome with its files, and notes in it where they are.
    pub(crate) fn record(&self, outcome: &mut Outcome) -> Result<(), ReportError> {
        outcome.stop_clock();
        outcome.run.clone_from(&self.run);
        if !outcome.status().is_bad() && outcome.known_failure.is_none() {
            outcome.trace.slim();
            outcome.output = Default::default();
        }
        self.folder.store_attachments(outcome)?;
        let mut state = self.state();
        let seen = state.names.entry(outcome.name.clone()).and_modify(|seen| *seen += 1).or_insert(1);
        if *seen > 1 {
            // A namesake must not pass for a retry, which would hide the first one's verdict.
            outcome.name = format!("{} ({seen})", outcome.name);
        }
        if outcome.status() != TestStatus::Skipped {
            state.if_stopped = None;
        }
        state.part.append(outcome)
    }

    /// Writes the reports, and decides whether the run has passed.
    pub(crate) fn finish(&self, stopped_early: bool) -> Result<Conclusion, ReportError> {
        let mut state = self.state();
        if let Some(outcome) = state.if_stopped.take().filter(|_| stopped_early) {
            state.part.append(&outcome)?;
        }
        state.part.end(!stopped_early)?;
        let mut index = Index::default();
        index.read_part(state.part.path())?;
        if self.kind == PartKind::OneProcess {
            return Ok(publish::survey(&index)?.conclusion(None));
        }
        let _turn = self.folder.wait_to_publish()?;
        if self.folder.has_rival() {
            let mut conclusion = publish::survey(&index)?.conclusion(None);
            if conclusion.success {
                self.folder.leave();
                conclusion.text = format!("{}\n{LEFT_TO_RIVAL}", conclusion.text).trim_start().to_owned();
                return Ok(conclusion);
            }
        }
        let overview = publish::publish(&self.folder, &index)?;
        self.folder.leave();
        Ok(overview.conclusion(Some(self.folder.root())))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Under nextest, leaves for the merge what only a listing knows: the `tests` of the whole run, and the
/// outcomes of the `ignored` ones, which nextest never starts.
///
/// A listing may be no run at all, so this removes nothing; and it may print nothing, so a folder that
/// cannot be written is left for the first test to report.
pub(crate) fn record_listing(folder: &Path, tests: Vec<Listed>, ignored: Vec<Outcome>) {
    if let Some(nextest) = Nextest::from_environment().filter(|_| !tests.is_empty()) {
        let _ = record_listing_under(folder, &nextest, tests, ignored);
    }
}

fn record_listing_under(
    root: &Path,
    nextest: &Nextest,
    tests: Vec<Listed>,
    ignored: Vec<Outcome>,
) -> Result<(), ReportError> {
    let folder = RunFolder::create(root, &nextest.run)?;
    folder.note_listing()?;
    let mut part = PartWriter::create(&folder, PartKind::OneProcess)?;
    part.list(tests)?;
    ignored.into_iter().try_for_each(|mut outcome| {
        outcome.run = nextest.outcome_run();
        part.append(&outcome)
    })
}
