//! The transport to a harness in another process: ipc-channel, and a mapped file for the progress. No other
//! file uses either.

use std::error::Error;
use std::fs::File;
use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use ipc_channel::ipc::{self, IpcBytesReceiver, IpcBytesSender, IpcSender};
use memmap2::MmapMut;
use retake_protocol as protocol;
use retake_protocol::{Assembler, Command, Report, Request};
use serde::de::DeserializeOwned;

use super::transport::{NO_HARNESS, Transport};

/// A peer's next command mostly comes sooner than a sleeping core wakes.
const LOOKS_OF_PEER: usize = 40;

pub(super) struct Ipc {
    /// Once the request has come, the watchdog has it, if there is one. The lock only makes it `Sync`.
    requests: Option<Mutex<IpcBytesReceiver>>,
    /// What the watchdog has received since.
    commands: Option<Mutex<Receiver<Command>>>,
    reports: Mutex<IpcBytesSender>,
    progress: Option<Mutex<MmapMut>>,
    is_peer: bool,
}

impl Ipc {
    /// `None` in ordinary play.
    pub(super) fn find() -> Option<Result<Self, Box<dyn Error>>> {
        std::env::var(protocol::CONNECT_VARIABLE)
            .ok()
            .map(|server| crate::fork::open_link(|| Self::connect(server)))
    }

    fn connect(server: String) -> Result<Self, Box<dyn Error>> {
        let (request_sender, requests) = ipc::bytes_channel()?;
        let (reports, report_receiver) = ipc::bytes_channel()?;
        let hello = (protocol::VERSION, request_sender, report_receiver);
        IpcSender::<(u32, IpcBytesSender, IpcBytesReceiver)>::connect(server)?.send(hello)?;
        Ok(Self {
            requests: Some(Mutex::new(requests)),
            commands: None,
            reports: Mutex::new(reports),
            progress: None,
            is_peer: false,
        })
    }
}

fn map_progress(path: &Path) -> Option<Mutex<MmapMut>> {
    let file = File::options().read(true).write(true).open(path).ok()?;
    // SAFETY: the harness made this file for this process alone. It only reads it, and keeps its size.
    unsafe { MmapMut::map_mut(&file) }.ok().filter(|map| map.len() >= 8).map(Mutex::new)
}

/// It looks so many times before it sleeps.
fn receive<T: DeserializeOwned>(pieces: &IpcBytesReceiver, looks: usize) -> Result<T, Box<dyn Error>> {
    let mut assembler = Assembler::default();
    loop {
        let ready = (0..looks).find_map(|_| {
            std::thread::yield_now();
            pieces.try_recv().ok()
        });
        if let Some(message) = assembler.push(&ready.map_or_else(|| pieces.recv(), Ok)?)? {
            return Ok(message);
        }
    }
}

impl Transport for Ipc {
    fn receive_request(&mut self) -> Result<Request, Box<dyn Error>> {
        let requests = self.requests.take().ok_or("the harness sends only one request")?;
        let requests = requests.into_inner().unwrap_or_else(PoisonError::into_inner);
        let request: Request = receive(&requests, 0)?;
        self.progress = request.progress_file.as_deref().and_then(map_progress);
        // A thread of the first process would take the commands that are meant for a copy. Games fork only where the
        // harness has another way to end them. There a peer does without it too, which saves a hand-over on each frame.
        if request.job.may_fork() || request.is_peer && cfg!(unix) && !request.job.is_watched() {
            self.is_peer = request.is_peer;
            self.requests = Some(Mutex::new(requests));
            return Ok(request);
        }
        let (sender, commands) = mpsc::channel();
        self.commands = Some(Mutex::new(commands));
        std::thread::Builder::new().name("retake watchdog".to_owned()).spawn(move || {
            while let Ok(command) = receive(&requests, 0) {
                _ = sender.send(command);
            }
            std::process::exit(NO_HARNESS);
        })?;
        Ok(request)
    }

    fn command(&self, patience: Option<Duration>) -> Option<Command> {
        if let Some(requests) = &self.requests {
            let looks = if self.is_peer { LOOKS_OF_PEER } else { 0 };
            let command = receive(&requests.lock().unwrap_or_else(PoisonError::into_inner), looks).ok();
            return command.or_else(|| self.is_peer.then(|| std::process::exit(NO_HARNESS)));
        }
        let commands = self.commands.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner);
        commands.recv_timeout(patience.unwrap_or(Duration::MAX)).ok()
    }

    fn send(&self, report: &Report) {
        let pieces = protocol::pieces(report).unwrap_or_default();
        let reports = self.reports.lock().unwrap_or_else(PoisonError::into_inner);
        // If the harness has gone, the watchdog is ending the process.
        let _ = pieces.iter().try_for_each(|piece| reports.send(piece));
    }

    fn show_progress(&self, frame: u64) {
        if let Some(progress) = &self.progress {
            let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
            progress[..8].copy_from_slice(&(frame + 1).to_le_bytes());
        }
    }
}
