//! What to start, and within which limits.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use retake_format::lean::EncodedReplay;
use retake_format::model::{Action, Date, Replay};
use retake_format::suite::Suite;
use retake_protocol::{Job, Order, Request, Seal};

use super::executable::Game;
use super::standby::Standbys;
use super::{dependencies, dropped, watchdog};

/// How long a game has to connect, unless the user says otherwise. A busy machine may need long.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(60);

/// The seeds that `pin-entropy` follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entropy {
    /// Of the system's random numbers.
    pub(crate) seed: u64,
    /// Of hash maps, where it is to be another.
    pub(crate) hash_seed: Option<u64>,
}

impl fmt::Display for Entropy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.seed.fmt(f)?;
        self.hash_seed.iter().try_for_each(|hash_seed| write!(f, ",{hash_seed}"))
    }
}

/// A game, and what it is to play.
#[derive(Clone)]
pub(crate) struct Launch {
    pub(super) game: Game,
    pub(super) suite: Suite,
    pub(crate) request: Request,
    /// Is sent in place of the request's replay, which is then only an outline.
    pub(crate) encoded: Option<Arc<EncodedReplay>>,
    /// The wall-clock limit, of all its starts together.
    pub(crate) timeout: Option<Duration>,
    pub(crate) connect_timeout: Duration,
    /// A game that finishes no frame for this long has hung.
    pub(crate) stall: Duration,
    pub(crate) entropy: Entropy,
    /// Whether the game's output is passed on as it comes, as well as kept.
    pub(crate) streams_output: bool,
    /// Whether a panic may print one. That takes seconds in a large game.
    pub(crate) backtraces: bool,
    /// The peer that a person plays, under [`Job::Record`].
    pub(crate) recorded_peer: Option<String>,
    /// With these, its first start may be a copy of an earlier test's.
    pub(crate) standbys: Option<Standbys>,
    /// Why its peers cannot have the virtual network, once a play has shown that. Its clones learn it too.
    pub(super) real_network: Arc<OnceLock<String>>,
}

impl Launch {
    /// With the settings of the replay and of `suite`.
    pub(crate) fn new(game: Game, suite: &Suite, replay: &Replay, job: Job) -> Self {
        let has = |is_wanted: fn(&Action) -> bool| replay.events().any(|event| is_wanted(&event.action));
        let reads_state =
            matches!(job, Job::Record | Job::Shell { .. } | Job::Inspect { gameplay_only: false, .. })
                || has(|action| {
                    matches!(action, Action::Baseline(_) | Action::Snapshot { .. } | Action::CheckSame(_))
                });
        let is_attended = is_attended(&job);
        let request = Request {
            job,
            dependencies: if reads_state { dependencies::around(&game.folder) } else { Vec::new() },
            renderer: suite.gpu || has(|action| matches!(action, Action::Screenshot(_))),
            renders_every_frame: suite.gpu,
            display: suite.display,
            render_world: suite.render_world,
            threads: suite.threads,
            real_pace: suite.real_pace,
            fail_on_log: suite.fail_on_log,
            allowed_logs: suite.allowed_logs.clone(),
            order: if suite.engine_order { Order::Engine } else { Order::Added },
            screen: suite.screen,
            project: Some(dropped::project_with(&game.folder)),
            ..Request::test(replay.clone())
        };
        let mut own_suite = suite.clone();
        if let Some(locale) = &replay.settings.locale {
            own_suite.surroundings.locale.clone_from(locale);
        }
        Self {
            game,
            suite: own_suite,
            request,
            encoded: None,
            timeout: replay.settings.timeout.or(suite.timeout).filter(|_| !is_attended),
            connect_timeout: CONNECT_TIMEOUT,
            stall: watchdog::STALL,
            entropy: Entropy { seed: replay.settings.seed, hash_seed: None },
            streams_output: is_attended,
            backtraces: true,
            recorded_peer: None,
            standbys: None,
            real_network: Arc::default(),
        }
    }

    /// Tells the game's own crates from other people's, as the hooks need to when they read all its state.
    pub(crate) fn dependencies(&self) -> Vec<String> {
        dependencies::around(&self.game.folder)
    }

    /// Has the game send a hash of each frame.
    pub(crate) fn hash_frames(&mut self) {
        (self.request.probe.frame_checksums, self.request.dependencies) = (true, self.dependencies());
    }

    /// Has the game give all that blessing would write.
    pub(crate) fn bless(&mut self) {
        (self.request.bless, self.request.takes_baselines) = (true, true);
    }

    /// Shortens its time limit so that it ends by then.
    pub(crate) fn end_by(&mut self, deadline: Option<Instant>) {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        self.timeout = self.timeout.into_iter().chain(left).min();
    }

    /// What its next start is kept from.
    pub(super) fn seal(&self) -> Seal {
        let Request { replay, real_pace, threads, display, job, is_peer, .. } = &self.request;
        let date = (!real_pace).then_some(replay.settings.date.unwrap_or(Date::DEFAULT).0);
        Seal {
            date,
            holds_threads: date.is_some() && !threads,
            is_offline: self.suite.is_offline(),
            has_window: *display || job.is_watched(),
            has_virtual_network: *is_peer && self.obstacle_to_virtual_network().is_none(),
        }
    }

    /// In words that follow "since".
    pub(crate) fn obstacle_to_virtual_network(&self) -> Option<&str> {
        let obstacles = [
            (!cfg!(target_os = "linux"), "the virtual network needs Linux"),
            (self.suite.real_pace, r#"the suite has pace="real""#),
            (self.suite.real_network, r#"the suite has network="real""#),
            (self.request.threads, r#"the suite has tasks="threads""#),
        ];
        let known = obstacles.into_iter().find_map(|(is_so, obstacle)| is_so.then_some(obstacle));
        known.or(self.real_network.get().map(String::as_str))
    }

    /// Whether the game talks to the world, so that two of it at once could disturb each other.
    pub(crate) fn must_run_alone(&self) -> bool {
        self.suite.serial || self.suite.real_pace
    }
}

/// Whether a person sits at the game's window, and may take as long as they like.
pub(super) fn is_attended(job: &Job) -> bool {
    matches!(job, Job::Play { .. } | Job::Record)
}
