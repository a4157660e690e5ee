//! The handle to a running game.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use retake_protocol::{Command, Report};

use super::browser::{Load, Loading, PageNotice, WebGame};
use super::ending::Ending;
use super::error::LaunchError;
use super::host::{Host, Start};
use super::launch::{Launch, is_attended};
use super::playback::{Expectations, Playback};
use super::restarts::Restarts;
use super::scratch::Scratch;
use super::supervisor::{Polled, Supervisor};
use super::transport::{Process, Transport};
use super::watchdog::Watchdog;
use crate::base::interrupt;

/// Something that a running game has done.
#[derive(Debug)]
pub(crate) enum GameEvent {
    Report(Report),
    /// This comes every 50 ms, so that a caller can cancel it. It has the frame, once start-up is over.
    Tick(Option<u64>),
    /// What it has printed, under [`Launch::streams_output`].
    Output(Vec<u8>),
    /// A person has to open its page.
    Page(PageNotice),
}

/// A game from its launch to its end, with one process after another if its replay has `<Restart>`.
///
/// Its limits and Ctrl-C are looked at while one of these methods waits for it. Dropping the handle stops the game.
pub(crate) struct RunningGame {
    launch: Launch,
    stage: Stage,
    restarts: Option<Restarts>,
    playback: Playback,
    /// Those that the caller has yet to take.
    events: VecDeque<GameEvent>,
    is_cancelled: bool,
    // After `stage`, so that the game is gone before its folders are.
    host: Host,
}

enum Stage {
    /// A browser is loading it. No test's time holds that.
    Loading(Loading),
    /// With its page, if it is in one.
    Playing(Box<Supervisor>, Option<Arc<WebGame>>),
    Gone,
}

impl Launch {
    /// What the game does wrong is in its playback. An error is the machine's fault.
    pub(crate) fn start(mut self) -> Result<RunningGame, LaunchError> {
        interrupt::listen();
        let expected = Expectations::of(&self.request, self.encoded.as_deref());
        let playback = Playback::new(self.game.exe.clone(), expected, Scratch::new()?);
        let restarts = Restarts::of(&self.request, &mut self.encoded);
        let (events, host) = Default::default();
        let mut game = RunningGame {
            launch: self,
            stage: Stage::Gone,
            restarts,
            playback,
            events,
            is_cancelled: false,
            host,
        };
        game.start_part()?;
        Ok(game)
    }

    /// Starts it and finishes it, for a caller to whom a playback that Ctrl-C has cut short is of no use.
    pub(crate) fn play(self) -> Result<Playback, LaunchError> {
        if interrupt::requested() {
            return Err(LaunchError::Interrupted);
        }
        Some(self.start()?.finish()?)
            .filter(|playback| !playback.was_cancelled())
            .ok_or(LaunchError::Interrupted)
    }
}

impl RunningGame {
    /// Waits for the game's next event. Gives `None` once the game is gone and all that it sent has been taken.
    pub(crate) fn next_event(&mut self) -> Result<Option<GameEvent>, LaunchError> {
        while self.events.is_empty() && !matches!(self.stage, Stage::Gone) {
            self.advance()?;
        }
        Ok(self.events.pop_front())
    }

    /// Waits until the game [awaits a command](Report::awaits_command), and gives the report that says so. `on_event`
    /// is shown all that comes before. Gives `None` if the game ends instead.
    pub(crate) fn next_pause(
        &mut self,
        mut on_event: impl FnMut(GameEvent),
    ) -> Result<Option<Report>, LaunchError> {
        loop {
            match self.next_event()? {
                Some(GameEvent::Report(report)) if report.awaits_command() => return Ok(Some(report)),
                Some(event) => on_event(event),
                None => return Ok(None),
            }
        }
    }

    /// Gives a command to a game that awaits one. If the game has gone, its next event tells.
    pub(crate) fn send(&mut self, command: &Command) -> Result<(), LaunchError> {
        if let Stage::Playing(supervisor, _) = &mut self.stage {
            supervisor.send(command)?;
        }
        Ok(())
    }

    /// Sends a command, and waits for the [next pause](Self::next_pause).
    pub(crate) fn step(
        &mut self,
        command: &Command,
        on_event: impl FnMut(GameEvent),
    ) -> Result<Option<Report>, LaunchError> {
        self.send(command)?;
        self.next_pause(on_event)
    }

