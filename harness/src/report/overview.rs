//! A run as a whole: its totals, its peaks, and what the console says at its end.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use junit_report::OffsetDateTime;

use super::console::fault_text;
use super::part::Test;
use super::{Conclusion, files};
use crate::base::text::{count, sanitize, show_path};
use crate::judge::outcome::{Fault, FaultKind, TestStatus};

/// The most tests that the console names under one heading. What was blessed is listed in full.
const MOST_NAMED: usize = 20;

pub(super) const INCOMPLETE: &str =
    "the run is incomplete: it was stopped early, or some of its results are missing";

/// What all of a run's tests come to.
#[derive(Debug, Default)]
pub(super) struct Overview {
    /// Whether the run came to its end.
    pub(super) complete: bool,
    pub(super) flaky: u64,
    pub(super) annotations: Vec<String>,
    /// By the name of the `Watch`.
    pub(super) peaks: BTreeMap<String, Extremes>,
    verdicts: BTreeMap<TestStatus, u64>,
    /// The first start and the last end, since the Unix epoch.
    span: Option<(Duration, Duration)>,
    bad: Remarks,
    retried: Remarks,
    cut_short: Remarks,
    warnings: Remarks,
    /// Warnings with no place, by their headline, with the values that all tests give under their one label.
    common_warnings: BTreeMap<String, (Fault, BTreeSet<String>)>,
    /// How many tests first differ from their baselines in each field.
    first_differences: BTreeMap<String, u64>,
    blessed: Vec<String>,
}

/// The least and the greatest value of a `Watch` over all replays.
#[derive(Clone, Debug)]
pub(super) struct Extremes {
    pub(super) least: Peak,
    pub(super) greatest: Peak,
}

#[derive(Clone, Debug)]
pub(super) struct Peak {
    pub(super) value: f64,
    pub(super) frame: u64,
    pub(super) test: String,
}

/// The first few of some remarks, and how many more there are.
#[derive(Debug, Default)]
struct Remarks {
    first: Vec<String>,
    more: usize,
}

impl Remarks {
    fn push(&mut self, remark: String) {
        // A warning about a shared strip comes from every test that includes it.
        if self.first.contains(&remark) {
            return;
        }
        if self.first.len() < MOST_NAMED { self.first.push(remark) } else { self.more += 1 }
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.first.iter().cloned().chain((self.more > 0).then(|| format!("and {} more", self.more)))
    }
}

impl Overview {
    pub(super) fn new(complete: bool) -> Self {
        Self { complete, ..Self::default() }
    }

    pub(super) fn add(&mut self, test: &Test) {
        let outcome = &test.outcome;
        let (verdict, name) = (outcome.status(), sanitize(&outcome.name));
        *self.verdicts.entry(verdict).or_default() += 1;
        let start = test.earlier.first().unwrap_or(outcome).started;
        let end = outcome.started.saturating_add(outcome.duration);
        self.span = Some(self.span.map_or((start, end), |(first, last)| (first.min(start), last.max(end))));
        if let Some(fault) = outcome.chief_fault().filter(|_| verdict.is_bad()) {
            self.bad.push(format!("{} {name}: {}", verdict.label(), fault.brief()));
        } else {
            for warning in &outcome.warnings {
                self.warn(warning);
            }
        }
        let goldens = outcome.faults.iter().filter(|fault| fault.kind == FaultKind::Golden);
        if let Some(field) = goldens.filter_map(|fault| fault.fact_of(Fault::FIELD)).next() {
            *self.first_differences.entry(field.to_owned()).or_default() += 1;
        }
        if test.is_flaky() {
            self.flaky += 1;
            self.retried.push(format!("flaky {name}: passed on attempt {}", test.earlier.len() + 1));
        }
        if let Some(reason) =
            outcome.skipped.as_ref().filter(|_| verdict == TestStatus::Skipped && outcome.frames.is_some())
        {
            self.cut_short.push(format!("skipped {name}: {}", sanitize(reason)));
        }
        self.blessed.extend(outcome.blessed.iter().map(|change| format!("blessed {}", sanitize(change))));
        for watch in &outcome.trace.watches {
            let peak = |(frame, value)| Peak { value, frame, test: outcome.name.clone() };
            let Some((least, greatest)) = watch.least.map(peak).zip(watch.greatest.map(peak)) else {
                continue;
            };
            let new = || Extremes { least: least.clone(), greatest: greatest.clone() };
            let known = self.peaks.entry(watch.name.clone()).or_insert_with(new);
            if least.value < known.least.value {
                known.least = least;
            }
            if greatest.value > known.greatest.value {
                known.greatest = greatest;
            }
        }
    }

