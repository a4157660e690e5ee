//! The peers of a multiplayer test, played in lockstep as one game.
//!
//! The [`conductor`] plays the replay's outer events, and cues each [`peer`] to play its own. It has a thread to itself, so
//! that it can wait for a peer in the middle of an event. It hears the peers in a fixed order, so nothing depends on which of
//! them is faster.

mod conductor;
mod events;
mod gathering;
mod link;
mod lockstep;
mod network;
mod peer;
mod roster;
mod sameness;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Instant;
use std::{io, iter};

use retake_protocol::Command;

pub(crate) use self::link::LinkTraffic;
pub(crate) use self::roster::check_peers;
use super::launch::Launch;
use super::playback::Playback;
use super::running::GameEvent;
use super::watchdog::TICK;
use crate::base::interrupt;

/// Events that may wait for the holder. Beyond them the peers wait.
const BACKLOG: usize = 64;

/// The holder's end.
pub(super) struct Party {
    events: Receiver<GameEvent>,
    commands: Sender<Command>,
    shared: Arc<Shared>,
    next_tick: Instant,
    conductor: Option<JoinHandle<io::Result<Playback>>>,
}

/// The conductor's end.
struct Holder {
    events: SyncSender<GameEvent>,
    commands: Receiver<Command>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    /// Plus one, or 0 during start-up.
    frame: AtomicU64,
}

impl Holder {
    fn has_cancelled(&self) -> bool {
        self.shared.is_cancelled.load(Ordering::Relaxed) || interrupt::requested()
    }

    fn tell(&self, event: GameEvent) {
        // A holder that has gone has cancelled first.
        _ = self.events.send(event);
    }

    fn show_frame(&self, frame: u64) {
        self.shared.frame.store(frame + 1, Ordering::Relaxed);
    }

    /// `None` if it cancels instead.
    fn next_command(&self) -> Option<Command> {
        iter::from_fn(|| (!self.has_cancelled()).then(|| self.commands.recv_timeout(TICK).ok()))
            .flatten()
            .next()
    }
}

impl Party {
    pub(super) fn start(launch: Launch) -> io::Result<Self> {
        let ((told, events), (commands, commanded)) = (mpsc::sync_channel(BACKLOG), mpsc::channel());
        let shared = Arc::<Shared>::default();
        let holder = Holder { events: told, commands: commanded, shared: Arc::clone(&shared) };
        let conductor =
            thread::Builder::new().spawn(interrupt::inherited(move || conductor::play(launch, &holder)))?;
        Ok(Self { events, commands, shared, next_tick: Instant::now() + TICK, conductor: Some(conductor) })
    }

    pub(super) fn next_event(&mut self) -> Option<GameEvent> {
        let left = self.next_tick.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
        match left.and_then(|left| self.events.recv_timeout(left)) {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => {
                self.next_tick = Instant::now() + TICK;
                Some(GameEvent::Tick(self.frame()))
            }
        }
    }

    pub(super) fn send(&self, command: &Command) {
        // If the peers have gone, the next event tells.
        _ = self.commands.send(command.clone());
    }

    pub(super) fn frame(&self) -> Option<u64> {
        self.shared.frame.load(Ordering::Relaxed).checked_sub(1)
    }

    pub(super) fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// Once there are no more events.
    pub(super) fn finish(mut self) -> io::Result<Playback> {
        let ended = self.conductor.take().and_then(|conductor| conductor.join().ok());
        ended.unwrap_or_else(|| Err(io::Error::other("the thread that conducts the peers has panicked")))
    }
}

/// Waits until every peer has gone.
impl Drop for Party {
    fn drop(&mut self) {
        self.cancel();
        self.events.iter().for_each(drop);
        self.conductor.take().map(JoinHandle::join);
    }
}
