//! Games that [stand by](retake_protocol::Opening), so that the tests of a run do not each build the plugins again.

mod home;
mod line;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use retake_format::suite::Surroundings;
use retake_protocol::{Opening, Report};

use self::home::Home;
pub(super) use self::line::Line;
use super::host::Refusal;
use super::launch::Launch;
use super::sandbox::Sandbox;
use super::scratch::Scratch;
use crate::base::parallel::lock;
use crate::base::paths;

/// Each takes the memory of a game that has just started. The one that has been idle for longest makes way.
const MOST_IDLE: usize = 16;
/// A game that never stands by would else have all its reports kept.
const MOST_REPORTS: usize = 500;

/// Those of one run. They end with the last clone.
#[derive(Clone, Default)]
pub(crate) struct Standbys(Arc<Mutex<Pool>>);

#[derive(Default)]
struct Pool {
    idle: VecDeque<Standby>,
    /// Starts after which a game has not stood by.
    unfit: Vec<Start>,
}

/// All that a game can have gone by when it has built its plugins.
#[derive(Clone, PartialEq)]
struct Start {
    exe: PathBuf,
    folder: PathBuf,
    runner: Vec<OsString>,
    args: Vec<String>,
    env: Vec<(String, String)>,
    user_data: Vec<PathBuf>,
    surroundings: Surroundings,
    /// As the game's variables have them.
    entropy: String,
    seal: String,
    backtraces: bool,
    opening: Opening,
}

/// A game that stands by, or that is being started and may come to.
pub(super) struct Standby {
    start: Start,
    // Before `scratch`, so that the game is gone before its folders are.
    pub(super) line: Option<Line>,
    /// The game has these two paths in its memory. Each test finds them as a new game would have left them.
    sandbox: PathBuf,
    pub(super) scratch: Scratch,
    pub(super) refused: Option<Receiver<Refusal>>,
    /// What it has reported and printed before it stood by, which belongs to each of its tests.
    pub(super) reports: Vec<Report>,
    output: Vec<u8>,
    /// `None` until it stands by.
    home: Option<Home>,
}

impl Standbys {
    /// One that stands by for this launch, or else one to start. `None` for a game that must start afresh.
    pub(super) fn take(&self, launch: &Launch, sandbox: &Sandbox) -> io::Result<Option<Standby>> {
        let (seal, request) = (launch.seal(), &launch.request);
        // A start that reaches beyond the test's own folders could not be shared.
        let is_sealed = seal.holds_threads && seal.is_offline && !launch.must_run_alone();
        if !cfg!(target_os = "linux") || !is_sealed || request.renderer || request.display || request.is_peer
        {
            return Ok(None);
        }
        let (start, mut pool) = (Start::of(launch), lock(&self.0));
        if pool.unfit.contains(&start) {
            return Ok(None);
        }
        let fitting = pool.idle.iter().position(|idle| idle.start == start && idle.sandbox == sandbox.root());
        let idle = fitting.and_then(|at| pool.idle.remove(at));
        drop(pool);
        // The system may have ended it meanwhile, or the last test have left files that cannot be removed.
        if let Some(idle) = idle.filter(|idle| idle.is_ready() && idle.restore_home().is_ok()) {
            return Ok(Some(idle));
        }
        let (line, refused, reports, output, home) = Default::default();
        let (sandbox, scratch) = (sandbox.root().to_owned(), Scratch::new()?);
        Ok(Some(Standby { start, sandbox, scratch, line, refused, reports, output, home }))
    }

    /// Call it when its test is over.
    pub(super) fn give_back(&self, standby: Standby) {
        let mut pool = lock(&self.0);
        if !standby.stands_by() {
            pool.unfit.push(standby.start.clone());
        } else if standby.is_ready() {
            pool.idle.push_back(standby);
        }
        let surplus = (pool.idle.len() > MOST_IDLE).then(|| pool.idle.pop_front());
        // Ending it takes a while.
        drop(pool);
        drop(surplus);
    }
}

impl Start {
    fn of(launch: &Launch) -> Self {
        let Launch { game, suite, request, entropy, backtraces, .. } = launch;
        Self {
            exe: game.exe.clone(),
            folder: game.folder.clone(),
            runner: game.cargo.runner.clone(),
            args: suite.args.clone(),
            env: suite.env.clone(),
            user_data: suite.user_data.iter().map(|(path, _)| paths::real(path)).collect(),
            surroundings: suite.surroundings.clone(),
            entropy: entropy.to_string(),
            seal: launch.seal().to_string(),
            backtraces: *backtraces,
            opening: request.opening(),
        }
    }
}

impl Standby {
    pub(super) fn stands_by(&self) -> bool {
        self.home.is_some()
    }

    fn is_ready(&self) -> bool {
        self.line.as_ref().is_some_and(Line::is_ready)
    }

    pub(super) fn note(&mut self, report: &Report) {
        // Until its plugins are built, a game sends no others. One beyond the limit shows that there were too many.
        if matches!(report, Report::Log(_) | Report::Panic { .. })
            && !self.stands_by()
            && self.reports.len() <= MOST_REPORTS
        {
            self.reports.push(report.clone());
        }
    }

    /// Answers the game's offer. `output` holds what it has printed.
    pub(super) fn accept(&mut self, sandbox: &Sandbox, output: &Path) -> bool {
        // The next test's sandbox would lack what the start has written there.
        if let (true, Ok(output)) =
            (self.reports.len() <= MOST_REPORTS && sandbox.is_untouched(), fs::read(output))
        {
            (self.output, self.home) = (output, Home::keep(&self.scratch).ok());
        }
        self.stands_by()
    }

    fn restore_home(&self) -> io::Result<()> {
        self.home.iter().try_for_each(|home| home.restore(&self.scratch))
    }

    pub(super) fn output(&self) -> &[u8] {
        &self.output
    }
}
