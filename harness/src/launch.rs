//! Playing one request in one game process, and leaving nothing behind.

mod browser;
mod dependencies;
mod display;
mod error;
mod game;
mod in_page;
mod ipc;
mod link;
#[cfg(test)]
mod memory;
mod playback;
mod sandbox;
mod scratch;
mod serial;
mod supervisor;
mod transport;
mod watchdog;

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fmt, io};

use retake_format::lean::EncodedReplay;
use retake_format::model::Replay;
use retake_format::protocol::{ENTROPY_VARIABLE, Mode, Request};
use retake_format::suite::Suite;

pub(crate) use self::browser::{Browser, BrowserChoice, BrowserError};
pub(crate) use self::error::LaunchError;
pub(crate) use self::game::{CargoStart, Game};
use self::ipc::IpcTransport;
pub(crate) use self::playback::{Ending, Playback};
use self::sandbox::Sandbox;
use self::scratch::Scratch;
pub(crate) use self::serial::lock_if_serial;
pub(crate) use self::supervisor::Listener;
use self::supervisor::{Process, Supervisor};
use self::transport::Transport;
use self::watchdog::Watchdog;
use crate::action::{self, Golden};
use crate::interrupt;
use crate::platform::ProcessTree;

/// How long a game has to connect, unless the user says otherwise. A busy machine may need long.
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(60);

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

/// The request to play `replay` with the settings of `suite`.
pub(crate) fn request(replay: &Replay, suite: &Suite, mode: Mode) -> Request {
    Request {
        mode,
        renderer: suite.gpu
            || replay.events().any(|event| matches!(action::golden(&event.action), Some(Golden::Picture(_)))),
        renders_every_frame: suite.gpu,
        display: suite.display,
        render_world: suite.render_world,
        threads: suite.threads,
        real_pace: suite.real_pace,
        fail_on_log: suite.fail_on_log,
        screen: suite.screen,
        ..Request::test(replay.clone())
    }
}

/// One start of a game.
pub(crate) struct Launch<'a> {
    game: &'a Game,
    suite: &'a Suite,
    request: Request,
    /// Is sent in place of the request's replay, which is then only an outline.
    pub(crate) encoded: Option<Arc<EncodedReplay>>,
    /// The wall-clock limit, of all its starts together.
    pub(crate) timeout: Option<Duration>,
    pub(crate) connect_timeout: Duration,
    pub(crate) entropy: Entropy,
    /// Whether the game's output is shown as it comes, as well as kept.
    pub(crate) echo: bool,
    /// Is told the game's frame now and then.
    pub(crate) on_frame: Option<&'a (dyn Fn(u64) + Sync)>,
    /// Once it is set, the game is stopped as by Ctrl-C.
    pub(crate) cancel: Option<&'a AtomicBool>,
    /// A game that finishes no frame for this long has hung.
    pub(crate) stall: Duration,
    /// Whether a panic may print one. That takes seconds in a large game.
    pub(crate) backtraces: bool,
    /// The browser that has played its earlier starts.
    lease: Option<browser::Lease>,
    /// The copy of the game's files, as its earlier starts have left it.
    sandbox: Option<Sandbox>,
}

/// A game that runs, and the way to it.
type Started = (Arc<dyn Transport>, Process);

impl<'a> Launch<'a> {
    /// A launch with the settings of the request's replay and of `suite`.
    pub(crate) fn new(game: &'a Game, suite: &'a Suite, mut request: Request) -> Self {
        let has_baseline = || {
            request.replay.events().any(|it| matches!(action::golden(&it.action), Some(Golden::History(_))))
        };
        if request.mode == Mode::Record || has_baseline() {
            request.dependencies = dependencies::around(&game.folder);
        }
        let settings = &request.replay.settings;
        let attended = is_attended(request.mode);
        Self {
            game,
            suite,
            timeout: settings.timeout.or(suite.timeout).filter(|_| !attended),
            connect_timeout: CONNECT_TIMEOUT,
            entropy: Entropy { seed: settings.seed, hash_seed: None },
            echo: attended,
            on_frame: None,
            cancel: None,
            stall: watchdog::STALL,
            backtraces: true,
            request,
            encoded: None,
            lease: None,
            sandbox: None,
        }
    }

    /// Starts the game once, in the folders of the `earlier` start if there was one, and shows each report to
    /// `on_report` as it comes. That may answer a pause. What the game does wrong is in the result; an error is the
    /// machine's fault.
    pub(crate) fn start(
        &mut self,
        earlier: Option<Playback>,
        on_report: Listener<'_>,
    ) -> Result<Playback, LaunchError> {
        interrupt::listen();
        self.follow(earlier, on_report).map_err(LaunchError::Prepare)
    }

    /// Tells the game's own crates from other people's, as the hooks need to when they read all its state.
    pub(crate) fn dependencies(&self) -> Vec<String> {
        dependencies::around(&self.game.folder)
    }

