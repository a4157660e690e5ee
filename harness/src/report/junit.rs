//! `junit.xml`.
//!
//! junit-report writes the document. It cleans no text, and leaves out some of what dashboards need, so
//! text is cleaned on the way in, and a second pass adds totals, exact times and earlier attempts.

use std::io::{self, Write};
use std::path::Path;

use junit_report::{Report, TestCase, TestResult, TestSuite};
use quick_xml::events::{BytesCData, BytesStart, Event};
use quick_xml::{Reader, Writer};

use super::console::{fault_text, faults_text};
use super::files::JUNIT;
use super::overview::{INCOMPLETE, Overview, date_time};
use super::part::Test;
use crate::base::files::Replacement;
use crate::base::text::{cut, sanitize, show_path};
use crate::judge::outcome::{Fault, Outcome, TestStatus};

/// The bytes that the texts of all failures share. GitLab drops a file of more than 30 MB.
const TEXT_BUDGET: usize = 16_000_000;

/// The JUnit file in the making.
#[derive(Debug)]
pub(super) struct Junit {
    suites: Vec<TestSuite>,
    /// For each case in order, its earlier attempts.
    retries: Vec<Vec<Retry>>,
    /// The most bytes in one failure's body, and in its output.
    most_text: usize,
}

/// An earlier attempt, as Maven's Surefire writes it.
#[derive(Debug)]
struct Retry {
    element: &'static str,
    verdict: TestStatus,
    message: String,
    body: String,
}

impl Retry {
    fn write(&self, writer: &mut Writer<impl Write>) -> io::Result<()> {
        let attributes = [("type", self.verdict.label()), ("message", &self.message)];
        writer.create_element(self.element).with_attributes(attributes).write_inner_content(|writer| {
            let write_body = |writer: &mut Writer<_>| {
                BytesCData::escaped(&self.body)
                    .try_for_each(|section| writer.write_event(Event::CData(section)))
            };
            writer.create_element("stackTrace").write_inner_content(write_body).map(drop)
        })?;
        Ok(())
    }
}

impl Junit {
    pub(super) fn new(bad_attempts: usize) -> Self {
        let most_text = (TEXT_BUDGET / 2 / bad_attempts.max(1)).clamp(200, 16_000);
        Self { suites: Vec::new(), retries: Vec::new(), most_text }
    }

    /// Takes the tests suite by suite.
    pub(super) fn add(&mut self, test: &Test) {
        let outcome = &test.outcome;
        let (suite_name, started) = (sanitize(outcome.suite()), date_time(outcome.started));
        let time = junit_report::Duration::milliseconds(outcome.duration.as_millis() as i64);
        let mut case = TestCase::success(&sanitize(outcome.short_name()), time);
        case.set_classname(&suite_name);
        case.result = self.result(outcome);
        case.system_out = self.output(outcome);
        let retries = test.earlier.iter().filter_map(|attempt| self.retry(attempt, test.is_flaky()));
        self.retries.push(retries.collect());
        if self.suites.last().is_none_or(|suite| suite.name != suite_name) {
            self.suites.push(TestSuite {
                timestamp: started,
                package: suite_name.clone(),
                ..TestSuite::new(&suite_name)
            });
        }
        if let Some(suite) = self.suites.last_mut() {
            suite.timestamp = suite.timestamp.min(started);
            suite.add_testcase(case);
        }
    }

    fn result(&self, outcome: &Outcome) -> TestResult {
        let verdict = outcome.status();
        let type_ = verdict.label().to_owned();
        let message = outcome.chief_fault().map(Fault::brief).unwrap_or_default();
        let cause = || Some(character_data(&self.body(outcome)));
        match verdict {
            TestStatus::Passed => TestResult::Success,
            TestStatus::Skipped => {
                let reason = sanitize(&cut(outcome.skipped.as_deref().unwrap_or_default(), 1000));
                TestResult::SkippedWithCause { type_, cause: Some(character_data(&reason)), message: reason }
            }
            TestStatus::Failed => TestResult::Failure { type_, message, cause: cause() },
            TestStatus::Crashed | TestStatus::TimedOut | TestStatus::Invalid => {
                TestResult::Error { type_, message, cause: cause() }
            }
        }
    }

    fn body(&self, outcome: &Outcome) -> String {
        let mut text = faults_text(outcome);
        if text.len() > self.most_text {
            text.truncate(text.floor_char_boundary(self.most_text));
            text.push_str("…\n(the rest is in index.html)");
        }
        text
    }

    fn output(&self, outcome: &Outcome) -> Option<String> {
        let mut room = self.most_text;
        let mut fits =
            |line: &String| room.checked_sub(line.len() + 1).inspect(|left| room = *left).is_some();
        let mut warnings = Vec::from_iter(
            outcome.warnings.iter().map(|warning| fault_text(warning, false)).take_while(&mut fits),
        );
        if warnings.len() < outcome.warnings.len() {
            warnings.push("warning: there are more in index.html".to_owned());
        }
        let mut lines: Vec<_> =
            outcome.output.tail.iter().rev().map(|line| sanitize(line)).take_while(fits).collect();
        if lines.len() < outcome.output.tail.len() || outcome.output.is_cut() {
            lines.push(format!(
                "(the end of {} bytes of output; all of it is attached)",
                outcome.output.bytes
            ));
        }
        lines.extend(
            outcome.known_failure.iter().map(|known| format!("known failure: {}", sanitize(&known.reason))),
        );
        lines.reverse();
        lines.splice(..0, warnings);
        // The game's output may not attach files of its own choosing.
        for line in lines.iter_mut() {
            *line = line.replace("[[ATTACHMENT|", "[[ATTACHMENT |");
        }
        let files = outcome
            .stored_at
            .iter()
            .flat_map(|folder| outcome.listed_attachments().map(|name| folder.join(name)));
        // GitLab shows only the first, and the difference is the last picture of a screenshot.
        let mut files: Vec<_> = files.map(|file| attachment_path(&file)).collect();
        files.sort_by_key(|file| !file.ends_with("difference.png"));
        lines.extend(files.iter().map(|file| format!("[[ATTACHMENT|{file}]]")));
        (!lines.is_empty()).then(|| character_data(&(lines.join("\n") + "\n")))
    }

