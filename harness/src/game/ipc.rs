//! The transport to a process on this machine: ipc-channel for messages, and a mapped file for the frame.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{fs, io, iter};

use ipc_channel::ipc::{IpcBytesReceiver, IpcBytesSender, IpcOneShotServer, IpcSender};
use retake_protocol::{CONNECT_VARIABLE, Request};

use super::transport::{Connection, Transport};
use crate::base::platform;

type Greeting = (u32, IpcBytesSender, IpcBytesReceiver);

pub(super) struct IpcTransport {
    /// Until it is used, which it can be only once.
    server: Mutex<Option<IpcOneShotServer<Greeting>>>,
    name: String,
    progress_file: PathBuf,
}

impl IpcTransport {
    /// `folder` takes the progress file, and must outlive the game.
    pub(super) fn open(folder: &Path) -> io::Result<Self> {
        let progress_file = folder.join("progress");
        fs::write(&progress_file, 0_u64.to_le_bytes())?;
        // ipc-channel puts its socket wherever `tempfile` says, with a mode that follows the umask. This is
        // the only way to choose the place. It fails once it has been done, which is as good.
        let _ = tempfile::env::override_temp_dir(&platform::private_folder()?);
        let (server, name) = IpcOneShotServer::new()?;
        Ok(Self { server: Mutex::new(Some(server)), name, progress_file })
    }

    /// Tells the game where to connect, and where to keep its frame.
    pub(super) fn announce(&self, command: &mut Command, request: &mut Request) {
        command.env(CONNECT_VARIABLE, &self.name);
        request.progress_file = Some(self.progress_file.clone());
    }

    /// The folder of the socket, where it has one.
    pub(super) fn folder(&self) -> Option<PathBuf> {
        platform::endpoint_folder(&self.name)
    }
}

impl Transport for IpcTransport {
    fn accept(&self) -> Option<Connection> {
        let server = self.server.lock().ok()?.take()?;
        // The accepted receiver is closed at once, since games started meanwhile would inherit it.
        let (_, (version, requests, reports)) = server.accept().ok()?;
        Some(Connection {
            version,
            sender: Box::new(move |piece| requests.send(piece).is_ok()),
            pieces: Box::new(iter::from_fn(move || reports.recv().ok())),
        })
    }

    /// The server cannot be woken, so it is sent something that is no greeting.
    fn cancel_accept(&self) {
        if let Ok(sender) = IpcSender::<u8>::connect(self.name.clone()) {
            let _ = sender.send(0);
        }
    }

    fn frame(&self) -> Option<u64> {
        u64::from_le_bytes(*fs::read(&self.progress_file).ok()?.first_chunk()?).checked_sub(1)
    }
}