    pub(crate) fn request_mut(&mut self) -> &mut Request {
        &mut self.request
    }

    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    /// Shortens its time limit so that it ends by then.
    pub(crate) fn end_by(&mut self, deadline: Option<Instant>) {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        self.timeout = self.timeout.into_iter().chain(left).min();
    }

    /// Whether the game talks to the world, so that two of it at once could disturb each other.
    pub(crate) fn must_run_alone(&self) -> bool {
        self.suite.serial || self.suite.real_pace
    }

    fn follow(&mut self, earlier: Option<Playback>, on_report: Listener<'_>) -> io::Result<Playback> {
        let mut playback = match earlier {
            Some(earlier) => earlier.for_next_start(),
            None => Playback::new(self.game.exe.clone(), Scratch::new()?),
        };
        let mut visit = None;
        let start = match &self.game.browser {
            Some(browser) => self.start_in_page(browser, playback.scratch.open_output()?).map(|started| {
                let started = visit.insert(started);
                (started.clone() as Arc<dyn Transport>, started.process())
            }),
            None => self.start_process(&playback.scratch)?,
        };
        let (transport, process) = match start {
            Ok(started) => started,
            Err(ending) => return Ok(Playback { ending, ..playback }),
        };
        let started = Instant::now();
        let mut on_tick = |playback: &mut Playback| {
            playback.scratch.poll_output(self.echo);
            if let Some((on_frame, frame)) = self.on_frame.zip(playback.frame) {
                on_frame(frame);
            }
        };
        let mut watchdog =
            Watchdog::new(started, self.timeout, self.connect_timeout, is_attended(self.request.mode));
        (watchdog.stall, watchdog.spent) = (self.stall, playback.time);
        let supervisor = Supervisor {
            transport,
            watchdog,
            cancel: self.cancel,
            on_report: &mut *on_report,
            on_tick: &mut on_tick,
        };
        supervisor.supervise(process, &self.request, self.encoded.clone(), &mut playback)?;
        playback.time += started.elapsed();
        playback.crash_in_page = visit.and_then(|visit| visit.crash());
        playback.scratch.finish_output(self.echo);
        playback.look_for_printed_error();
        for report in playback.take_epilogue() {
            on_report(&report);
            playback.take(report, self.request.fail_on_log);
        }
        playback.sandbox = self.sandbox.as_ref().map(|sandbox| sandbox.root().to_owned());
        if let Some(hint) = self.sandbox.as_ref().and_then(Sandbox::hint) {
            playback.take_hint(hint);
        }
        Ok(playback)
    }

    fn start_process(&mut self, scratch: &Scratch) -> io::Result<Result<Started, Ending>> {
        let sandbox = match self.sandbox.take().map_or_else(|| self.game.sandbox(), Ok) {
            Ok(sandbox) => self.sandbox.insert(sandbox),
            Err(error) => return Ok(Err(Ending::CannotStart(error.to_string()))),
        };
        let transport = IpcTransport::open(&scratch.folder())?;
        let mut command = self.game.command(sandbox);
        scratch.isolate(&mut command, self.suite)?;
        command.args(&self.suite.args).envs(self.suite.env.iter().cloned()).stdin(Stdio::null());
        command.envs((!self.backtraces).then_some(("RUST_BACKTRACE", "0")));
        command.env(ENTROPY_VARIABLE, self.entropy.to_string());
        transport.announce(&mut command, &mut self.request);

        let leftovers = Vec::from_iter(
            transport.folder().into_iter().chain(sandbox.leftover()).chain([scratch.folder()]),
        );
        Ok(self
            .spawn(command, &leftovers)
            .map(|process| (Arc::new(transport) as Arc<dyn Transport>, process)))
    }

    fn spawn(&self, mut command: Command, leftovers: &[PathBuf]) -> Result<Process, Ending> {
        // A virtual display would be of no use to a person.
        if self.request.display && !self.request.mode.is_watched() {
            self.game.display.provide(&mut command).map_err(Ending::NoDisplay)?;
        }
        let mut spawned = ProcessTree::spawn(&mut command, leftovers);
        // An executable that has just been copied is open in any process that another thread was starting meanwhile.
        for _ in 0..100 {
            if !spawned.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ExecutableFileBusy) {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
            spawned = ProcessTree::spawn(&mut command, leftovers);
        }
        let (processes, mut game) = spawned.map_err(|error| {
            Ending::CannotStart(match self.game.cargo.runner.first() {
                Some(runner) => format!("Cargo's runner {}: {error}", runner.display()),
                None => error.to_string(),
            })
        })?;
        Ok(Process { wait: Box::new(move || game.wait()), kill: Box::new(move || processes.kill()) })
    }
}

/// Whether a person sits at the game's window, and may take as long as they like.
fn is_attended(mode: Mode) -> bool {
    matches!(mode, Mode::Play { .. } | Mode::Record)
}
