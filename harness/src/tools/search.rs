//! Trying many variants of one replay, on every core.
//!
//! Results are judged in the order in which their candidates were made, and those after the one that is taken are
//! thrown away uncounted. So a search goes the same way however many cores it has, and however fast they are.

mod attempt;
mod worker;

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, Once, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use retake_format::model::{Replay, StripId};
use retake_protocol::Searching;

pub(crate) use self::attempt::Attempt;
use self::worker::{Task, Worker};
use super::{Emit, Error};
use crate::base::text::count;
use crate::base::{interrupt, parallel};
use crate::game::{Launch, LaunchError, ProcessFailure};
use crate::tools::timing::Layout;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
/// How long past `--for` a result may take to be proved.
pub(crate) const GRACE: Duration = Duration::from_secs(10);
/// About how often a result is played in a new process before it is written.
const PLAYS_IN_A_PROOF: u32 = 8;
const PROGRESS_EVERY: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(50);
/// Each is a process. Making one costs about as much as ten frames.
const MOST_CHECKPOINTS: u64 = 40;
const LEAST_CHECKPOINT_DISTANCE: u64 = 60;

/// How long and how widely to search.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Limits {
    /// Take this long for a replay [default: search for 60s, or with no limit under --tries]
    #[arg(long = "for", value_name = "TIME", value_parser = retake_format::parse_wall_time)]
    time: Option<Duration>,
    /// Stop after this many variants. With the same seed, the result is then the same on any machine
    #[arg(long, value_name = "N")]
    tries: Option<u64>,
    /// Seeds the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many games to run at once [default: the number of cores]
    #[arg(long, short, env = "RETAKE_JOBS", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Play each variant from its start in a new process, and never in a copy of the paused game
    #[arg(long)]
    no_fork: bool,
    /// The time is that of the search alone, and not of the plays before and after it.
    #[arg(skip)]
    is_for_search_alone: bool,
}

impl Limits {
    pub(crate) fn new(time: Duration, seed: u64, jobs: Option<NonZeroUsize>, no_fork: bool) -> Self {
        Self { time: Some(time), tries: None, seed, jobs, no_fork, is_for_search_alone: true }
    }
}

/// Gives the launch of a replay as its test would have it.
pub(crate) type Launcher<'a> = &'a (dyn Fn(&Replay) -> Launch + Sync);

pub(crate) enum SearchEvent {
    /// Every few seconds. `status` is how far it has come, in the words of the tool that searches.
    Progress { time: Duration, tries: u64, status: String },
    /// The game cannot be copied while this holds, so variants take longer.
    Unforkable(String),
    /// A copy of the paused game has played otherwise than a new process, so each try starts from frame 0.
    CopiesDiffer,
}

/// A variant to play.
pub(crate) struct Candidate {
    pub(crate) replay: Replay,
    /// The last frame that matters.
    pub(crate) until: Option<u64>,
}

impl From<Replay> for Candidate {
    fn from(replay: Replay) -> Self {
        Self { replay, until: None }
    }
}

impl Candidate {
    fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (retake_protocol::pieces(&self.replay).unwrap_or_default(), self.until).hash(&mut hasher);
        hasher.finish()
    }
}

