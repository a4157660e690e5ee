//! The transport to a process on this machine: ipc-channel for messages, and a mapped file for the frame.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fs, io, iter};

use ipc_channel::ipc::{IpcBytesReceiver, IpcBytesSender, IpcOneShotServer, IpcSender};
use retake_protocol::CONNECT_VARIABLE;

use super::transport::{Connection, Transport};
use crate::base::parallel::lock;
use crate::base::platform;

type Greeting = (u32, IpcBytesSender, IpcBytesReceiver);

pub(super) struct IpcTransport {
    /// Until it is used, which it can be only once.
    server: Mutex<Option<IpcOneShotServer<Greeting>>>,
    name: String,
    progress_file: PathBuf,
}

/// The harness's ends of the channels of a game that has connected.
pub(super) struct Ends {
    pub(super) version: u32,
    requests: Mutex<IpcBytesSender>,
    reports: Mutex<IpcBytesReceiver>,
}

impl Ends {
    pub(super) fn send(&self, piece: &[u8]) -> bool {
        lock(&self.requests).send(piece).is_ok()
    }

    pub(super) fn receive(&self) -> Option<Vec<u8>> {
        lock(&self.reports).recv().ok()
    }
}

/// Makes the file in which a game keeps its frame. `folder` must outlive the game.
pub(super) fn new_progress_file(folder: &Path) -> io::Result<PathBuf> {
    let file = folder.join("progress");
    fs::write(&file, 0_u64.to_le_bytes())?;
    Ok(file)
}

pub(super) fn frame_in(progress_file: &Path) -> Option<u64> {
    u64::from_le_bytes(*fs::read(progress_file).ok()?.first_chunk()?).checked_sub(1)
}

impl IpcTransport {
    pub(super) fn open(progress_file: PathBuf) -> io::Result<Self> {
        // ipc-channel puts its socket wherever `tempfile` says, with a mode that follows the umask. This is
        // the only way to choose the place. It fails once it has been done, which is as good.
        let _ = tempfile::env::override_temp_dir(&platform::private_folder()?);
        let (server, name) = IpcOneShotServer::new()?;
        Ok(Self { server: Mutex::new(Some(server)), name, progress_file })
    }

    /// Tells the game where to connect.
    pub(super) fn announce(&self, command: &mut Command) {
        command.env(CONNECT_VARIABLE, &self.name);
    }

    pub(super) fn accept_ends(&self) -> Option<Ends> {
        let server = self.server.lock().ok()?.take()?;
        // The accepted receiver is closed at once, since games started meanwhile would inherit it.
        let (_, (version, requests, reports)) = server.accept().ok()?;
        Some(Ends { version, requests: Mutex::new(requests), reports: Mutex::new(reports) })
    }

    /// The folder of the socket, where it has one.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        platform::endpoint_folder(&self.name)
    }
}

impl Transport for IpcTransport {
    fn accept(&self) -> Option<Connection> {
        // They are parted, so that dropping the sender closes its channel.
        let Ends { version, requests, reports } = self.accept_ends()?;
        Some(Connection {
            version,
            sender: Box::new(move |piece| lock(&requests).send(piece).is_ok()),
            pieces: Box::new(iter::from_fn(move || lock(&reports).recv().ok())),
        })
    }

    /// The server cannot be woken, so it is sent something that is no greeting.
    fn cancel_accept(&self) {
        if let Ok(sender) = IpcSender::<u8>::connect(self.name.clone()) {
            let _ = sender.send(0);
        }
    }

    fn frame(&self) -> Option<u64> {
        frame_in(&self.progress_file)
    }
}
