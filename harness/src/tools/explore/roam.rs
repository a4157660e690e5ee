//! Exploring a game: returning to situations that are new, and going on from there.
//!
//! Each core runs one *episode* after another. That starts the game, plays the route to a situation from the
//! [`Archive`], and then makes a *sweep* or *rollouts* of random moves from there, in copies of the paused game.

mod archive;
mod atlas;
mod clip;
mod controls;
mod coverage;
mod episode;
mod exits;
mod facts;
mod findings;
mod gaits;
mod game;
mod log;
mod lore;
mod policy;
mod route;
mod scheduler;
mod standing;
mod steering;
mod symptom;
mod thrift;
mod view;
mod visits;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use fastrand::Rng;
use retake_format::model::{Replay, Settings};
use retake_protocol::{Brief, Failure};

pub(crate) use self::archive::{Archive, FILE_NAME as ARCHIVE_FILE, Map};
pub(crate) use self::clip::event_at;
use self::controls::Controls;
pub(crate) use self::coverage::ButtonStatus;
pub(crate) use self::findings::{DEFAULT_SHRINK_TIME, Finding, Witness};
pub(crate) use self::log::Log;
use self::policy::Policy;
pub(crate) use self::route::Start;
use self::scheduler::{Purpose, Scheduler, Task};
pub(crate) use self::symptom::{Symptom, as_xml};
use crate::base::files::Autosave;
use crate::base::text::count;
use crate::base::{interrupt, parallel};
use crate::game::{Launch, LaunchError, Playback};
use crate::tools::Emit;

const TICK: Duration = Duration::from_millis(50);
/// For each fault, after the exploring.
const LAST_SHORTCUTS: usize = 12;

/// Gives the launch that a test of a replay would have in the game with this index.
pub(crate) type Games<'a> = &'a (dyn Fn(usize, &Replay) -> Launch + Sync);

/// What to explore, and for how long.
pub(crate) struct Plan<'a> {
    pub(crate) games: Games<'a>,
    pub(crate) emit: Emit<'a, RoamEvent>,
    pub(crate) brief: Brief,
    /// Where the archive is saved as it grows.
    pub(crate) archive_file: &'a Path,
    pub(crate) time: Option<Duration>,
    /// For each fault, if the user has said.
    pub(crate) shrink_for: Option<Duration>,
    pub(crate) frames: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
    pub(crate) forks: bool,
    /// It never returns to a situation.
    pub(crate) is_random: bool,
    /// The time that a frame may take.
    pub(crate) hang_after: Duration,
}

pub(crate) enum RoamEvent {
    /// Every few seconds, with what has been reached.
    Progress(Effort, String),
    /// A fault has shown for the first time.
    Met(Effort, String),
    /// The game cannot be copied while this holds, so exploring is slower.
    Unforkable(String),
}

/// How much has been explored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub(crate) time: Duration,
    /// Those on the way to a situation too.
    pub(crate) frames: u64,
}

impl std::fmt::Display for Effort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} in {:.1} s", count(self.frames, "frame"), self.time.as_secs_f64())
    }
}

/// Why an exploration could not go on.
pub(crate) enum Breakdown {
    Launch(LaunchError),
    /// The game with this index could not be started or talked to.
    Unplayable(usize, Box<Playback>),
    /// One of the user's checks makes no sense in this game.
    Misfit(Box<Failure>),
}

impl From<LaunchError> for Breakdown {
    fn from(error: LaunchError) -> Self {
        Self::Launch(error)
    }
}

/// What the episodes share.
struct Shared<'a> {
    plan: &'a Plan<'a>,
    controls: Controls,
    /// For each game, the crates that are not its own.
    dependencies: BTreeMap<usize, Vec<String>>,
    log: Mutex<Log>,
    is_over: AtomicBool,
}

