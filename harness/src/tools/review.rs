//! `retake review`: goes through the goldens that differ, and blesses those that the user accepts.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use retake_protocol::Job;

use super::Emit;
use crate::base::files::{Changes, WriteError};
use crate::base::{interrupt, parallel};
use crate::game::{Launch, Playback};
use crate::judge::action;
use crate::judge::golden::{self, Findings, Pending};
use crate::judge::outcome::{Fault, Pictures};
use crate::tools::Error;
use crate::tools::opened::{GameOptions, OpenReplay, Purpose};
use crate::tools::proof::Prover;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// Replays, folders of replays or suite files [default: the project's suites, or else its replays]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many games run at once [default: one for each core]
    #[arg(short, long, env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    game: GameOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Accept,
    AcceptAll,
    Reject,
    Quit,
}

pub(crate) enum ReviewEvent {
    /// So many replays with goldens.
    Playing(usize),
    /// The test went wrong in another way than by its goldens, so it cannot be blessed.
    Unblessable { test: String, fault: Box<Fault> },
    /// The next question is about this, unless an earlier answer stands for it.
    /// Its `pictures` are those that the fault names, saved where a person can open them.
    Differs { test: String, fault: Box<Fault>, pictures: Vec<PathBuf>, changes: Vec<String> },
    /// What was accepted could not be written.
    NotBlessed(Vec<Fault>),
}

/// How many differences.
#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) accepted: u64,
    pub(crate) left: u64,
}

struct Review<'a> {
    emit: Emit<'a, ReviewEvent>,
    ask: &'a dyn Fn() -> Result<Answer, Error>,
    /// For the ledger of blessing, and for pictures.
    folder: tempfile::TempDir,
    /// The answer that stands for all that follow.
    standing: Option<Answer>,
    totals: Totals,
}

/// `ask` gives the user's answer to the last [`ReviewEvent::Differs`].
pub(crate) fn run(
    options: Options,
    emit: Emit<'_, ReviewEvent>,
    ask: &dyn Fn() -> Result<Answer, Error>,
) -> Result<Totals, Error> {
    let folder = tempfile::tempdir().map_err(WriteError::at(&std::env::temp_dir()))?;
    let mut review = Review { emit, ask, folder, standing: None, totals: Totals::default() };
    let replays = options.game.open_all(&options.paths, Purpose::Change, |replay| {
        let is_played = replay.settings.ignore.is_none() && replay.settings.known_failure.is_none();
        is_played && replay.events().any(|event| action::golden(&event.action).is_some())
    })?;
    emit(ReviewEvent::Playing(replays.len()));
    let launches = Vec::from_iter(replays.iter().map(|opened| opened.launch(Job::Test)));
    let jobs =
        if launches.iter().any(Launch::must_run_alone) { 1 } else { parallel::jobs_or_cores(options.jobs) };
    let playbacks = parallel::map(launches, jobs, |mut launch| {
        // It writes nothing.
        launch.bless();
        launch.play()
    })?;
    for (opened, playback) in replays.iter().zip(playbacks) {
        review.test(opened, &playback)?;
    }
    Ok(review.totals)
}

impl Review<'_> {
    fn test(&mut self, opened: &OpenReplay, playback: &Playback) -> Result<(), Error> {
        if playback.unapplied_network.is_some() {
            return Ok(());
        }
        let mut findings = Findings::default();
        let pending = golden::pending(opened.context(), &playback.captures, &mut findings);
        if let Some(fault) = opened.faults(playback).iter().chain(&findings.faults).next() {
            (self.emit)(ReviewEvent::Unblessable {
                test: opened.case.name.clone(),
                fault: Box::new(fault.clone()),
            });
            self.totals.left += 1;
            return Ok(());
        }
        let (mut accepted, mut left, mut interruption) = (Vec::new(), Vec::new(), Ok(()));
        for pending in pending {
            if self.standing != Some(Answer::Quit) {
                self.show(opened, &pending, &findings)?;
            }
            let answer = self.standing.map_or_else(self.ask, Ok).unwrap_or_else(|error| {
                // What has been accepted so far is still written.
                interrupt::forget();
                interruption = Err(error);
                Answer::Quit
            });
            self.standing = Some(answer).filter(|answer| matches!(answer, Answer::AcceptAll | Answer::Quit));
            match answer {
                Answer::Accept | Answer::AcceptAll => accepted.push(pending),
                Answer::Reject | Answer::Quit => left.push(pending.fault),
            }
        }
        self.totals.left += left.len() as u64;
        self.bless(opened, accepted, &left);
        interruption
    }

    fn bless(&mut self, opened: &OpenReplay, accepted: Vec<Pending<'_>>, left: &[Fault]) {
        let (number, mut findings) = (accepted.len() as u64, Findings::default());
        let prove = |changes: &Changes| Prover { tolerated: left, ..opened.prover(None) }.objection(changes);
        golden::accept(opened.context(), accepted, self.folder.path(), &prove, &mut findings);
        if findings.faults.is_empty() {
            self.totals.accepted += number;
        } else {
            self.totals.left += number;
            (self.emit)(ReviewEvent::NotBlessed(findings.faults));
        }
    }

    fn show(&self, opened: &OpenReplay, pending: &Pending<'_>, findings: &Findings) -> Result<(), Error> {
        let (fault, mut pictures) = (Box::new(pending.fault.clone()), Vec::new());
        if let Some(Pictures { expected, actual, difference }) = fault.pictures.clone() {
            for name in expected.into_iter().chain([actual]).chain(difference) {
                let content = findings
                    .attachments
                    .iter()
                    .find(|file| file.name == name)
                    .and_then(|file| file.unsaved.as_deref());
                let path = self.folder.path().join(name);
                std::fs::write(&path, content.unwrap_or_default()).map_err(WriteError::at(&path))?;
                pictures.push(path);
            }
        }
        (self.emit)(ReviewEvent::Differs {
            test: opened.case.name.clone(),
            fault,
            pictures,
            changes: pending.changes.clone(),
        });
        Ok(())
    }
}
