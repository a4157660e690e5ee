//! What became of one test. Every report is made from this alone.
//!
//! An outcome is already in words and holds the source lines that it speaks of, so it means the same
//! on a machine that has neither the replays nor the game.

mod context;
#[cfg(test)]
pub(crate) mod examples;
mod failure;
mod fault;
mod process_failure;
mod trace;

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use retake_protocol as protocol;
use retake_protocol::Summary;
use serde::{Deserialize, Serialize};

pub(crate) use self::context::{Case, TestContext, choice_options};
pub(crate) use self::fault::{DiffLine, DiffSide, Excerpt, Fault, FaultKind, NextCommand, Pictures};
pub(crate) use self::trace::{Compared, Curve, Divergence, Film, Trace};
use crate::base::text::{file_name, sanitize, show_path};
use crate::game::{Output, Playback};

/// The result of one attempt at one test.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Outcome {
    /// `SUITE::folder::file`.
    pub(crate) name: String,
    /// The replay's path, as it is shown.
    pub(crate) file: String,
    /// The run that it belongs to. Two outcomes of one test in one run are retries.
    pub(crate) run: String,
    /// Since the Unix epoch.
    pub(crate) started: Duration,
    pub(crate) duration: Duration,
    pub(crate) categories: Vec<String>,
    /// The last frame reached.
    pub(crate) frames: Option<u64>,
    /// How many checks held.
    pub(crate) checks: u64,
    pub(crate) faults: Vec<Fault>,
    /// Why the test was not run, or not in full. A fault outweighs it.
    pub(crate) skipped: Option<String>,
    pub(crate) known_failure: Option<KnownFailure>,
    pub(crate) warnings: Vec<Fault>,
    /// What blessing wrote, a line for each change.
    pub(crate) blessed: Vec<String>,
    pub(crate) output: Output,
    pub(crate) trace: Trace,
    /// The files that go with it.
    pub(crate) attachments: Vec<Attachment>,
    /// The name of the folder that holds them, within the run's.
    pub(crate) folder: Option<String>,
    /// Where that folder is now.
    #[serde(skip)]
    pub(crate) stored_at: Option<PathBuf>,
    #[serde(skip)]
    pub(crate) clock: Option<Instant>,
}

/// The faults that a replay's `known-failure` excused.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KnownFailure {
    pub(crate) reason: String,
    pub(crate) faults: Vec<Fault>,
}

/// A file that goes with an outcome.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Attachment {
    /// A plain file name.
    pub(crate) name: String,
    /// Whether only the page has a use for it.
    pub(crate) is_for_page: bool,
    /// Its content, until it is stored.
    #[serde(skip)]
    pub(crate) unsaved: Option<Vec<u8>>,
}

impl Attachment {
    /// Adds a file to the others of its test, and gives the name that it got.
    pub(crate) fn add(others: &mut Vec<Self>, name: &str, content: Vec<u8>) -> String {
        let name = format!("{}-{}", others.len() + 1, file_name(name));
        others.push(Self { name: name.clone(), is_for_page: false, unsaved: Some(content) });
        name
    }
}

/// The word that reports have for how a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TestStatus {
    Passed,
    Skipped,
    Failed,
    TimedOut,
    Crashed,
    Invalid,
}

impl TestStatus {
    /// Whether it makes the run fail.
    pub(crate) fn is_bad(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }

    /// Its name for people.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
            Self::TimedOut => "timed out",
            Self::Crashed => "crashed",
            Self::Invalid => "invalid",
        }
    }
}