    /// The frame that it is on now. It has none during start-up.
    pub(crate) fn frame(&self) -> Option<u64> {
        if let Stage::Playing(supervisor, _) = &self.stage { supervisor.frame() } else { self.playback.frame }
    }

    /// Stops the game as Ctrl-C does. What it has sent so far can still be taken.
    pub(crate) fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    /// Waits for the game's end.
    pub(crate) fn finish(self) -> Result<Playback, LaunchError> {
        self.finish_with(drop)
    }

    /// The same, and shows each event until then to `on_event`.
    pub(crate) fn finish_with(
        mut self,
        mut on_event: impl FnMut(GameEvent),
    ) -> Result<Playback, LaunchError> {
        while let Some(event) = self.next_event()? {
            on_event(event);
        }
        Ok(self.playback)
    }

    fn start_part(&mut self) -> io::Result<()> {
        if let Some(restarts) = &mut self.restarts {
            restarts.begin_part(&mut self.launch.request, &mut self.playback);
        }
        match self.host.start(&mut self.launch, &self.playback.scratch)? {
            Start::Process(transport, process) => self.supervise(transport, process, None),
            Start::Page(loading) => {
                self.stage = Stage::Loading(loading);
                Ok(())
            }
            Start::Refused(ending) => self.end_part(ending),
        }
    }

    fn supervise(
        &mut self,
        transport: Arc<dyn Transport>,
        process: Process,
        game: Option<Arc<WebGame>>,
    ) -> io::Result<()> {
        let Launch { request, encoded, timeout, connect_timeout, stall, .. } = &self.launch;
        let mut watchdog =
            Watchdog::new(std::time::Instant::now(), *timeout, *connect_timeout, is_attended(&request.job));
        (watchdog.stall, watchdog.spent) = (*stall, self.playback.time);
        let supervisor = Supervisor::new(transport, process, watchdog, request, encoded.clone())?;
        self.stage = Stage::Playing(Box::new(supervisor), game);
        Ok(())
    }

    /// Waits for one tick at most.
    fn advance(&mut self) -> io::Result<()> {
        let is_cancelled = self.is_cancelled || interrupt::requested();
        match &mut self.stage {
            Stage::Loading(loading) => match loading.poll(is_cancelled) {
                Load::Pending(notice) => self.events.extend(notice.map(GameEvent::Page)),
                Load::Begun(game) => self.supervise(game.clone(), game.process(), Some(game))?,
                Load::Failed(ending) => self.end_part(ending)?,
            },
            Stage::Playing(supervisor, game) => match supervisor.poll(&mut self.playback, is_cancelled)? {
                Polled::Report(report) => self.take(report),
                Polled::Tick => {
                    self.take_output(false);
                    self.events.push_back(GameEvent::Tick(self.playback.frame));
                }
                Polled::Gone(ending) => {
                    self.playback.crash_in_page = game.as_ref().and_then(|game| game.crash());
                    self.end_part(ending)?;
                }
            },
            Stage::Gone => {}
        }
        Ok(())
    }

    fn take(&mut self, report: Report) {
        if let Some(restarts) = &mut self.restarts {
            restarts.see(&report);
        }
        self.playback.take(&report);
        self.events.push_back(GameEvent::Report(report));
    }

    fn take_output(&mut self, is_last: bool) {
        if self.launch.streams_output {
            self.events.extend(self.playback.scratch.new_output(is_last).map(GameEvent::Output));
        }
        self.playback.scratch.limit_output();
    }

    fn end_part(&mut self, ending: Ending) -> io::Result<()> {
        (self.stage, self.playback.ending) = (Stage::Gone, ending);
        self.take_output(true);
        self.playback.look_for_printed_error();
        for report in self.playback.take_epilogue() {
            self.take(report);
        }
        self.playback.check_exit_code();
        self.playback.sandbox = self.host.sandbox.as_ref().map(|sandbox| sandbox.root().to_owned());
        for hint in self.host.hints() {
            self.playback.take_hint(&hint);
        }
        let goes_on = self
            .restarts
            .as_mut()
            .is_some_and(|restarts| restarts.end_part(&self.launch.request, &mut self.playback));
        if goes_on { self.start_part() } else { Ok(()) }
    }
}
