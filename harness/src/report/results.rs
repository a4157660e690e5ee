//! `results.json`, for other tools.
//!
//! Every name here is a promise, made in docs/stored-formats.md. They are spelt out, and none is derived from
//! a type of the harness, so that no refactoring can change them.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::fault_text;
use super::files::{RESULTS, RESULTS_MARK};
use super::folder::RunFolder;
use super::overview::{Overview, Peak, seconds};
use super::part::Test;
use crate::base::files::Replacement;
use crate::base::text::cut;
use crate::judge::outcome::{Fault, FaultKind, TestStatus};

/// Raised only when a name goes or changes its meaning.
const VERSION: u32 = 1;

/// `results.json` in the making, with a line for each test.
#[derive(Debug)]
pub(super) struct Results<'a> {
    folder: &'a RunFolder,
    file: Replacement,
    separator: &'static str,
}

impl<'a> Results<'a> {
    pub(super) fn begin(folder: &'a RunFolder) -> io::Result<Self> {
        let mut file = Replacement::of(&folder.root().join(RESULTS))?;
        write!(file, "{{{RESULTS_MARK},\"version\":{VERSION},\"tests\":[")?;
        Ok(Self { folder, file, separator: "\n" })
    }

    pub(super) fn add(&mut self, test: &Test) -> io::Result<()> {
        let outcome = &test.outcome;
        let point =
            |point: Option<(u64, f64)>| point.map(|(frame, value)| json!({ "value": value, "frame": frame }));
        let watches = outcome.trace.watches.iter().map(
            |watch| json!({ "name": watch.name, "min": point(watch.least), "max": point(watch.greatest) }),
        );
        let link = |name: &str| Some(self.folder.link(&format!("{}/{name}", outcome.folder.as_ref()?)));
        let picture = outcome.trace.film.as_ref().and_then(|film| film.picture.as_deref());
        let earlier = test.earlier.iter().map(|attempt| {
            json!({ "verdict": verdict_name(attempt.status()), "seconds": seconds(attempt.duration), "problems": problems(&attempt.faults) })
        });
        let entry = json!({
            "name": outcome.name,
            "suite": outcome.suite(),
            "file": outcome.file,
            "categories": outcome.categories,
            "verdict": verdict_name(outcome.status()),
            "flaky": test.is_flaky(),
            "skip_reason": outcome.skipped.as_ref().filter(|_| outcome.status() == TestStatus::Skipped),
            "known_failure": outcome.known_failure.as_ref().map(|known| &known.reason),
            "seconds": seconds(outcome.duration),
            "frames": outcome.frames,
            "checks": outcome.checks,
            "problems": problems(&outcome.faults),
            "warnings": problems(&outcome.warnings),
            "watches": watches.collect::<Value>(),
            "blessed": outcome.blessed,
            "attachments": outcome.listed_attachments().filter_map(link).collect::<Value>(),
            "picture": outcome.listed_attachments().find(|&name| Some(name) == picture).and_then(link),
            "second_run": outcome.trace.other_ending,
            "earlier_attempts": earlier.collect::<Value>(),
        });
        write!(self.file, "{}{entry}", std::mem::replace(&mut self.separator, ",\n"))
    }

    pub(super) fn finish(mut self, overview: &Overview) -> io::Result<()> {
        write!(self.file, "\n],\n\"run\":{}}}\n", run(overview))?;
        self.file.commit()
    }
}

/// What holds for the run as a whole. The page shows the same.
pub(super) fn run(overview: &Overview) -> Value {
    let peak = |peak: &Peak| json!({ "value": peak.value, "frame": peak.frame, "test": peak.test });
    let watches = overview.peaks.iter().map(
        |(name, peaks)| json!({ "name": name, "min": peak(&peaks.least), "max": peak(&peaks.greatest) }),
    );
    json!({
        "retake_version": env!("CARGO_PKG_VERSION"),
        "started": overview.started(),
        "seconds": seconds(overview.duration()),
        "complete": overview.complete,
        "success": overview.is_success(),
        "totals": {
            "tests": overview.tests(),
            "passed": overview.count(TestStatus::Passed),
            "failed": overview.count(TestStatus::Failed),
            "crashed": overview.count(TestStatus::Crashed),
            "timed_out": overview.count(TestStatus::TimedOut),
            "invalid": overview.count(TestStatus::Invalid),
            "skipped": overview.count(TestStatus::Skipped),
            "flaky": overview.flaky,
        },
        "watches": watches.collect::<Value>(),
    })
}

pub(crate) fn verdict_name(verdict: TestStatus) -> &'static str {
    match verdict {
        TestStatus::Passed => "passed",
        TestStatus::Failed => "failed",
        TestStatus::Crashed => "crashed",
        TestStatus::TimedOut => "timed_out",
        TestStatus::Invalid => "invalid",
        TestStatus::Skipped => "skipped",
    }
}

fn problems(faults: &[Fault]) -> Value {
    faults.iter().take(100).map(problem).collect()
}

fn problem(fault: &Fault) -> Value {
    let kind = match fault.kind {
        FaultKind::Check => "check",
        FaultKind::Golden => "golden",
        FaultKind::Unrepeatable => "nondeterminism",
        FaultKind::KnownFailurePassed => "unexpected_pass",
        FaultKind::Crash => "crash",
        FaultKind::Setup => "setup",
        FaultKind::Timeout => "timeout",
        FaultKind::Invalid => "invalid_file",
        FaultKind::Warning => "warning",
    };
    let in_text = fault.excerpt.as_ref().filter(|excerpt| excerpt.line > 0);
    json!({
        "kind": kind,
        "message": fault.brief(),
        "text": cut(&fault_text(fault, false), 8000),
        "file": fault.excerpt.as_ref().map(|excerpt| &excerpt.path),
        "line": in_text.map(|excerpt| excerpt.line),
        "column": in_text.map(|excerpt| excerpt.column),
        "frame": fault.frame,
        "object": fault.fact_of("object"),
        "expected": fault.fact_of("expected"),
        "actual": fault.fact_of("actual"),
    })
}
