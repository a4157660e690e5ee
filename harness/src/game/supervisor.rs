//! Following one process of a game until it is gone and all that it sent has been read.

#[cfg(test)]
mod tests;

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::lean::EncodedReplay;
use retake_protocol::{Command, Report, Request};

use super::ending::Ending;
use super::link::{self, Event};
use super::playback::Playback;
use super::transport::{Process, Sender, Transport};
use super::watchdog::{TICK, Watchdog};

/// How long to listen on after the game has gone, where a stray process keeps its channel open.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

/// Messages that may wait to be handled. Beyond them the game waits, so that memory stays bounded.
const BACKLOG: usize = 64;

pub(super) struct Supervisor {
    transport: Arc<dyn Transport>,
    events: Receiver<Event>,
    watchdog: Watchdog,
    /// Until the game has exited or been killed.
    kill: Option<Box<dyn FnOnce() + Send>>,
    /// The game ends itself when this closes.
    sender: Option<Sender>,
    /// Why the harness has killed it.
    stopped_for: Option<Ending>,
    exit: Option<ExitStatus>,
    /// Whether no more reports will come.
    is_closed: bool,
    started: Instant,
    next_tick: Instant,
}

pub(super) enum Polled {
    Report(Report),
    /// The playback's frame is up to date.
    Tick,
    Gone(Ending),
}

impl Supervisor {
    /// Sends the game `request`, as soon as it connects.
    pub(super) fn new(
        transport: Arc<dyn Transport>,
        Process { wait, kill }: Process,
        watchdog: Watchdog,
        request: &Request,
        encoded: Option<Arc<EncodedReplay>>,
    ) -> io::Result<Self> {
        let (sender, events) = mpsc::sync_channel(BACKLOG);
        let exit_sender = sender.clone();
        thread::Builder::new().spawn(move || exit_sender.send(Event::Exited(wait())).is_ok())?;
        link::serve(transport.clone(), request, encoded, sender)?;
        let (started, kill) = (Instant::now(), Some(kill));
        let (sender, stopped_for, exit, is_closed) = Default::default();
        Ok(Self {
            transport,
            events,
            watchdog,
            kill,
            sender,
            stopped_for,
            exit,
            is_closed,
            started,
            next_tick: started + TICK,
        })
    }

    pub(super) fn frame(&self) -> Option<u64> {
        self.transport.frame()
    }

    pub(super) fn send(&mut self, command: &Command) -> io::Result<()> {
        let pieces = retake_protocol::pieces(command).map_err(io::Error::other)?;
        // A game that cannot be reached is on its way out, and its exit tells why.
        let _ = self.sender.as_ref().is_some_and(|send| pieces.iter().all(|piece| send(piece)));
        self.watchdog.forget_pause(Instant::now());
        Ok(())
    }

    /// Waits for a report, for the next tick or for the end.
    pub(super) fn poll(&mut self, playback: &mut Playback, is_cancelled: bool) -> io::Result<Polled> {
        if is_cancelled {
            self.stop(Ending::Cancelled);
        }
        // `Finished` is not the end: the game may yet panic or log as it shuts down.
        while self.exit.is_none() || !self.is_closed {
            let now = Instant::now();
            // Before any report, so that a game which sends them without end is still stopped in time.
            if self.exit.is_none() && now >= self.next_tick {
                (self.next_tick, playback.frame) = (now + TICK, self.frame());
                if let Some(ending) = self.watchdog.check(now, playback.status()) {
                    self.stop(ending);
                }
                return Ok(Polled::Tick);
            }
            match self.events.recv_timeout(if self.exit.is_some() {
                DRAIN_TIMEOUT
            } else {
                self.next_tick - now
            }) {
                Ok(Event::Connected) => playback.connected = true,
                Ok(Event::RequestSent(sender)) => self.sender = Some(sender),
                Ok(Event::Report(report)) => return Ok(Polled::Report(report)),
                Ok(Event::Unusable(ending)) => {
                    self.stop(ending.clone());
                    // It may have exited already.
                    self.stopped_for.get_or_insert(ending);
                }
                Ok(Event::Closed) => self.is_closed = true,
                Ok(Event::Exited(status)) => {
                    (self.exit, self.kill) = (Some(status?), None);
                    if !playback.connected {
                        self.transport.cancel_accept();
                    }
                }
                Err(RecvTimeoutError::Timeout) if self.exit.is_none() => {}
                Err(_) => break,
            }
        }
        playback.frame = self.frame();
        playback.time += self.started.elapsed();
        let ending = self.stopped_for.take().or(self.exit.map(Ending::Exited));
        ending.map(Polled::Gone).ok_or_else(|| io::Error::other("the game's process was lost"))
    }

    /// Only the first reason counts, and none for a game that has exited by itself.
    fn stop(&mut self, ending: Ending) {
        if let Some(kill) = self.kill.take() {
            self.stopped_for = Some(ending);
            kill();
        }
    }
}

/// Waits for the game to go, so that it writes nothing more into a sandbox that another test is about to get.
impl Drop for Supervisor {
    fn drop(&mut self) {
        self.stop(Ending::Cancelled);
        if self.exit.is_none() && self.sender.is_none() {
            self.transport.cancel_accept();
        }
        // It ends when the process has exited and its link has closed.
        while !(self.exit.is_some() && self.is_closed) && self.events.recv_timeout(DRAIN_TIMEOUT).is_ok() {}
    }
}
