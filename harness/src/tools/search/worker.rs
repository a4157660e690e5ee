//! One core's share of a search: a game that is started ahead, and given one candidate after another.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use retake_format::model::{Locator, Replay};
use retake_format::source::Place;
use retake_protocol::{Command, Job, Report, SearchReport, Searching};

use super::{Attempt, Candidate, Launcher};
use crate::base::{interrupt, platform};
use crate::game::{Expectations, GameEvent, Launch, LaunchError, Playback, ProcessFailure};

/// A variant that hangs the game holds up the whole search for this long.
const STALL: Duration = Duration::from_secs(15);

pub(super) struct Task {
    pub(super) id: u64,
    pub(super) candidate: Candidate,
}

pub(super) struct Worker<'a, 'w> {
    pub(super) launch: Launcher<'a>,
    pub(super) base: &'w Replay,
    pub(super) searching: Searching,
    pub(super) seeks_hang: bool,
    pub(super) tasks: &'w Mutex<Receiver<Task>>,
    pub(super) results: Sender<(u64, Result<Attempt, LaunchError>)>,
    pub(super) cancel: &'w AtomicBool,
    /// Is told why the game cannot be copied.
    pub(super) on_obstacle: &'w (dyn Fn(String) + Sync),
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
    fn take(&mut self, report: Report) {
        match report {
            Report::Search(SearchReport::Checkpoint(frame)) => {
                self.checkpoints.push((frame, self.reports.len()))
            }
            Report::Search(SearchReport::Resumed(began)) => self.began = Some(began),
            Report::Search(SearchReport::Began(frame, places)) => {
                self.began.get_or_insert_default().extend(places.into_iter().map(|place| (place, frame)));
            }
            report => self.reports.push(report),
        }
    }

    fn go_back_to(&mut self, checkpoint: u64) {
        self.checkpoints.retain(|(frame, _)| *frame <= checkpoint);
        self.reports.truncate(self.checkpoints.last().map_or(0, |(_, reports)| *reports));
    }

    fn attempt(&mut self, replay: &Replay, until: Option<u64>, playback: Playback) -> Attempt {
        let press = |report: &Report| -> Option<(u64, Locator)> {
            let Report::Search(SearchReport::Pressed(frame, name)) = report else { return None };
            Some((*frame, name.clone()))
        };
        let pressed = self.reports.iter().filter_map(press).collect();
        Attempt::new(replay, until, playback, self.began.take().unwrap_or_default(), pressed)
    }
}

/// Plays the launch's own replay, unless `cancel` is set meanwhile.
pub(super) fn play_whole(mut launch: Launch, cancel: &AtomicBool) -> Result<Attempt, LaunchError> {
    let (replay, mut transcript) = (launch.request.replay.clone(), Transcript::default());
    launch.request.job = Job::Search(Searching::AtOnce);
    let mut game = launch.start()?;
    while let Some(event) = game.next_event()? {
        match event {
            GameEvent::Report(report @ Report::Search(_)) => transcript.take(report),
            _ if cancel.load(Ordering::Relaxed) => game.cancel(),
            _ => {}
        }
    }
    Ok(transcript.attempt(&replay, None, game.finish()?))
}

impl Worker<'_, '_> {
    pub(super) fn run(self) {
        let mut task = None;
        while !self.cancel.load(Ordering::Relaxed) && !interrupt::requested() {
            let ended = match self.searching {
                Searching::AtOnce => {
                    task = self.next_task();
                    let Some(Task { candidate, .. }) = &task else { return };
                    play_whole(self.launch(&candidate.replay), self.cancel).map(Some)
                }
                Searching::WhenAsked { .. } => self.serve(&mut task),
            };
            let Some(result) = ended.transpose() else { continue };
            let Some(Task { id, .. }) = task.take().or_else(|| self.next_task()) else { return };
            let _ = self.results.send((id, result));
        }
    }

    fn next_task(&self) -> Option<Task> {
        let task = self.tasks.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
        // None comes only once the search is over.
        self.cancel.fetch_or(task.is_none(), Ordering::Relaxed);
        task
    }

    fn launch(&self, replay: &Replay) -> Launch {
        let mut launch = (self.launch)(replay);
        let stall = if self.seeks_hang { launch.stall } else { STALL };
        (launch.timeout, launch.stall, launch.backtraces) = (None, stall, false);
        launch
    }

    /// Starts a game, and gives it one task after another for as long as it lives. Gives the attempt at the `task` that
    /// it ended on. It gives none if it ended before it had begun that, since a copy had changed the test's files.
    fn serve(&self, task: &mut Option<Task>) -> Result<Option<Attempt>, LaunchError> {
        let mut launch = self.launch(self.base);
        launch.request.job = Job::Search(self.searching);
        let (expected, may_fork) = (Expectations::of(&launch.request, None), launch.request.job.may_fork());
        let (mut game, mut transcript, mut has_served) = (launch.start()?, Transcript::default(), false);
        while let Some(event) = game.next_event()? {
            match event {
                GameEvent::Report(Report::Search(SearchReport::Unforkable(obstacle))) => {
                    (self.on_obstacle)(obstacle)
                }
                GameEvent::Report(Report::Search(SearchReport::Resting { frame, status })) => {
                    if transcript.began.is_some()
                        && let Some(Task { id, candidate }) = task
                    {
                        let playback = Playback::of_copy(
                            &transcript.reports,
                            expected.clone(),
                            platform::exit_status(status),
                            game.frame(),
                        )?;
                        let _ = self.results.send((
                            *id,
                            Ok(transcript.attempt(&candidate.replay, candidate.until, playback)),
                        ));
                        (*task, has_served) = (None, true);
                    }
                    transcript.go_back_to(frame);
                    *task = task.take().or_else(|| self.next_task());
                    let Some(Task { candidate, .. }) = task else { return Ok(None) };
                    game.send(&Command::Try {
                        replay: Box::new(candidate.replay.clone()),
                        until: candidate.until,
                    })?;
                }
                GameEvent::Report(report) => transcript.take(report),
                _ if self.cancel.load(Ordering::Relaxed) => game.cancel(),
                _ => {}
            }
        }
        let playback = game.finish()?;
        if has_served && transcript.began.is_none() {
            return Ok(None);
        }
        // A game that never came to rest answers for the next task, so that it is not started again and again.
        *task = task.take().or_else(|| self.next_task());
        let Some(Task { candidate, .. }) = task else { return Ok(None) };
        // A copy may hang on a lock that one of the threads which it lacks has held.
        if may_fork
            && !self.seeks_hang
            && matches!(playback.process_failure(), Some(ProcessFailure::Stalled { .. }))
        {
            return play_whole(self.launch(&candidate.replay), self.cancel).map(Some);
        }
        Ok(Some(transcript.attempt(&candidate.replay, candidate.until, playback)))
    }
}
