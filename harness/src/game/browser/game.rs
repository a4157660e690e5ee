//! One start of a game in a page: its transport, and what stands for its process.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use retake_format::dropped::Refusal;
use retake_format::suite::{Screen, Suite, Surroundings};
use retake_protocol::{self as protocol, LogLine, Report, Seal};

use super::lock;
use super::site::Site;
use crate::base::platform;
use crate::game::transport::Process;
use crate::game::transport::{Connection, Transport};

/// Pieces that may wait to be read. Beyond them the page waits.
const BACKLOG: usize = 64;

/// That of a Rust program that has panicked, so that its output is searched for the message.
const CRASH_CODE: i32 = 101;

/// What the page is told of a start.
#[derive(serde::Serialize)]
pub(crate) struct Plan {
    /// Later starts have higher ones.
    pub(super) number: u64,
    build: u64,
    is_bound: bool,
    seeds: String,
    /// All that the browser is to have stored. `None` keeps what the start before has left.
    storage: Option<Vec<(String, String)>>,
    screen: Screen,
    surroundings: Surroundings,
    /// In milliseconds since 1970. `None` leaves the game the real clock.
    date: Option<f64>,
    is_offline: bool,
}

impl Plan {
    pub(crate) fn new(
        site: &Site,
        seeds: String,
        storage: Option<Vec<(String, String)>>,
        suite: &Suite,
        Seal { date, is_offline, .. }: Seal,
    ) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(1);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let (screen, surroundings) = (suite.screen, suite.surroundings.clone());
        let date = date.map(|date| date.as_secs_f64() * 1000.0);
        Self {
            number,
            build: site.number,
            is_bound: site.is_bound(),
            seeds,
            storage,
            screen,
            surroundings,
            date,
            is_offline,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum End {
    Exited(i32),
    /// With what the browser says.
    Crashed(String),
    /// By the harness. The page may be stuck in it still.
    Killed,
}

pub(crate) struct WebGame {
    pub(super) plan: Plan,
    pub(super) site: Arc<Site>,
    pub(super) asset_root: PathBuf,
    /// Relative to the root.
    pub(super) assets: PathBuf,
    /// The files that the replay drops, each with whether it may.
    pub(super) dropped: Droppable,
    output: File,
    state: Mutex<State>,
    changed: Condvar,
}

type Droppable = HashMap<String, Result<(), Refusal>>;

/// The game's version, and the harness's ends of the link.
type Greeting = (u32, Sender<Vec<u8>>, Receiver<Vec<u8>>);

#[derive(Default)]
struct State {
    /// Whether the page has come as far as the game's `main`.
    has_begun: bool,
    /// Until it is accepted.
    greeting: Option<Greeting>,
    reports: Option<SyncSender<Vec<u8>>>,
    frame: Option<u64>,
    end: Option<End>,
}

impl WebGame {
    pub(crate) fn new(
        plan: Plan,
        site: Arc<Site>,
        (asset_root, assets): (PathBuf, PathBuf),
        dropped: Droppable,
        output: File,
    ) -> Arc<Self> {
        Arc::new(Self {
            plan,
            site,
            asset_root,
            assets,
            dropped,
            output,
            state: Mutex::default(),
            changed: Condvar::new(),
        })
    }

    pub(crate) fn process(self: &Arc<Self>) -> Process {
        let (waited_for, killed) = (self.clone(), self.clone());
        Process {
            wait: Box::new(move || Ok(waited_for.wait())),
            kill: Box::new(move || killed.end(End::Killed)),
        }
    }

    /// What the browser says, if the game has ended in a way that a process cannot.
    pub(crate) fn crash(&self) -> Option<String> {
        if let Some(End::Crashed(reason)) = &lock(&self.state).end { Some(reason.clone()) } else { None }
    }

    pub(super) fn was_killed(&self) -> bool {
        lock(&self.state).end == Some(End::Killed)
    }

    pub(super) fn has_begun(&self) -> bool {
        lock(&self.state).has_begun
    }

    pub(super) fn is_waiting(&self) -> bool {
        lock(&self.state).is_waiting()
    }

    /// Gives up after `patience`, and says whether it is waiting still.
    pub(super) fn wait_for_page(&self, patience: Duration) -> bool {
        let waited = self.changed.wait_timeout_while(lock(&self.state), patience, |state| state.is_waiting());
        waited.unwrap_or_else(PoisonError::into_inner).0.is_waiting()
    }

    /// Only the first end counts.
    pub(super) fn end(&self, end: End) {
        self.change(|state| {
            state.end.get_or_insert(end);
            (state.reports, state.greeting) = (None, None);
        });
    }

    pub(super) fn print(&self, text: &[u8]) {
        let _ = (&self.output).write_all(text);
    }

    /// Gives the pieces of the request, each after its length. They are cut short if the harness refuses the game.
    pub(super) fn greet(&self, version: &[u8]) -> Vec<u8> {
        let ((requests, pieces), (reporter, reports)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let version = version.try_into().map_or(0, u32::from_le_bytes);
        self.change(|state| {
            if state.reports.is_none() && state.end.is_none() {
                (state.greeting, state.reports) = (Some((version, requests, reports)), Some(reporter));
            }
        });
        let mut request = Vec::new();
        for piece in pieces {
            request.extend((piece.len() as u32).to_le_bytes().iter().chain(&piece));
            if protocol::is_last_piece(&piece) {
                break;
            }
        }
        request
    }

    fn pass_on(&self, piece: Vec<u8>) {
        // Sending may block, so the lock is not held.
        let reports = lock(&self.state).reports.clone();
        if let Some(reports) = reports {
            let _ = reports.send(piece);
        }
    }

    /// Takes the uploader's records: each a letter, a length and so many bytes. False if the game is over.
    pub(super) fn take_records(&self, mut records: &[u8]) -> bool {
        while let Some(([kind, length @ ..], rest)) = records.split_first_chunk::<5>()
            && let Some((bytes, rest)) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)
        {
            if lock(&self.state).end.is_some() {
                return false;
            }
            match kind {
                b'b' => self.change(|state| state.has_begun = true),
                b'f' => lock(&self.state).frame = bytes.try_into().ok().map(u64::from_le_bytes),
                b'p' => self.print(bytes),
                b'r' => self.pass_on(bytes.to_owned()),
                b'n' => {
                    let hint = Report::Log(LogLine::hint(Seal::refusal(&String::from_utf8_lossy(bytes))));
                    protocol::pieces(&hint).into_iter().flatten().for_each(|piece| self.pass_on(piece));
                }
                b'x' => self.end(End::Exited(bytes.try_into().map_or(CRASH_CODE, i32::from_le_bytes))),
                _ => self.end(End::Crashed(String::from_utf8_lossy(bytes).into_owned())),
            }
            records = rest;
        }
        true
    }

    fn wait(&self) -> ExitStatus {
        let state = self.wait_while(|state| state.end.is_none());
        platform::exited_with(if let Some(End::Exited(code)) = state.end { code } else { CRASH_CODE })
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut lock(&self.state));
        self.changed.notify_all();
    }

    fn wait_while(&self, holds: impl FnMut(&mut State) -> bool) -> MutexGuard<'_, State> {
        self.changed.wait_while(lock(&self.state), holds).unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn is_waiting(&self) -> bool {
        !self.has_begun && self.end.is_none()
    }
}

impl Transport for WebGame {
    fn accept(&self) -> Option<Connection> {
        let (version, requests, reports) =
            self.wait_while(|state| state.greeting.is_none() && state.end.is_none()).greeting.take()?;
        Some(Connection {
            version,
            sender: Box::new(move |piece| requests.send(piece.to_owned()).is_ok()),
            pieces: Box::new(reports.into_iter()),
        })
    }

    /// The game's end has done that.
    fn cancel_accept(&self) {}

    fn frame(&self) -> Option<u64> {
        lock(&self.state).frame
    }
}
