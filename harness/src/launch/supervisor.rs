//! Following a running game until it is gone and all that it sent has been read.

#[cfg(test)]
mod tests;

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::lean::EncodedReplay;
use retake_format::protocol::{self, Command, Report, Request, SearchNews};

use super::link::{self, Event};
use super::transport::{Sender, Transport};
use super::watchdog::Watchdog;
use super::{Ending, Playback};
use crate::interrupt;

/// How often the limits and Ctrl-C are looked at. Messages and the game's exit are seen at once.
pub(super) const TICK: Duration = Duration::from_millis(50);

/// How long to listen on after the game has gone, where a stray process keeps its channel open.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Messages that may wait to be handled. Beyond them the game waits, so that memory stays bounded.
const BACKLOG: usize = 64;

/// Is shown each report, and may answer one with a command. The game's limits wait for it.
pub(crate) type Listener<'a> = &'a mut dyn FnMut(&Report) -> Option<Command>;

/// A game that has been started.
pub(super) struct Process {
    /// Blocks until it has ended.
    pub(super) wait: Box<dyn FnOnce() -> io::Result<ExitStatus> + Send>,
    /// Ends it. It is dropped unused if the game ends by itself.
    pub(super) kill: Box<dyn FnOnce()>,
}

pub(super) struct Supervisor<'a> {
    pub(super) transport: Arc<dyn Transport>,
    pub(super) watchdog: Watchdog,
    pub(super) cancel: Option<&'a AtomicBool>,
    pub(super) on_report: Listener<'a>,
    /// Is called every [`TICK`] while the game runs.
    pub(super) on_tick: &'a mut dyn FnMut(&mut Playback),
}

impl Supervisor<'_> {
    /// Has the game play `request`, and folds all that happens into `playback`.
    pub(super) fn supervise(
        mut self,
        process: Process,
        request: &Request,
        encoded: Option<Arc<EncodedReplay>>,
        playback: &mut Playback,
    ) -> io::Result<()> {
        let (sender, events) = mpsc::sync_channel(BACKLOG);
        let (Process { wait, kill }, exit_sender) = (process, sender.clone());
        thread::Builder::new().spawn(move || exit_sender.send(Event::Exited(wait())).is_ok())?;
        link::serve(self.transport.clone(), request, encoded, sender)?;

        let mut kill = Some(kill);
        // The game ends itself when this closes.
        let mut lifeline: Option<Sender> = None;
        let (mut stopped_for, mut exit, mut closed) = (None, None, false);
        let mut next_tick = Instant::now() + TICK;

        // `Finished` is not the end: the game may yet panic or log as it shuts down.
        while exit.is_none() || !closed {
            let patience = if exit.is_some() {
                DRAIN_TIMEOUT
            } else {
                next_tick.saturating_duration_since(Instant::now())
            };
            let mut reason_to_stop = None;
            match events.recv_timeout(patience) {
                Ok(Event::Connected(version)) => (playback.connected, playback.version) = (true, version),
                Ok(Event::RequestSent(sender)) => lifeline = Some(sender),
                Ok(Event::Report(report)) => {
                    // The last chance to learn how far a copy of the game has come.
                    if matches!(report, Report::Search(SearchNews::Resting { .. })) {
                        self.look(playback);
                    }
                    if let Some((command, send)) = (self.on_report)(&report).zip(lifeline.as_ref()) {
                        let _ = protocol::pieces(&command)
                            .map_err(io::Error::other)?
                            .iter()
                            .all(|piece| send(piece));
                        self.watchdog.forget_pause(Instant::now());
                    }
                    playback.take(report, request.fail_on_log);
                }
                Ok(Event::Unusable(ending)) => reason_to_stop = Some(ending),
                Ok(Event::Closed) => closed = true,
                Ok(Event::Exited(status)) => {
                    exit = Some(status?);
                    kill = None;
                    if !playback.connected {
                        self.transport.cancel_accept();
                    }
                }
                Err(RecvTimeoutError::Timeout) if exit.is_none() => {}
                Err(_) => break,
            }
            let now = Instant::now();
            if kill.is_some() && now >= next_tick {
                next_tick = now + TICK;
                reason_to_stop = reason_to_stop.or(self.tick(now, playback));
            }
            if let Some(ending) = reason_to_stop {
                stopped_for.get_or_insert(ending);
                if let Some(kill) = kill.take() {
                    kill();
                }
            }
        }
        playback.frame = self.transport.frame();
        playback.ending = stopped_for
            .or(exit.map(Ending::Exited))
            .ok_or_else(|| io::Error::other("the game's process was lost"))?;
        Ok(())
    }

    fn look(&mut self, playback: &mut Playback) {
        playback.frame = self.transport.frame();
        (self.on_tick)(playback);
    }

    /// Why the game must be stopped now, if it must.
    fn tick(&mut self, now: Instant, playback: &mut Playback) -> Option<Ending> {
        self.look(playback);
        if is_cancelled(self.cancel) {
            Some(Ending::Interrupted)
        } else {
            self.watchdog.check(now, playback.status())
        }
    }
}

/// By Ctrl-C, or by whoever holds `cancel`.
pub(super) fn is_cancelled(cancel: Option<&AtomicBool>) -> bool {
    interrupt::requested() || cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed))
}
