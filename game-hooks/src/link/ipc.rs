//! The transport to a harness in another process: ipc-channel, and a mapped file for the progress. No other
//! file uses either.

use std::error::Error;
use std::fs::File;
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
    progress: Mutex<Option<MmapMut>>,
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
            progress: Mutex::default(),
            is_peer: false,
        })
    }
}

fn map_progress(request: &Request) -> Option<MmapMut> {
    let file = File::options().read(true).write(true).open(request.progress_file.as_ref()?).ok()?;
    // SAFETY: the harness made this file for this process alone. It only reads it, and keeps its size.
    unsafe { MmapMut::map_mut(&file) }.ok().filter(|map| map.len() >= 8)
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
        self.progress = Mutex::new(map_progress(&request));
        // A thread of the first process would take the commands that are meant for a copy. Games fork only where the
        // harness has another way to end them. There a peer does without it too, which saves a hand-over on each frame.
        let may_fork = request.job.may_fork() || request.standby_output.is_some();
        if may_fork || request.is_peer && cfg!(unix) && !request.job.is_watched() {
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

    #[cfg(all(seals, engine))]
    fn next_request(&self) -> Result<Request, Box<dyn Error>> {
        let requests = self.requests.as_ref().ok_or("the watchdog has the link")?;
        let request = receive(&requests.lock().unwrap_or_else(PoisonError::into_inner), 0)?;
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = map_progress(&request);
        Ok(request)
    }

    #[cfg(all(seals, engine))]
    fn end_copy(&self, end: protocol::CopyEnd) {
        // If the harness has gone, the wait for its next request fails.
        _ = self.reports.lock().unwrap_or_else(PoisonError::into_inner).send(&end.to_piece());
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
        if let Some(progress) = &mut *self.progress.lock().unwrap_or_else(PoisonError::into_inner) {
            progress[..8].copy_from_slice(&(frame + 1).to_le_bytes());
        }
    }
}