    fn retry(&self, attempt: &Outcome, is_flaky: bool) -> Option<Retry> {
        let message = attempt.chief_fault()?.brief();
        let element = match (is_flaky, attempt.status()) {
            (true, TestStatus::Failed) => "flakyFailure",
            (true, _) => "flakyError",
            (false, TestStatus::Failed) => "rerunFailure",
            (false, _) => "rerunError",
        };
        Some(Retry { element, verdict: attempt.status(), message, body: self.body(attempt) })
    }

    /// JUnit cannot say that a run is incomplete, so where no test shows it, one more case does.
    fn add_incomplete_run(&mut self) {
        let mut suite = TestSuite::new("retake");
        suite.timestamp = self.suites.first().map_or(suite.timestamp, |first| first.timestamp);
        let mut case = TestCase::success("the run", junit_report::Duration::ZERO);
        case.set_classname(&suite.name);
        case.result =
            TestResult::Error { type_: "incomplete".into(), message: INCOMPLETE.into(), cause: None };
        suite.add_testcase(case);
        self.suites.push(suite);
    }

    pub(super) fn finish(mut self, folder: &Path, overview: &Overview) -> io::Result<()> {
        if !overview.is_success() && !overview.has_bad_test() {
            self.add_incomplete_run();
        }
        let mut report = Report::new();
        report.add_testsuites(self.suites);
        let mut plain = Vec::new();
        report.write_xml(&mut plain).map_err(io::Error::other)?;
        let mut file = Replacement::of(&folder.join(JUNIT))?;
        complete(&plain, &report, &self.retries, &mut file).map_err(io::Error::other)?;
        file.commit()
    }
}

/// Copies what junit-report wrote, and adds to it.
fn complete(
    plain: &[u8],
    report: &Report,
    retries: &[Vec<Retry>],
    sink: impl Write,
) -> quick_xml::Result<()> {
    let all = report.testsuites();
    let total = |count: fn(&TestSuite) -> usize| all.iter().map(count).sum::<usize>().to_string();
    let time = |time: junit_report::Duration| format!("{:.3}", time.as_seconds_f64());
    let (mut suites, mut cases) = (all.iter(), all.iter().flat_map(|suite| &suite.testcases));
    let mut retries = retries.iter();
    let (mut reader, mut writer) = (Reader::from_reader(plain), Writer::new(sink));
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event()? {
            Event::Eof => return Ok(writer.get_mut().write_all(b"\n")?),
            Event::Start(start) => {
                let attributes = match start.name().as_ref() {
                    "testsuites" => vec![
                        ("name", "retake".to_owned()),
                        ("tests", total(TestSuite::tests)),
                        ("failures", total(TestSuite::failures)),
                        ("errors", total(TestSuite::errors)),
                        ("time", time(all.iter().map(TestSuite::time).sum())),
                    ],
                    "testsuite" => suites.next().map_or(Vec::new(), |suite| {
                        vec![("skipped", suite.skipped().to_string()), ("time", time(suite.time()))]
                    }),
                    "testcase" => cases.next().map(|case| ("time", time(case.time))).into_iter().collect(),
                    _ => Vec::new(),
                };
                if !attributes.is_empty() {
                    writer.get_mut().write_all(b"\n")?;
                }
                writer.write_event(Event::Start(with_attributes(&start, &attributes)))?;
            }
            event => {
                if matches!(&event, Event::End(end) if end.name().as_ref() == "testcase") {
                    retries.next().into_iter().flatten().try_for_each(|retry| retry.write(&mut writer))?;
                }
                writer.write_event(event)?;
            }
        }
    }
}

fn with_attributes<'a>(start: &BytesStart<'a>, new: &[(&str, String)]) -> BytesStart<'a> {
    let mut element = start.clone();
    element.clear_attributes();
    element.extend_attributes(
        start.attributes().flatten().filter(|old| new.iter().all(|(name, _)| old.key.as_ref() != *name)),
    );
    element.extend_attributes(new.iter().map(|(name, value)| (*name, value.as_str())));
    element
}

/// Text for a CDATA section, which ends at `]]>` unless that is split over two sections.
fn character_data(text: &str) -> String {
    text.replace("]]>", "]]]]><![CDATA[>")
}

/// GitLab and Jenkins look for an attachment from the top of the checkout.
fn attachment_path(file: &Path) -> String {
    let checkout = ["CI_PROJECT_DIR", "WORKSPACE"].into_iter().find_map(std::env::var_os);
    let absolute = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    match checkout.and_then(|checkout| absolute.strip_prefix(checkout).ok()) {
        Some(relative) => sanitize(&relative.to_string_lossy()),
        None => show_path(file),
    }
}