    fn warn(&mut self, warning: &Fault) {
        if warning.excerpt.is_some() || warning.facts.is_empty() {
            return self.warnings.push(fault_text(warning, true));
        }
        let common = self.common_warnings.entry(warning.headline.clone());
        let (_, values) = common.or_insert_with(|| (warning.clone(), BTreeSet::new()));
        values.extend(warning.facts.iter().map(|(_, value)| value.clone()));
    }

    pub(super) fn count(&self, verdict: TestStatus) -> u64 {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    pub(super) fn tests(&self) -> u64 {
        self.verdicts.values().sum()
    }

    /// The run's verdict. The exit status and every report take it from here.
    pub(super) fn is_success(&self) -> bool {
        self.complete && !self.has_bad_test()
    }

    pub(super) fn has_bad_test(&self) -> bool {
        self.verdicts.keys().any(|verdict| verdict.is_bad())
    }

    pub(super) fn conclusion(&self, reports: Option<&Path>) -> Conclusion {
        Conclusion {
            success: self.is_success(),
            text: self.closing_text(reports),
            annotations: self.annotations.clone(),
        }
    }

    /// When the first test started, as RFC 3339 has it.
    pub(super) fn started(&self) -> Option<String> {
        let time = date_time(self.span?.0);
        let (hour, minute, second) = time.to_hms();
        Some(format!("{}T{hour:02}:{minute:02}:{second:02}Z", time.date()))
    }

    /// From the first test's start to the last one's end.
    pub(super) fn duration(&self) -> Duration {
        self.span.map_or(Duration::ZERO, |(start, end)| end.saturating_sub(start))
    }

    /// `5 tests: 4 passed, 1 failed`.
    pub(super) fn totals_text(&self) -> String {
        let totals: Vec<_> =
            self.verdicts.iter().map(|(verdict, count)| format!("{count} {}", verdict.label())).collect();
        let flaky = if self.flaky > 0 { format!(" ({} flaky)", self.flaky) } else { String::new() };
        format!("{}: {}{flaky}", count(self.tests(), "test"), totals.join(", "))
    }

    /// What libtest would have said of a run in one process.
    pub(super) fn verdicts_text(&self) -> String {
        let started = self.started().map_or(String::new(), |time| format!("; started {time}"));
        let lines = self.bad.lines().chain(self.retried.lines()).chain([self.totals_text() + &started]);
        crate::base::ci::without_commands(&lines.collect::<Vec<_>>().join("\n"))
    }

    /// What libtest has no place for. `reports` is the folder with the page, if there is one.
    pub(super) fn closing_text(&self, reports: Option<&Path>) -> String {
        let common = self.common_warnings.values().map(|(first, values)| {
            let warning = Fault { facts: Vec::new(), ..first.clone() }.facts(&first.facts[0].0, values);
            fault_text(&warning, true)
        });
        let mut lines: Vec<_> = self.warnings.lines().chain(common).map(|warning| warning + "\n").collect();
        let mut shared = Vec::from_iter(self.first_differences.iter().filter(|(_, tests)| **tests > 1));
        shared.sort_by_key(|(_, tests)| std::cmp::Reverse(**tests));
        let sum_up = |(field, tests): (&String, &u64)| {
            format!("{tests} tests first differ from their baselines in {field}")
        };
        lines.extend(shared.into_iter().take(MOST_NAMED).map(sum_up));
        lines.extend(self.cut_short.lines().chain(self.blessed.iter().cloned()));
        if !self.complete {
            lines.push(INCOMPLETE.into());
        }
        lines.extend(reports.map(|folder| format!("report: {}", show_path(&folder.join(files::PAGE)))));
        crate::base::ci::without_commands(lines.join("\n").trim_end())
    }
}

/// A time since the Unix epoch, to the second.
pub(super) fn date_time(time: Duration) -> OffsetDateTime {
    OffsetDateTime::from_unix_timestamp(time.as_secs().cast_signed()).unwrap_or(OffsetDateTime::UNIX_EPOCH)
}

/// To the millisecond.
pub(super) fn seconds(duration: Duration) -> f64 {
    duration.as_millis() as f64 / 1000.0
}