/// The game of one replay, and the limits of a search in it.
pub(crate) struct Searcher<'a> {
    launch: Launcher<'a>,
    limits: &'a Limits,
    emit: Emit<'a, SearchEvent>,
    forks: bool,
    /// Whether a hang is what is sought, so that the launches' own limit on a frame holds.
    pub(crate) seeks_hang: bool,
    /// How much longer a search may ask to go on, once its time is up.
    pub(crate) overtime: Duration,
    has_told_obstacle: Once,
    /// When the time of `--for` is up.
    due: Option<Instant>,
    longest_play: Mutex<Duration>,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(launch: Launcher<'a>, limits: &'a Limits, emit: Emit<'a, SearchEvent>) -> Self {
        Self {
            launch,
            emit,
            limits,
            forks: !limits.no_fork && cfg!(target_os = "linux"),
            seeks_hang: false,
            overtime: Duration::ZERO,
            has_told_obstacle: Once::new(),
            due: limits
                .time
                .filter(|_| !limits.is_for_search_alone)
                .and_then(|time| Instant::now().checked_add(time)),
            longest_play: Mutex::default(),
        }
    }

    pub(crate) fn seed(&self) -> u64 {
        self.limits.seed
    }

    fn jobs(&self, replay: &Replay) -> usize {
        if (self.launch)(replay).must_run_alone() { 1 } else { parallel::jobs_or_cores(self.limits.jobs) }
    }

    /// By when every game must have ended.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.due.map(|due| due + GRACE)
    }

    /// How long a search that begins now may take, so that its result can still be proved in time.
    fn search_time(&self) -> Option<Duration> {
        let Some(due) = self.due else {
            return self.limits.time.or(self.limits.tries.is_none().then_some(DEFAULT_TIME));
        };
        let proof = *self.longest_play.lock().unwrap_or_else(PoisonError::into_inner) * PLAYS_IN_A_PROOF;
        Some(due.saturating_duration_since(Instant::now()).saturating_sub(proof.saturating_sub(GRACE)))
    }

    /// Plays it as its test would, in a new process.
    pub(crate) fn play_fresh(&self, replay: &Replay) -> Result<Attempt, Error> {
        self.play_launch((self.launch)(replay))
    }

    /// The same, but on past any check that fails.
    pub(crate) fn play_through(&self, replay: &Replay) -> Result<Attempt, Error> {
        let mut launch = (self.launch)(replay);
        launch.request.probe.keep_going = true;
        self.play_launch(launch)
    }

    pub(crate) fn play_launch(&self, mut launch: Launch) -> Result<Attempt, Error> {
        launch.end_by(self.deadline());
        let attempt = worker::play_whole(launch, &AtomicBool::new(false))?;
        let mut longest = self.longest_play.lock().unwrap_or_else(PoisonError::into_inner);
        *longest = attempt.playback.time.max(*longest);
        let is_late = self.deadline().is_some_and(|deadline| Instant::now() >= deadline);
        let has_run_out = attempt.playback.has_timed_out()
            || matches!(
                attempt.playback.process_failure(),
                Some(ProcessFailure::NeverConnected { status: None, .. })
            );
        if interrupt::requested() {
            return Err(Error::INTERRUPTED);
        }
        if is_late && has_run_out { Err(Error::OutOfTime) } else { Ok(attempt) }
    }

    /// The same for each of these, side by side.
    pub(crate) fn play_all_fresh<const N: usize>(
        &self,
        replays: [&Replay; N],
    ) -> Result<[Attempt; N], Error> {
        let attempts =
            parallel::map(replays.into(), self.jobs(replays[0]), |replay| self.play_fresh(replay))?;
        Ok(attempts.try_into().unwrap_or_else(|_| unreachable!("each replay gives an attempt")))
    }

    /// Gives copies of the game up, since one has not played as a new process does. Says whether they were in use.
    pub(crate) fn stop_forking(&mut self) -> bool {
        if self.forks {
            (self.emit)(SearchEvent::CopiesDiffer);
        }
        std::mem::take(&mut self.forks)
    }

    /// Runs a search among variants of `base`, which all have its settings. Ctrl-C only ends it early.
    pub(crate) fn search<R>(
        &self,
        base: &Replay,
        strategy: impl FnOnce(&mut Search<'_>) -> Result<R, LaunchError>,
    ) -> Result<(R, Effort), LaunchError> {
        let frames = Layout::of(base).length(StripId::ROOT).max(base.settings.frames);
        let forks = self.forks && !(self.launch)(base).must_run_alone();
        let checkpoint_every = forks.then_some((frames / MOST_CHECKPOINTS).max(LEAST_CHECKPOINT_DISTANCE));
        let searching = if base.restarts() || base.has_peers() {
            Searching::AtOnce
        } else {
            Searching::WhenAsked { checkpoint_every }
        };
        let ((tasks, inbox), (outbox, results)) = (mpsc::channel(), mpsc::channel());
        let (inbox, cancel, workers) = (Mutex::new(inbox), AtomicBool::new(false), self.jobs(base));
        let on_obstacle =
            |obstacle| self.has_told_obstacle.call_once(|| (self.emit)(SearchEvent::Unforkable(obstacle)));
        let started = Instant::now();
        let result = thread::scope(|scope| {
            for results in std::iter::repeat_n(outbox, workers) {
                let worker = Worker {
                    launch: self.launch,
                    base,
                    searching,
                    seeks_hang: self.seeks_hang,
                    tasks: &inbox,
                    results,
                    cancel: &cancel,
                    on_obstacle: &on_obstacle,
                };
                scope.spawn(interrupt::inherited(move || worker.run()));
            }
            let mut search = Search {
                most_time: self.search_time(),
                overtime: self.overtime,
                most_tries: self.limits.tries,
                emit: self.emit,
                tasks,
                results,
                cancel: &cancel,
                idle: workers,
                next_id: 0,
                tried: HashSet::new(),
                started,
                shown: started,
                status: String::new(),
            };
            let found = strategy(&mut search)?;
            Ok((found, Effort { tries: search.tries(), time: started.elapsed(), stop: search.stop() }))
        });
        interrupt::forget();
        result
    }
}

