//! One exploration with one bug switched on, and what came of it.

use std::io::{self, BufRead, BufReader};
use std::process::Command;
use std::{env, fmt, fs};

use crate::bugs::Bug;
use crate::project::Project;
use crate::steps;

/// Each takes a run of the whole replay.
const MOST_STEPS_TRIED: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    seconds: u64,
    frames: u64,
}

pub(crate) enum Outcome {
    Missed {
        frames: u64,
    },
    /// It was met, but no replay that was written shows it.
    Unproved(Effort),
    Found {
        effort: Effort,
        steps: usize,
        tried_steps: usize,
        needless_steps: usize,
    },
}

pub(crate) fn explore_for(bug: &Bug) -> Outcome {
    let project = Project::new(bug.game(), bug.name);
    let printed = explore_until_met(&project, bug);
    let Some(meeting) = printed.iter().find(|line| tells_of(bug, line)) else {
        let total = printed.iter().find(|line| line.starts_with("explored "));
        let frames = total.and_then(|line| numbers(line).first().copied());
        return Outcome::Missed { frames: frames.unwrap_or_else(|| panic!("{}", printed.join("\n"))) };
    };
    let [seconds, frames, ..] = numbers(meeting)[..] else { panic!("no seconds and frames in: {meeting}") };
    let effort = Effort { seconds, frames };
    let files = fs::read_dir(project.path().join("explored")).unwrap().map(|entry| entry.unwrap().path());
    let shrunk = files
        .filter(|file| file.extension().is_some_and(|ending| ending == "xml"))
        .map(|file| fs::read_to_string(file).unwrap())
        .find(|replay| project.run(replay).shows(bug));
    let Some(shrunk) = shrunk else { return Outcome::Unproved(effort) };
    let deletions = steps::deletions(&shrunk);
    let sample = deletions.iter().step_by(deletions.len().div_ceil(MOST_STEPS_TRIED).max(1));
    let tried_steps = sample.len();
    let needless_steps = sample.filter(|replay| project.run(replay).shows(bug)).count();
    Outcome::Found { effort, steps: deletions.len(), tried_steps, needless_steps }
}

fn explore_until_met(project: &Project, bug: &Bug) -> Vec<String> {
    let seed = env::var("TRIAL_SEED").unwrap_or_else(|_| "1".to_owned());
    let (reader, writer) = io::pipe().unwrap();
    let mut explorer = project
        .retake()
        .arg("explore")
        .arg(project.start())
        .args(["--for", "2min", "--jobs", "2", "--seed", &seed, "--out", "explored"])
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (mut printed, mut is_stopping) = (Vec::new(), false);
    for line in BufReader::new(reader).lines().map(Result::unwrap) {
        // Only once, since a second Ctrl-C would end the shrinking.
        if !is_stopping && tells_of(bug, &line) {
            is_stopping = true;
            let ctrl_c = format!("kill -INT {}", explorer.id());
            assert!(Command::new("sh").args(["-c", &ctrl_c]).status().unwrap().success());
        }
        printed.push(line);
    }
    let ending = explorer.wait().unwrap();
    assert!(matches!(ending.code(), Some(0 | 1 | 130)), "{ending}: {}", printed.join("\n"));
    printed
}

fn tells_of(bug: &Bug, line: &str) -> bool {
    line.contains(": met ") && line.contains(bug.headline)
}

fn numbers(line: &str) -> Vec<u64> {
    line.split(' ').filter_map(|word| word.parse().ok()).collect()
}

impl Outcome {
    pub(crate) fn is_found(&self) -> bool {
        matches!(self, Self::Found { .. })
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} s and {} frames", self.seconds, self.frames)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Missed { frames } => write!(out, "not found in {frames} frames"),
            Self::Unproved(effort) => write!(out, "not found: met after {effort}, but no replay shows it"),
            Self::Found { effort, steps, tried_steps, needless_steps } => {
                write!(
                    out,
                    "found after {effort}; {steps} steps; {needless_steps} of {tried_steps} tried can be deleted"
                )
            }
        }
    }
}
