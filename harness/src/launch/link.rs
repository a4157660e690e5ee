//! The harness's end of the channel to one game.

use std::process::ExitStatus;
use std::sync::mpsc::SyncSender;
use std::{io, thread};

use ipc_channel::ipc::{IpcBytesReceiver, IpcBytesSender, IpcOneShotServer, IpcSender};
use retake_format::protocol::{self, Assembler, Report, Request};

use super::Ending;
use crate::platform;

type Greeting = (u32, IpcBytesSender, IpcBytesReceiver);

/// What the supervisor of a game waits for.
pub(super) enum Event {
    /// The game speaks this protocol. It lives only as long as this end of its channel.
    Connected(IpcBytesSender),
    Report(Report),
    /// The game cannot be understood.
    Unusable(Ending),
    /// No more reports will come.
    Closed,
    Exited(io::Result<ExitStatus>),
}

/// A server that one game can connect to.
pub(super) struct Endpoint {
    server: IpcOneShotServer<Greeting>,
    name: String,
}

impl Endpoint {
    pub(super) fn open() -> io::Result<Self> {
        // ipc-channel puts its socket wherever `tempfile` says, with a mode that follows the umask. This is
        // the only way to choose the place. It fails once it has been done, which is as good.
        let _ = tempfile::env::override_temp_dir(&platform::private_folder()?);
        let (server, name) = IpcOneShotServer::new()?;
        Ok(Self { server, name })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Accepts the game, sends the request and passes on its reports. Each of those can block without a
    /// limit, so they happen on a thread, which ends when the game is gone.
    pub(super) fn serve(self, request: &Request, events: SyncSender<Event>) -> io::Result<()> {
        let request = protocol::pieces(request).map_err(io::Error::other)?;
        thread::Builder::new().spawn(move || {
            if let Err(ending) = self.converse(request, &events) {
                let _ = events.send(Event::Unusable(ending));
            }
            let _ = events.send(Event::Closed);
        })?;
        Ok(())
    }

    /// A broken channel is no error here: the process's exit tells what happened.
    fn converse(self, request: Vec<Vec<u8>>, events: &SyncSender<Event>) -> Result<(), Ending> {
        // The accepted receiver is closed at once, since games started meanwhile would inherit it.
        let Ok((version, requests, reports)) = self.server.accept().map(|(_, greeting)| greeting) else {
            return Ok(());
        };
        if version != protocol::VERSION {
            return Err(Ending::OtherProtocol(version));
        }
        let _ = events.send(Event::Connected(requests.clone()));
        let _ = request.into_iter().try_for_each(|piece| requests.send(&piece));
        drop(requests);

        let mut assembler = Assembler::default();
        while let Ok(piece) = reports.recv() {
            let report = assembler.push(&piece).map_err(|error| Ending::Garbled(error.to_string()))?;
            if report.is_some_and(|report| events.send(Event::Report(report)).is_err()) {
                break;
            }
        }
        Ok(())
    }
}

/// Ends the wait for a game that will never connect, by sending something that is no greeting.
pub(super) fn release(name: &str) {
    if let Ok(sender) = IpcSender::<u8>::connect(name.to_owned()) {
        let _ = sender.send(0);
    }
}