/// What a search has taken.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    tries: u64,
    time: Duration,
    /// Why it has ended before it had tried everything.
    pub(crate) stop: Option<Stop>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Limit,
    Interrupted,
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} in {:.1} s", count(self.tries, "variant"), self.time.as_secs_f64())
    }
}

/// A search that is under way.
pub(crate) struct Search<'a> {
    most_time: Option<Duration>,
    overtime: Duration,
    most_tries: Option<u64>,
    emit: Emit<'a, SearchEvent>,
    tasks: Sender<Task>,
    results: Receiver<(u64, Result<Attempt, LaunchError>)>,
    cancel: &'a AtomicBool,
    /// The workers that have no task.
    idle: usize,
    next_id: u64,
    /// The fingerprints of the candidates that have been judged.
    tried: HashSet<u64>,
    started: Instant,
    shown: Instant,
    /// How far it has come, for the progress line.
    pub(crate) status: String,
}

impl Search<'_> {
    pub(crate) fn tries(&self) -> u64 {
        self.tried.len() as u64
    }

    pub(crate) fn stop(&self) -> Option<Stop> {
        let is_spent = self.most_tries.is_some_and(|most| self.tries() >= most)
            || self.most_time.is_some_and(|time| self.started.elapsed() >= time);
        if interrupt::requested() { Some(Stop::Interrupted) } else { is_spent.then_some(Stop::Limit) }
    }

    /// Adds the overtime to its limit.
    pub(crate) fn begin_overtime(&mut self) {
        let overtime = std::mem::take(&mut self.overtime);
        self.most_time = self.most_time.map(|time| time.saturating_add(overtime));
    }

    /// How much of its time or its tries is gone, from 0 to 1.
    pub(crate) fn share_spent(&self) -> f64 {
        let of_tries = self.most_tries.map_or(0.0, |most| self.tries() as f64 / most as f64);
        of_tries.max(self.most_time.map_or(0.0, |time| self.started.elapsed().div_duration_f64(time)))
    }

    /// Plays candidates until `judge` takes one. It passes over those that it has judged before, and gives `None` when
    /// there are no more or the search must stop.
    pub(crate) fn first<T, R>(
        &mut self,
        candidates: impl Iterator<Item = (T, Candidate)>,
        mut judge: impl FnMut(T, Attempt) -> Option<R>,
    ) -> Result<Option<R>, LaunchError> {
        let mut candidates = candidates.fuse();
        let (mut waiting, mut played) = (VecDeque::<(u64, u64, T)>::new(), HashMap::new());
        while self.stop().is_none() {
            if let Some(attempt) = waiting.front().and_then(|(id, ..)| played.remove(id)) {
                let Some((_, fingerprint, label)) = waiting.pop_front() else { continue };
                self.tried.insert(fingerprint);
                if let Some(found) = judge(label, attempt) {
                    return Ok(Some(found));
                }
            } else if let Some((label, candidate)) = (self.idle > 0).then(|| candidates.next()).flatten() {
                let fingerprint = candidate.fingerprint();
                if !self.tried.contains(&fingerprint) && waiting.iter().all(|other| other.1 != fingerprint) {
                    waiting.push_back((self.dispatch(candidate), fingerprint, label));
                }
            } else if waiting.is_empty() && self.idle > 0 {
                break;
            } else if let Ok((id, attempt)) = self.results.recv_timeout(TICK) {
                self.idle += 1;
                played.insert(id, attempt?);
            }
            self.show_progress();
        }
        Ok(None)
    }

    /// `None` if it has been judged before, or the search must stop.
    pub(crate) fn play(&mut self, candidate: impl Into<Candidate>) -> Result<Option<Attempt>, LaunchError> {
        self.first([((), candidate.into())].into_iter(), |(), attempt| Some(attempt))
    }

    fn dispatch(&mut self, candidate: Candidate) -> u64 {
        (self.idle, self.next_id) = (self.idle - 1, self.next_id + 1);
        let _ = self.tasks.send(Task { id: self.next_id, candidate });
        self.next_id
    }

    fn show_progress(&mut self) {
        if self.shown.elapsed() >= PROGRESS_EVERY && !self.status.is_empty() {
            self.shown = Instant::now();
            (self.emit)(SearchEvent::Progress {
                time: self.started.elapsed(),
                tries: self.tries(),
                status: self.status.clone(),
            });
        }
    }
}

impl Drop for Search<'_> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// Gives the events of a packed file places of their own, by which a search can know them again.
pub(crate) fn number_events(replay: &mut Replay) {
    for (column, event) in (1..).zip(replay.strips.iter_mut().flatten()) {
        if event.place.line == 0 {
            event.place.column = column;
        }
    }
}