impl Shared<'_> {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    /// Plays the routes to the faults of earlier runs, however little time there is. A fault that is still there is
    /// so never passed over.
    fn revisit(&self) -> Result<(), Breakdown> {
        let suspects = self.log().archive.suspects.clone();
        let playable = suspects.into_iter().filter(|route| route.start().game.is_some()).collect();
        let revisit = |route| episode::run(self, Task(route, Purpose::Revisit), &mut Rng::with_seed(0));
        parallel::map(playable, self.plan.jobs, revisit)?;
        self.log().archive.suspects.retain(|route| route.start().game.is_none() || interrupt::requested());
        Ok(())
    }

    /// Tries the way to each fault without its detours. One such try may save the shrinking hundreds of its own.
    fn cut_detours(&self, random: &mut Rng) -> Result<(), Breakdown> {
        let (effort, faults) = {
            let log = self.log();
            (log.effort, log.findings.all.len())
        };
        // Most of the time that is left is for the shrinking.
        let (began, limit) =
            (Instant::now(), self.plan.time.map(|time| time.saturating_sub(effort.time) / 3));
        let has_time =
            |_: &usize| !interrupt::requested() && limit.is_none_or(|limit| began.elapsed() < limit);
        self.is_over.store(false, Ordering::Relaxed);
        for fault in (0..LAST_SHORTCUTS).flat_map(|_| 0..faults).take_while(has_time) {
            let shortcut = self.log().findings.all[fault].shortcut(random);
            if let Some(route) = shortcut {
                episode::run(self, Task(route, Purpose::Revisit), random)?;
            }
        }
        self.log().effort = effort;
        Ok(())
    }

    /// Sends episodes out on each core until the time is up.
    fn roam(&self, random: &mut Rng) -> Result<(), Breakdown> {
        self.log().begin();
        let work = |mut random: Rng| {
            while !self.is_over() {
                let Some(task) = self.log().next_task(self.plan, &mut random) else { break };
                episode::run(self, task, &mut random)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            let generators = (0..self.plan.jobs).map(|_| random.fork());
            let workers = Vec::from_iter(generators.map(|random| scope.spawn(move || work(random))));
            let mut autosave = Autosave::new();
            while !workers.iter().all(ScopedJoinHandle::is_finished) {
                thread::sleep(TICK);
                let mut log = self.log();
                if log.tick(false) {
                    (self.plan.emit)(RoamEvent::Progress(log.effort, log.summary()));
                }
                // The last save reports an error.
                autosave.if_due(|| _ = log.save(self.plan.archive_file));
                let for_faults: Duration = (log.findings.all.iter())
                    .map(|finding| self.plan.shrink_for.unwrap_or_else(|| finding.shrink_time(log.effort)))
                    .sum();
                let is_late =
                    self.plan.time.is_some_and(|time| log.effort.time + for_faults.min(time / 4) >= time);
                if is_late || interrupt::requested() || workers.iter().any(ScopedJoinHandle::is_finished) {
                    self.end();
                }
            }
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }
}

/// Ctrl-C only ends it early. The log is worth keeping even after a breakdown.
pub(crate) fn explore<'a>(
    plan: &'a Plan<'a>,
    archive: Archive,
    given: &[Arc<Start>],
) -> (Log, Option<Breakdown>) {
    let mut random = Rng::with_seed(plan.seed);
    let playable = Vec::from_iter(archive.playable_starts().cloned());
    let (controls, blank) = (Controls::learn(&playable), Replay::new(Settings::default()));
    let games = BTreeSet::from_iter(playable.iter().filter_map(|start| start.game));
    let (scheduler, names) =
        (Scheduler::new(given, plan.is_random, &mut random), controls.names().map(str::to_owned).collect());
    let shared = Shared {
        plan,
        dependencies: games
            .into_iter()
            .map(|game| (game, (plan.games)(game, &blank).dependencies()))
            .collect(),
        log: Mutex::new(Log::new(archive, scheduler, Policy::new(plan.is_random), names)),
        controls,
        is_over: AtomicBool::new(false),
    };
    let mut breakdown = shared.revisit().and_then(|()| shared.roam(&mut random)).err();
    interrupt::forget();
    shared.log().tick(true);
    if breakdown.is_none() && plan.brief.until.is_empty() {
        breakdown = shared.cut_detours(&mut random).err();
        interrupt::forget();
    }
    let mut log = shared.log.into_inner().unwrap_or_else(PoisonError::into_inner);
    log.close();
    (log, breakdown)
}

/// One of these, each as likely as its weight.
fn weighted<T>(random: &mut Rng, choices: Vec<(f64, T)>) -> Option<T> {
    let mut left = random.f64() * choices.iter().map(|(weight, _)| weight).sum::<f64>();
    let mut choices = choices.into_iter().peekable();
    loop {
        let (weight, choice) = choices.next()?;
        left -= weight;
        if left < 0.0 || choices.peek().is_none() {
            return Some(choice);
        }
    }
}