impl Outcome {
    /// An outcome with no fault yet. Its clock runs from now.
    pub(crate) fn begin(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            file: show_path(&case.path),
            started: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
            clock: Some(Instant::now()),
            ..Self::default()
        }
    }

    /// The gravest fault's status. It is never stored, so it cannot disagree with the faults.
    pub(crate) fn status(&self) -> TestStatus {
        let faultless = if self.skipped.is_some() { TestStatus::Skipped } else { TestStatus::Passed };
        self.faults.iter().map(|fault| fault.kind.status()).fold(faultless, TestStatus::max)
    }

    /// The first of the faults that decide the status.
    pub(crate) fn chief_fault(&self) -> Option<&Fault> {
        let status = self.status();
        self.faults.iter().find(|fault| fault.kind.status() == status)
    }

    /// The first part of the name.
    pub(crate) fn suite(&self) -> &str {
        self.name.split_once("::").map_or(&self.name, |(suite, _)| suite)
    }

    /// The name without the suite.
    pub(crate) fn short_name(&self) -> &str {
        self.name.split_once("::").map_or(&self.name, |(_, rest)| rest)
    }

    /// Takes what a play has done, apart from its faults.
    pub(crate) fn take_course(&mut self, context: TestContext<'_>, playback: &mut Playback) {
        if let Some(summary) = playback.final_summary() {
            self.take_summary(context, summary);
        }
        self.take_log(std::mem::take(&mut playback.log));
        self.trace.take_peers(playback);
        self.output = playback.read_output();
    }

    /// Takes all of the game's summary but its failures.
    pub(crate) fn take_summary(&mut self, context: TestContext<'_>, summary: &Summary) {
        self.frames = Some(summary.frames);
        self.checks = summary.checks + summary.conditional_checks;
        let warning = |(site, text): &(_, String)| context.locate(Fault::warning(text), site);
        self.warnings.extend(summary.warnings.iter().map(warning));
        self.warnings
            .extend(Fault::of_unread("runs were compared without some of the game's state", &summary.unread));
        self.trace.take_summary(summary);
    }

    /// Takes what a second run has found out about the baselines that have differed in the same way.
    pub(crate) fn take_explanations(&mut self, again: &[Fault]) {
        let faults = self.known_failure.as_mut().map_or(&mut self.faults, |known| &mut known.faults);
        for fault in faults.iter_mut().filter(|fault| fault.divergence.is_some()) {
            if let Some(better) = again.iter().find(|other| fault.is_like(other)) {
                *fault = Fault {
                    help: std::mem::take(&mut fault.help),
                    steps: std::mem::take(&mut fault.steps),
                    ..better.clone()
                };
            }
        }
    }

    /// Keeps the end of the game's log.
    pub(crate) fn take_log(&mut self, lines: impl IntoIterator<Item = protocol::LogLine>) {
        self.trace.take_log(lines);
    }

    /// Its faults, or those that `known-failure` has excused.
    pub(crate) fn shown_faults(&self) -> &[Fault] {
        self.known_failure.as_ref().map_or(&self.faults, |known| &known.faults)
    }

    /// The fault that a second run is to explain.
    pub(crate) fn explained_fault(&self) -> Option<&Fault> {
        self.chief_fault().or(self.shown_faults().first())
    }

    /// Notes how the run for the report ended, which was not as the first. `repeated` is the same of a run that was like the
    /// first, if that has ended otherwise too.
    pub(crate) fn note_other_ending(
        &mut self,
        context: TestContext<'_>,
        ending: &str,
        repeated: Option<&str>,
    ) {
        let help = match repeated {
            Some(_) => "the test is flaky",
            None => {
                "a run like the first ended as that did, so the game may depend on what gathering a report changes, \
                     such as how long a frame takes"
            }
        };
        let warning = Fault::warning("a second run, made for the report, did not end as the first did")
            .fact("second run", ending)
            .facts("run again", repeated)
            .help(help)
            .step(context.doctor_step());
        self.trace.is_flaky = repeated.is_some();
        self.trace.other_ending = warning.fact_of("second run").map(str::to_owned);
        self.warnings.insert(0, context.locate_at_root(warning));
    }

    /// Keeps the curve of the check that a second run has followed.
    pub(crate) fn take_followed(&mut self, curve: protocol::Curve) {
        self.trace.followed = Some(Curve::of(&curve)).filter(Curve::has_values);
    }

    /// Ends the outcome of a replay that was loaded, once all its faults are in.
    pub(crate) fn conclude(&mut self, context: TestContext<'_>) {
        self.stop_clock();
        let settings = &context.loaded.replay.settings;
        self.categories.clone_from(&settings.categories);
        self.frames = self.frames.max(self.faults.iter().filter_map(|fault| fault.frame).max());
        self.trace.take_sources(context, &self.faults);
        if let Some(reason) = &settings.known_failure {
            self.apply_known_failure(context, reason);
        }
    }

    fn apply_known_failure(&mut self, context: TestContext<'_>, reason: &str) {
        if self.status() == TestStatus::Passed {
            let fault = Fault::new(FaultKind::KnownFailurePassed, "this known failure has passed")
                .fact("reason", reason)
                .help("if the game is mended, remove `known-failure` from the replay");
            self.faults.push(fault.at(&context.loaded.span(context.loaded.replay.settings.place)));
        } else if let Some(fault) = self.faults.iter_mut().find(|fault| !fault.excusable) {
            fault.help.push("`known-failure` excuses only a check whose condition does not hold".into());
        } else if !self.faults.is_empty() {
            let faults = std::mem::take(&mut self.faults);
            self.known_failure = Some(KnownFailure { reason: sanitize(reason), faults });
        }
    }

    /// Fixes the duration. Later calls change nothing.
    pub(crate) fn stop_clock(&mut self) {
        if let Some(clock) = self.clock.take() {
            self.duration = clock.elapsed();
        }
    }

    /// Adds a file, and gives the name that it got.
    #[cfg(test)]
    pub(crate) fn attach(&mut self, name: &str, content: Vec<u8>) -> String {
        Attachment::add(&mut self.attachments, name, content)
    }

    /// The files that JUnit and `results.json` list.
    pub(crate) fn listed_attachments(&self) -> impl Iterator<Item = &str> {
        self.attachments.iter().filter(|file| !file.is_for_page).map(|file| file.name.as_str())
    }

    /// The content of an attachment that is in memory.
    pub(crate) fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.attachments.iter().find(|file| file.name == name)?.unsaved.as_deref()
    }

    /// Where an attachment is stored, as it is shown.
    pub(crate) fn attachment_path(&self, name: &str) -> Option<String> {
        Some(show_path(&self.stored_at.as_ref()?.join(name)))
    }
}

