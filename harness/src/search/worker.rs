//! One core's share of a search: a game that is started ahead, and given one candidate after another.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, Once, PoisonError};
use std::time::Duration;

use retake_format::model::{Level, Locator, Replay};
use retake_format::protocol::{Command, Report, SearchNews, Searching};
use retake_format::source::Place;

use super::{Attempt, Candidate, Launcher};
use crate::launch::{Ending, Launch, LaunchError, Playback};
use crate::text::sanitize;
use crate::{interrupt, platform};

/// A variant that hangs the game holds up the whole search for this long.
const STALL: Duration = Duration::from_secs(15);

pub(super) struct Job {
    pub(super) id: u64,
    pub(super) candidate: Candidate,
}

pub(super) struct Worker<'a, 'w> {
    pub(super) launch: Launcher<'a>,
    pub(super) base: &'w Replay,
    pub(super) searching: Searching,
    pub(super) seeks_hang: bool,
    pub(super) jobs: &'w Mutex<Receiver<Job>>,
    pub(super) results: Sender<(u64, Result<Attempt, LaunchError>)>,
    pub(super) cancel: &'w AtomicBool,
    /// For telling the user why the game does not fork.
    pub(super) excuse: &'w Once,
}

/// What the present chain of a game's processes has reported.
#[derive(Default)]
struct Transcript {
    reports: Vec<Report>,
    /// The frame of each checkpoint, and how many of the reports came before it.
    checkpoints: Vec<(u64, usize)>,
    /// `None` until the game has taken the candidate on.
    began: Option<Vec<(Place, u64)>>,
}

impl Transcript {
    fn take(&mut self, report: &Report) {
        match report {
            Report::Search(SearchNews::Checkpoint(frame)) => {
                self.checkpoints.push((*frame, self.reports.len()))
            }
            Report::Search(SearchNews::Resumed(began)) => self.began = Some(began.clone()),
            Report::Search(SearchNews::Began(frame, places)) => {
                self.began.get_or_insert_default().extend(places.iter().map(|place| (*place, *frame)));
            }
            _ => self.reports.push(report.clone()),
        }
    }

    fn go_back_to(&mut self, checkpoint: u64) {
        self.checkpoints.retain(|(frame, _)| *frame <= checkpoint);
        self.reports.truncate(self.checkpoints.last().map_or(0, |(_, reports)| *reports));
    }

    fn attempt(&mut self, replay: &Replay, until: Option<u64>, playback: Playback) -> Attempt {
        let press = |report: &Report| -> Option<(u64, Locator)> {
            let Report::Search(SearchNews::Pressed(frame, name)) = report else { return None };
            Some((*frame, name.clone()))
        };
        let pressed = self.reports.iter().filter_map(press).collect();
        Attempt::new(replay, until, playback, self.began.take().unwrap_or_default(), pressed)
    }
}

/// Plays the launch's own replay.
pub(super) fn play_whole(mut launch: Launch<'_>) -> Result<Attempt, LaunchError> {
    let (replay, mut transcript) = (launch.request().replay.clone(), Transcript::default());
    launch.request_mut().searching = Some(Searching::AtOnce);
    let playback = launch.play_with(|report| {
        if matches!(report, Report::Search(_)) {
            transcript.take(report);
        }
    })?;
    Ok(transcript.attempt(&replay, None, playback))
}

impl Worker<'_, '_> {
    pub(super) fn run(self) {
        let mut untried = None;
        while !self.cancel.load(Ordering::Relaxed) && !interrupt::requested() {
            let result = match self.searching {
                Searching::AtOnce => {
                    self.next_job().map(|job| (job.id, play_whole(self.start(&job.candidate.replay))))
                }
                Searching::WhenAsked { .. } => self.serve(&mut untried),
            };
            match result {
                Some(result) => _ = self.results.send(result),
                None if untried.is_some() => {}
                None => return,
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        self.jobs.lock().unwrap_or_else(PoisonError::into_inner).recv().ok()
    }

    fn start(&self, replay: &Replay) -> Launch<'_> {
        let mut launch = (self.launch)(replay);
        let stall = if self.seeks_hang { launch.stall } else { STALL };
        (launch.timeout, launch.stall, launch.cancel) = (None, stall, Some(self.cancel));
        launch.backtraces = false;
        launch
    }

    /// Starts a game, and serves it jobs for as long as it lives. Gives the result of the one that it ended on.
    /// If it ends before it has begun that, since a copy has changed the test's files, the job is left `untried`.
    fn serve(&self, untried: &mut Option<Job>) -> Option<(u64, Result<Attempt, LaunchError>)> {
        let last_frame = Mutex::new(None);
        let on_frame = |frame| *last_frame.lock().unwrap_or_else(PoisonError::into_inner) = Some(frame);
        let mut launch = self.start(self.base);
        launch.request_mut().searching = Some(self.searching);
        launch.on_frame = Some(&on_frame);
        let fail_on_log: Option<Level> = launch.request().fail_on_log;

        let (mut transcript, mut job, mut has_served) = (Transcript::default(), untried.take(), false);
        let ended = launch.start(None, &mut |report| {
            if let Report::Search(SearchNews::Unforkable(obstacle)) = report {
                let obstacle = sanitize(obstacle);
                self.excuse.call_once(|| {
                    say_aside!("the game cannot be copied while {obstacle}, so variants take longer")
                });
            }
            let &Report::Search(SearchNews::Resting { frame, status }) = report else {
                transcript.take(report);
                return None;
            };
            if let Some(Job { id, candidate }) = job.take_if(|_| transcript.began.is_some()) {
                let reached = *last_frame.lock().unwrap_or_else(PoisonError::into_inner);
                let reports = transcript.reports.iter().cloned();
                let playback =
                    Playback::of_copy(reports, fail_on_log, platform::exit_status(status), reached);
                let attempt =
                    playback.map(|playback| transcript.attempt(&candidate.replay, candidate.until, playback));
                let _ = self.results.send((id, attempt.map_err(LaunchError::Prepare)));
                has_served = true;
            }
            transcript.go_back_to(frame);
            job = job.take().or_else(|| self.next_job());
            let Candidate { replay, until } = &job.as_ref()?.candidate;
            Some(Command::Try { replay: Box::new(replay.clone()), until: *until })
        });
        // Its sandbox is free for the next start.
        drop(launch);
        if has_served && transcript.began.is_none() {
            *untried = job;
            return None;
        }
        // A game that never came to rest answers for the next job, so that it is not started again and again.
        let Job { id, candidate } = job.or_else(|| self.next_job())?;
        // A copy may hang on a lock that one of the threads which it lacks has held.
        let forks = self.searching != Searching::WhenAsked { checkpoint_every: None };
        if forks
            && !self.seeks_hang
            && ended.as_ref().is_ok_and(|playback| matches!(playback.ending, Ending::Stalled(_)))
        {
            return Some((id, play_whole(self.start(&candidate.replay))));
        }
        Some((id, ended.map(|playback| transcript.attempt(&candidate.replay, candidate.until, playback))))
    }
}
