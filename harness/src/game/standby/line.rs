//! The process and the link of a game that stands by, lent to one test after another as if each were its own.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::{io, iter, thread};

use retake_protocol::CopyEnd;

use crate::base::parallel::lock;
use crate::base::platform;
use crate::game::ipc::{self, Ends, IpcTransport};
use crate::game::transport::{Connection, Process, Transport};

/// Dropping it ends the game.
pub(in super::super) struct Line(Arc<Shared>, Option<JoinHandle<bool>>);

struct Shared {
    transport: IpcTransport,
    ends: OnceLock<Option<Ends>>,
    /// `None` once the game and all that it has started are gone.
    kill: Mutex<Option<Box<dyn FnOnce() + Send>>>,
    exits: Mutex<Receiver<Exit>>,
    exit_sender: Sender<Exit>,
}

enum Exit {
    OfCopy(CopyEnd),
    OfGame(io::Result<ExitStatus>),
}

/// What one test has of the line.
struct Loan {
    shared: Arc<Shared>,
    progress_file: PathBuf,
}

impl Line {
    pub(in super::super) fn new(
        transport: IpcTransport,
        Process { wait, kill }: Process,
    ) -> io::Result<Self> {
        let (exit_sender, exits) = mpsc::channel();
        let of_game = exit_sender.clone();
        let waiter = thread::Builder::new().spawn(move || of_game.send(Exit::OfGame(wait())).is_ok())?;
        let (kill, exits) = (Mutex::new(Some(kill)), Mutex::new(exits));
        Ok(Self(
            Arc::new(Shared { transport, ends: OnceLock::new(), kill, exits, exit_sender }),
            Some(waiter),
        ))
    }

    /// Whether the game waits for a request. Ask only between two tests.
    pub(super) fn is_ready(&self) -> bool {
        lock(&self.0.kill).is_some() && matches!(lock(&self.0.exits).try_recv(), Err(TryRecvError::Empty))
    }

    /// For the next test, whose game keeps its frame in that file.
    pub(in super::super) fn lend(&self, progress_file: PathBuf) -> (Arc<dyn Transport>, Process) {
        let (waiting, killing) = (self.0.clone(), self.0.clone());
        let process =
            Process { wait: Box::new(move || waiting.wait()), kill: Box::new(move || killing.kill()) };
        (Arc::new(Loan { shared: self.0.clone(), progress_file }), process)
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        self.0.kill();
        // In a container, nobody else may ever wait for it.
        self.1.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn wait(&self) -> io::Result<ExitStatus> {
        let exit = lock(&self.exits).recv().map_err(io::Error::other)?;
        if !matches!(exit, Exit::OfCopy(CopyEnd { is_clean: true, .. })) {
            let kill = lock(&self.kill).take();
            // The number of a process that has been waited for may be another's by now. Dropping ends the rest.
            kill.filter(|_| matches!(exit, Exit::OfCopy(_))).into_iter().for_each(|kill| kill());
        }
        match exit {
            Exit::OfCopy(end) => Ok(platform::exit_status(end.status)),
            Exit::OfGame(status) => status,
        }
    }

    fn kill(&self) {
        lock(&self.kill).take().into_iter().for_each(|kill| kill());
    }

    fn ends(&self) -> Option<&Ends> {
        self.ends.get_or_init(|| self.transport.accept_ends()).as_ref()
    }

    /// `None` at the end of a copy too.
    fn next_piece(&self) -> Option<Vec<u8>> {
        let piece = self.ends()?.receive()?;
        let Some(end) = CopyEnd::of_piece(&piece) else { return Some(piece) };
        _ = self.exit_sender.send(Exit::OfCopy(end));
        None
    }
}

impl Transport for Loan {
    fn accept(&self) -> Option<Connection> {
        let (sending, receiving) = (self.shared.clone(), self.shared.clone());
        Some(Connection {
            version: self.shared.ends()?.version,
            sender: Box::new(move |piece| sending.ends().is_some_and(|ends| ends.send(piece))),
            pieces: Box::new(iter::from_fn(move || receiving.next_piece())),
        })
    }

    fn cancel_accept(&self) {
        self.shared.transport.cancel_accept();
    }

    fn frame(&self) -> Option<u64> {
        ipc::frame_in(&self.progress_file)
    }
}
