//! Exploring a game: returning to situations that are new, and going on from there.
//!
//! Each core runs one *expedition* after another. That starts the game, plays the route to a situation from the
//! [`Archive`], and then makes *outings* of random moves from there, each in a copy of the paused game.

mod archive;
mod clip;
mod controls;
mod coverage;
mod expedition;
mod findings;
mod habits;
mod log;
mod route;
mod rover;
mod senses;
mod symptom;
mod view;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use retake_format::model::Replay;
use retake_format::protocol::{Brief, Failure};

pub(crate) use self::archive::{Archive, FILE_NAME as ARCHIVE_FILE, Map};
pub(crate) use self::clip::event_at;
use self::controls::Controls;
pub(crate) use self::coverage::Standing;
pub(crate) use self::findings::{Finding, Witness};
pub(crate) use self::log::Log;
pub(crate) use self::route::Start;
pub(crate) use self::symptom::{Symptom, as_xml};
use crate::interrupt;
use crate::launch::{Launch, LaunchError, Playback};

const TICK: Duration = Duration::from_millis(50);

/// Gives the launch that a test of a replay would have in the game with this index.
pub(crate) type Games<'a> = &'a (dyn Fn(usize, &Replay) -> Launch<'a> + Sync);

/// What to explore, and for how long.
pub(crate) struct Plan<'a> {
    pub(crate) games: Games<'a>,
    pub(crate) brief: Brief,
    pub(crate) time: Option<Duration>,
    pub(crate) frames: Option<u64>,
    pub(crate) seed: u64,
    pub(crate) jobs: usize,
    pub(crate) forks: bool,
    /// It never returns to a situation.
    pub(crate) is_random: bool,
    /// The time that a frame may take.
    pub(crate) hang_after: Duration,
}

/// How much has been explored.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub(crate) time: Duration,
    /// Those on the way to a situation too.
    pub(crate) frames: u64,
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

/// What the expeditions share.
struct Camp<'a> {
    plan: &'a Plan<'a>,
    controls: Controls,
    /// For each game, the crates that are not its own.
    dependencies: Vec<Vec<String>>,
    log: Mutex<Log>,
    is_over: AtomicBool,
}

impl Camp<'_> {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Relaxed)
    }

    fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    /// One core's share.
    fn work(&self, mut random: Rng) -> Result<(), Breakdown> {
        let _ends_all = Ending(self);
        while !self.is_over() {
            let Some(errand) = self.log().next_errand(self.plan, &mut random) else { break };
            expedition::run(self, errand, &mut random)?;
        }
        Ok(())
    }
}

/// Ends the exploration when one core's share ends, even by a panic.
struct Ending<'c, 'a>(&'c Camp<'a>);

impl Drop for Ending<'_, '_> {
    fn drop(&mut self) {
        self.0.end();
    }
}

/// Ctrl-C only ends it early. The log is worth keeping even after a breakdown.
pub(crate) fn explore<'a>(
    plan: &'a Plan<'a>,
    archive: Archive,
    new_starts: &[std::sync::Arc<Start>],
) -> (Log, Option<Breakdown>) {
    let mut random = Rng::with_seed(plan.seed);
    let playable = Vec::from_iter(archive.starts.iter().filter(|start| start.game.is_some()).cloned());
    let games = playable.iter().filter_map(|start| start.game).max().map_or(0, |last| last + 1);
    let blank = Replay::new(Default::default());
    let controls = Controls::learn(&playable);
    let camp = Camp {
        plan,
        dependencies: (0..games).map(|game| (plan.games)(game, &blank).dependencies()).collect(),
        log: Mutex::new(Log::new(
            plan,
            archive,
            new_starts,
            controls.names().map(str::to_owned).collect(),
            &mut random,
        )),
        controls,
        is_over: AtomicBool::new(false),
    };
    let (camp_ref, began) = (&camp, Instant::now());
    let breakdown = thread::scope(|scope| {
        let workers = Vec::from_iter(
            (0..plan.jobs).map(|_| random.fork()).map(|it| scope.spawn(move || camp_ref.work(it))),
        );
        while !camp.is_over() {
            thread::sleep(TICK);
            camp.log().tick(false);
            if interrupt::requested() || plan.time.is_some_and(|time| began.elapsed() >= time) {
                camp.end();
            }
        }
        let results =
            workers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        results.fold(Ok(()), Result::and).err()
    });
    interrupt::forget();
    let mut log = camp.log.into_inner().unwrap_or_else(PoisonError::into_inner);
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
