//! Parts: the outcomes of one process, as lines of JSON.
//!
//! Each outcome follows a short line that names it, so that a run can be put in order without reading,
//! or holding, the outcomes themselves.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::ReportError;
use super::folder::{RunFolder, unique_name};
use super::listed::Listed;
use crate::base::text::is_file_name;
use crate::judge::outcome::{Outcome, TestStatus};

/// Only the parts of one release are merged. Raise the last number with any change to an [`Outcome`].
const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/2");

/// How much of a run a part holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum PartKind {
    /// All of it, if the part ends by saying so.
    WholeRun,
    /// One attempt at a test under nextest. A later outcome in it replaces an earlier one.
    OneProcess,
}

#[derive(Debug, Serialize, Deserialize)]
enum Line {
    Begin {
        version: String,
        kind: PartKind,
    },
    /// Tests that the whole run has, whichever process plays them. It is written before any of them starts.
    Listed(Vec<Listed>),
    /// The next line is its outcome.
    Test(Heading),
    End {
        complete: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
struct Heading {
    name: String,
    run: String,
    started: Duration,
    bad: bool,
    /// Skipped without a game being started. Every partition lists such a test.
    ignored: bool,
}

/// Writes a part.
#[derive(Debug)]
pub(super) struct PartWriter {
    path: PathBuf,
    file: File,
}

impl PartWriter {
    pub(super) fn create(folder: &RunFolder, kind: PartKind) -> Result<Self, ReportError> {
        let path = folder.path().join(format!("part-{}.jsonl", unique_name()));
        let file = File::create_new(&path).map_err(ReportError::writing(&path))?;
        let mut writer = Self { path, file };
        writer.write(&Line::Begin { version: VERSION.into(), kind }, None)?;
        Ok(writer)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn append(&mut self, outcome: &Outcome) -> Result<(), ReportError> {
        let heading = Heading {
            name: outcome.name.clone(),
            run: outcome.run.clone(),
            started: outcome.started,
            bad: outcome.status().is_bad(),
            ignored: outcome.status() == TestStatus::Skipped && outcome.frames.is_none(),
        };
        self.write(&Line::Test(heading), Some(outcome))
    }

    pub(super) fn list(&mut self, tests: Vec<Listed>) -> Result<(), ReportError> {
        self.write(&Line::Listed(tests), None)
    }

    pub(super) fn end(&mut self, complete: bool) -> Result<(), ReportError> {
        self.write(&Line::End { complete }, None)
    }

    fn write(&mut self, line: &Line, outcome: Option<&Outcome>) -> Result<(), ReportError> {
        let mut write = || {
            let mut bytes = serde_json::to_vec(line)?;
            if let Some(outcome) = outcome {
                bytes.push(b'\n');
                serde_json::to_writer(&mut bytes, outcome)?;
            }
            bytes.push(b'\n');
            self.file.write_all(&bytes)
        };
        write().map_err(ReportError::writing(&self.path))
    }
}

/// A test, with all its attempts.
#[derive(Debug)]
pub(super) struct Test {
    /// The last attempt, which counts.
    pub(super) outcome: Outcome,
    /// Those before it, in order.
    pub(super) earlier: Vec<Outcome>,
}

impl Test {
    /// Whether it went wrong, and passed when it was tried again.
    pub(super) fn is_flaky(&self) -> bool {
        self.outcome.status() == TestStatus::Passed
            && self.earlier.iter().any(|attempt| attempt.status().is_bad())
    }
}

/// Where each test's attempts are.
#[derive(Debug, Default)]
pub(super) struct Index {
    parts: Vec<PathBuf>,
    /// By suite, then by name.
    tests: BTreeMap<(String, String), Vec<Attempt>>,
    /// The tests that must have an outcome.
    listed: BTreeMap<(String, String), Listed>,
    unfinished: bool,
}

#[derive(Debug)]
struct Attempt {
    heading: Heading,
    part: usize,
    offset: u64,
}

impl Index {
    /// Adds every part in a run's folder, and counts them.
    pub(super) fn read_run(&mut self, folder: &Path) -> Result<usize, ReportError> {
        let entries =
            fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(ReportError::reading(folder))?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
        paths.sort();
        paths.iter().try_for_each(|path| self.read_part(path))?;
        Ok(paths.len())
    }

    pub(super) fn read_part(&mut self, path: &Path) -> Result<(), ReportError> {
        let mut reader = BufReader::new(File::open(path).map_err(ReportError::reading(path))?);
        let part = self.parts.len();
        self.parts.push(path.to_owned());
        let (mut line, mut position, mut part_kind, mut is_complete) = (Vec::new(), 0, None, false);
        // A last line without its end is what a killed process, or a cut copy, leaves.
        let mut next = |line: &mut Vec<u8>| {
            line.clear();
            let start = position;
            position += reader.read_until(b'\n', line).map_err(ReportError::reading(path))? as u64;
            Ok(line.ends_with(b"\n").then_some(start))
        };
        let (mut is_cut, mut lines) = (false, 0);
        while next(&mut line)?.is_some() {
            lines += 1;
            match (serde_json::from_slice(&line), part_kind) {
                (Ok(Line::Begin { version, kind }), None) if version == VERSION => part_kind = Some(kind),
                (Ok(Line::Test(heading)), Some(kind)) => match next(&mut line)? {
                    Some(offset) => self.add(Attempt { heading, part, offset }, kind)?,
                    None => is_cut = true,
                },
                (Ok(Line::Listed(tests)), Some(_)) => {
                    self.listed.extend(tests.into_iter().map(|test| (key(&test.name), test)))
                }
                (Ok(Line::End { complete }), Some(_)) => is_complete = complete,
                _ => return Err(ReportError::Damaged { path: path.to_owned() }),
            }
        }
        // A process under nextest says nothing of its end, but one that has not even named its test has gone wrong.
        let has_ended = is_complete || part_kind == Some(PartKind::OneProcess) && lines > 1;
        self.unfinished |= is_cut || !line.is_empty() || !has_ended;
        Ok(())
    }

    fn add(&mut self, new: Attempt, kind: PartKind) -> Result<(), ReportError> {
        let name = &new.heading.name;
        let attempts = self.tests.entry(key(name)).or_default();
        if new.heading.ignored && attempts.iter().any(|old| old.part != new.part) {
            return Ok(());
        }
        attempts.retain(|old| {
            let is_copy = (&old.heading.run, old.heading.started) == (&new.heading.run, new.heading.started);
            !(is_copy || old.heading.ignored || (kind == PartKind::OneProcess && old.part == new.part))
        });
        if let Some(other) = attempts.iter().find(|old| old.heading.run != new.heading.run) {
            let report_folder =
                |part: usize| self.parts[part].ancestors().nth(3).unwrap_or(Path::new("")).to_owned();
            return Err(ReportError::TwoRuns {
                name: name.clone(),
                first: report_folder(other.part),
                second: report_folder(new.part),
            });
        }
        attempts.push(new);
        attempts.sort_by_key(|attempt| attempt.heading.started);
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.listed.is_empty()
    }

    pub(super) fn listed(&self) -> Vec<Listed> {
        self.listed.values().cloned().collect()
    }

    /// From now on, no test counts as missing.
    pub(super) fn forget_listed(&mut self) {
        self.listed.clear();
    }

    /// The listed tests that have no outcome.
    fn missing(&self) -> impl Iterator<Item = (&(String, String), &Listed)> {
        self.listed.iter().filter(|(key, _)| !self.tests.contains_key(key))
    }

    /// Whether every run came to its end, and every listed test has an outcome.
    pub(super) fn is_complete(&self) -> bool {
        self.has_ended() && self.missing().next().is_none()
    }

    /// Whether no run among the parts was interrupted or killed.
    pub(super) fn has_ended(&self) -> bool {
        !self.unfinished
    }

    /// How many attempts went wrong.
    pub(super) fn bad_attempts(&self) -> usize {
        self.tests.values().flatten().filter(|attempt| attempt.heading.bad).count() + self.missing().count()
    }

    /// Reads the tests in order, one at a time. A listed test with no outcome has gone wrong.
    pub(super) fn tests(&self) -> impl Iterator<Item = Result<Test, ReportError>> {
        let attempts = self.tests.values().flatten();
        let started = attempts.map(|attempt| attempt.heading.started).min();
        let keys = BTreeSet::from_iter(self.tests.keys().chain(self.listed.keys()));
        keys.into_iter().filter_map(move |key| match self.tests.get(key) {
            Some(attempts) => self.load_test(attempts),
            None => Some(Ok(Test { outcome: self.listed.get(key)?.missing(started), earlier: Vec::new() })),
        })
    }

    /// Like [`Self::tests`], without those that have no outcome.
    pub(super) fn recorded_tests(&self) -> impl Iterator<Item = Result<Test, ReportError>> {
        self.tests.values().filter_map(|attempts| self.load_test(attempts))
    }

    fn load_test(&self, attempts: &[Attempt]) -> Option<Result<Test, ReportError>> {
        let (last, earlier) = attempts.split_last()?;
        let earlier: Result<_, _> = earlier.iter().map(|attempt| self.load(attempt)).collect();
        Some(earlier.and_then(|earlier| Ok(Test { outcome: self.load(last)?, earlier })))
    }

    fn load(&self, attempt: &Attempt) -> Result<Outcome, ReportError> {
        let path = &self.parts[attempt.part];
        let mut line = Vec::new();
        let read = File::open(path).and_then(|mut file| {
            file.seek(SeekFrom::Start(attempt.offset))?;
            BufReader::new(file).read_until(b'\n', &mut line)
        });
        read.map_err(ReportError::reading(path))?;
        let damaged = || ReportError::Damaged { path: path.clone() };
        let mut outcome: Outcome = serde_json::from_slice(&line).map_err(|_| damaged())?;
        // A part may come from anywhere, so its names may not lead out of its folder.
        if !outcome
            .folder
            .iter()
            .chain(outcome.attachments.iter().map(|attachment| &attachment.name))
            .all(|name| is_file_name(name))
        {
            return Err(damaged());
        }
        outcome.stored_at = outcome.folder.as_ref().map(|folder| path.with_file_name(folder));
        Ok(outcome)
    }
}

/// Sorts by suite, then by name.
fn key(name: &str) -> (String, String) {
    (name.split("::").next().unwrap_or_default().to_owned(), name.to_owned())
}
