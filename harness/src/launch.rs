//! Playing one request in one game process, and leaving nothing behind.

mod error;
mod game;
mod link;
mod playback;
mod scratch;
mod watchdog;

use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use retake_format::model::{Action, Replay};
use retake_format::protocol::{CONNECT_VARIABLE, ENTROPY_VARIABLE, Mode, Report, Request};
use retake_format::suite::Suite;

pub(crate) use self::error::LaunchError;
pub(crate) use self::game::Game;
use self::link::{Endpoint, Event};
pub(crate) use self::playback::{Ending, Playback};
use self::scratch::Scratch;
use self::watchdog::Watchdog;
use crate::interrupt;
use crate::platform::{self, ProcessTree};

/// How long a game has to connect, unless the user says otherwise.
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// How often the limits and Ctrl-C are looked at. Messages and the game's exit are seen at once.
const TICK: Duration = Duration::from_millis(50);

/// How long to listen on after the game has gone, where a stray process keeps its channel open.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Messages that may wait to be handled. Beyond them the game waits, so that memory stays bounded.
const BACKLOG: usize = 64;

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
        renderer: suite.gpu || replay.events().any(|event| matches!(event.action, Action::Screenshot(_))),
        renders_every_frame: suite.gpu,
        display: suite.display,
        render_world: suite.render_world,
        threads: suite.threads,
        real_pace: suite.real_pace,
        fail_on_log: suite.fail_on_log,
        ..Request::test(replay.clone())
    }
}

/// One start of a game.
pub(crate) struct Launch<'a> {
    game: &'a Game,
    suite: &'a Suite,
    request: Request,
    /// The wall-clock limit.
    pub(crate) timeout: Option<Duration>,
    pub(crate) connect_timeout: Duration,
    pub(crate) entropy: Entropy,
    /// Whether the game's output is shown as it comes, as well as kept.
    pub(crate) echo: bool,
    /// Is told the game's frame now and then.
    pub(crate) on_frame: Option<&'a dyn Fn(u64)>,
}

impl<'a> Launch<'a> {
    /// A launch with the settings of the request's replay and of `suite`.
    pub(crate) fn new(game: &'a Game, suite: &'a Suite, request: Request) -> Self {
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
            request,
        }
    }

    /// Plays the request. What the game does wrong is in the result; an error is the machine's fault.
    pub(crate) fn play(self) -> Result<Playback, LaunchError> {
        self.play_with(|_| {})
    }

    /// Like [`Self::play`], showing each report to `on_report` as it comes.
    pub(crate) fn play_with(mut self, mut on_report: impl FnMut(&Report)) -> Result<Playback, LaunchError> {
        interrupt::listen();
        self.start(&mut on_report).map_err(LaunchError::Prepare)
    }

    fn start(&mut self, on_report: &mut dyn FnMut(&Report)) -> io::Result<Playback> {
        let scratch = Scratch::new()?;
        self.request.progress_file = Some(scratch.progress_file());
        let endpoint = Endpoint::open()?;
        let name = endpoint.name().to_owned();
        let mut command = self.game.command();
        scratch.isolate(&mut command, self.suite)?;
        command.args(&self.suite.args).envs(self.suite.env.iter().cloned()).stdin(Stdio::null());
        command.env(CONNECT_VARIABLE, &name).env(ENTROPY_VARIABLE, self.entropy.to_string());

        let leftovers =
            Vec::from_iter(platform::endpoint_folder(&name).into_iter().chain([scratch.folder()]));
        let mut playback = Playback::new(self.game.exe.clone(), scratch);
        let started = Instant::now();
        let (processes, mut process) = match ProcessTree::spawn(&mut command, &leftovers) {
            Ok(spawned) => spawned,
            Err(error) => {
                playback.ending = Ending::CannotStart(error.to_string());
                return Ok(playback);
            }
        };
        let (sender, events) = mpsc::sync_channel(BACKLOG);
        let exit_sender = sender.clone();
        thread::Builder::new().spawn(move || exit_sender.send(Event::Exited(process.wait())).is_ok())?;
        endpoint.serve(&self.request, sender)?;

        let supervised = self.supervise(processes, &name, &events, &mut playback, on_report);
        playback.time = started.elapsed();
        playback.frame = playback.scratch.frame();
        playback.scratch.poll_output(self.echo);
        supervised.map(|()| playback)
    }

    /// Follows the game until its process is gone and all that it sent has been read.
    fn supervise(
        &self,
        processes: ProcessTree,
        endpoint: &str,
        events: &Receiver<Event>,
        playback: &mut Playback,
        on_report: &mut dyn FnMut(&Report),
    ) -> io::Result<()> {
        let mut watchdog =
            Watchdog::new(Instant::now(), self.timeout, self.connect_timeout, is_attended(self.request.mode));
        let mut processes = Some(processes);
        // The game ends itself when this closes.
        let mut _lifeline = None;
        let (mut stopped_for, mut exit, mut closed) = (None, None, false);
        let mut next_tick = Instant::now() + TICK;

        while exit.is_none() || !(closed || playback.finished) {
            let patience = if exit.is_some() {
                DRAIN_TIMEOUT
            } else {
                next_tick.saturating_duration_since(Instant::now())
            };
            let mut reason_to_stop = None;
            match events.recv_timeout(patience) {
                Ok(Event::Connected(requests)) => (playback.connected, _lifeline) = (true, Some(requests)),
                Ok(Event::Report(report)) => {
                    on_report(&report);
                    playback.take(report);
                }
                Ok(Event::Unusable(ending)) => reason_to_stop = Some(ending),
                Ok(Event::Closed) => closed = true,
                Ok(Event::Exited(status)) => {
                    exit = Some(status?);
                    processes = None;
                    if !playback.connected {
                        link::release(endpoint);
                    }
                }
                Err(RecvTimeoutError::Timeout) if exit.is_none() => {}
                Err(_) => break,
            }
            let now = Instant::now();
            if processes.is_some() && now >= next_tick {
                next_tick = now + TICK;
                playback.frame = playback.scratch.frame();
                playback.scratch.poll_output(self.echo);
                if let Some((on_frame, frame)) = self.on_frame.zip(playback.frame) {
                    on_frame(frame);
                }
                reason_to_stop = reason_to_stop
                    .or_else(|| interrupt::requested().then_some(Ending::Interrupted))
                    .or_else(|| watchdog.check(now, playback.status()));
            }
            if let Some(ending) = reason_to_stop {
                stopped_for.get_or_insert(ending);
                if let Some(processes) = processes.take() {
                    processes.kill();
                }
            }
        }
        playback.ending = stopped_for
            .or(exit.map(Ending::Exited))
            .ok_or_else(|| io::Error::other("the game's process was lost"))?;
        Ok(())
    }
}

/// Whether a person sits at the game's window, and may take as long as they like.
fn is_attended(mode: Mode) -> bool {
    matches!(mode, Mode::Play { .. } | Mode::Record)
}
