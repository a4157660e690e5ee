//! The reports, made from made-up outcomes.

mod console;
mod folders;
pub(crate) mod formats;

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{Nextest, Reporter};
use crate::judge::outcome::Outcome;
use crate::judge::outcome::examples::{Example, mismatch};

pub(crate) fn passing(name: &str) -> Outcome {
    Example::named(name).outcome(Vec::new())
}

pub(crate) fn failing(name: &str) -> Outcome {
    let example = Example::named(name);
    example.outcome(vec![example.fault(mismatch())])
}

/// Reports a whole run, and gives its closing text.
pub(crate) fn report(folder: &Path, outcomes: impl IntoIterator<Item = Outcome>) -> String {
    let reporter = Reporter::begin_under(folder, None).unwrap();
    for mut outcome in outcomes {
        reporter.record(&mut outcome).unwrap();
    }
    anstream::adapter::strip_str(&reporter.finish(false).unwrap().text).to_string()
}

fn nextest(run: &str) -> Nextest {
    Nextest { run: run.into(), binary: "game::replays".into() }
}

/// Does what one of nextest's processes does.
fn report_part(folder: &Path, run: &str, mut outcome: Outcome) {
    let reporter = Reporter::begin_under(folder, Some(nextest(run))).unwrap();
    reporter.starting(&Example::named(&outcome.name).case).unwrap();
    reporter.record(&mut outcome).unwrap();
    reporter.finish(false).unwrap();
}

pub(crate) fn read(folder: &Path, file: &str) -> String {
    fs::read_to_string(folder.join(file)).unwrap()
}

fn results(folder: &Path) -> Value {
    serde_json::from_str(&read(folder, "results.json")).unwrap()
}

/// `name verdict` for each test.
fn verdicts(folder: &Path) -> Vec<String> {
    let line =
        |test: &Value| format!("{} {}", test["name"].as_str().unwrap(), test["verdict"].as_str().unwrap());
    results(folder)["tests"].as_array().unwrap().iter().map(line).collect()
}
