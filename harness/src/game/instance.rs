//! One game from its launch to its end, with one process after another if it is restarted.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use retake_protocol::{Command, Report};

use super::browser::{Load, Loading, WebGame};
use super::ending::Ending;
use super::host::{Host, Start};
use super::launch::{Launch, is_attended};
use super::playback::{Expectations, Playback};
use super::restarts::Restarts;
use super::running::GameEvent;
use super::scratch::Scratch;
use super::supervisor::{Polled, Supervisor};
use super::transport::{Process, Transport};
use super::watchdog::Watchdog;
use crate::base::interrupt;

pub(super) struct Instance {
    pub(super) launch: Launch,
    stage: Stage,
    restarts: Option<Restarts>,
    pub(super) playback: Playback,
    /// Those that the caller has yet to take.
    events: VecDeque<GameEvent>,
    pub(super) is_cancelled: bool,
    // After `stage`, so that the game is gone before its folders are.
    pub(super) host: Host,
}

enum Stage {
    /// A browser is loading it. No test's time holds that.
    Loading(Loading),
    /// With its page, if it is in one.
    Playing(Box<Supervisor>, Option<Arc<WebGame>>),
    Gone,
}

impl Instance {
    /// It has no process until [`Self::start_part`].
    pub(super) fn new(mut launch: Launch) -> io::Result<Self> {
        let expected = Expectations::of(&launch.request, launch.encoded.as_deref());
        let playback = Playback::new(launch.game.exe.clone(), expected, Scratch::new()?);
        let restarts = Restarts::of(&launch.request, &mut launch.encoded);
        let (events, host) = Default::default();
        Ok(Self { launch, stage: Stage::Gone, restarts, playback, events, is_cancelled: false, host })
    }

    /// `None` once the game is gone and all that it sent has been taken.
    pub(super) fn next_event(&mut self) -> io::Result<Option<GameEvent>> {
        while self.events.is_empty() && !matches!(self.stage, Stage::Gone) {
            self.advance()?;
        }
        Ok(self.events.pop_front())
    }

    pub(super) fn send(&mut self, command: &Command) -> io::Result<()> {
        // That frame may come after a restart.
        if let Command::RunTo(frame) = command {
            self.launch.request.probe.hold = Some(*frame);
        }
        if let Stage::Playing(supervisor, _) = &mut self.stage { supervisor.send(command) } else { Ok(()) }
    }

    pub(super) fn frame(&self) -> Option<u64> {
        if let Stage::Playing(supervisor, _) = &self.stage { supervisor.frame() } else { self.playback.frame }
    }

    pub(super) fn start_part(&mut self) -> io::Result<()> {
        if let Some(restarts) = &mut self.restarts {
            restarts.begin_part(&mut self.launch.request, &mut self.playback);
        }
        match self.host.start(&mut self.launch, &self.playback.scratch)? {
            Start::Process(transport, process, reports) => {
                reports.into_iter().for_each(|report| self.take(report));
                self.supervise(transport, process, None)
            }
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
                Polled::Report(Report::StandsBy) => {
                    let is_accepted = self.host.accepts_standby(&self.playback.scratch.output_file());
                    supervisor.send(if is_accepted { &Command::Resume } else { &Command::End })?;
                }
                Polled::Report(report) => {
                    self.host.note(&report);
                    self.take(report);
                }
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