#[cfg(test)]
mod tests {
    use retake_protocol::Problem;

    use super::examples::{Example, mismatch};
    use super::*;
    use crate::game::ProcessFailure;

    #[test]
    fn the_gravest_fault_gives_the_verdict() {
        let mut outcome = Outcome::default();
        assert_eq!(outcome.status(), TestStatus::Passed);
        outcome.skipped = Some("no adapter".into());
        assert_eq!(outcome.status(), TestStatus::Skipped);
        for (kind, verdict) in [
            (FaultKind::Golden, TestStatus::Failed),
            (FaultKind::Timeout, TestStatus::TimedOut),
            (FaultKind::Crash, TestStatus::Crashed),
            (FaultKind::Check, TestStatus::Crashed),
        ] {
            outcome.faults.push(Fault::new(kind, "x"));
            assert_eq!(outcome.status(), verdict);
        }
        assert_eq!(outcome.chief_fault().unwrap().kind, FaultKind::Crash);
    }

    #[test]
    fn a_known_failure_excuses_an_unmet_condition_and_nothing_else() {
        let mut example = Example::new();
        example.loaded.replay.settings.known_failure = Some("shields leak".into());
        let typo =
            Problem::NotFound { wanted: "tag=\"Plyer\"".into(), near: vec!["Player".into()], existed: false };
        let crash = ProcessFailure::Panicked { message: "boom".into(), location: None, frame: Some(3) };
        for (faults, verdict) in [
            (vec![example.fault(mismatch())], TestStatus::Passed),
            (vec![], TestStatus::Failed),
            (vec![example.fault(typo)], TestStatus::Failed),
            (
                vec![example.fault(mismatch()), Fault::of_process_failure(example.context(), crash)],
                TestStatus::Crashed,
            ),
        ] {
            let outcome = example.outcome(faults);
            assert_eq!(outcome.status(), verdict);
            assert_eq!(outcome.known_failure.is_some(), verdict == TestStatus::Passed);
        }
    }
}
