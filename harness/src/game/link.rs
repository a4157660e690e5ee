//! The conversation with one game: its version, the request, and then its reports.

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::{io, thread};

use retake_format::lean::EncodedReplay;
use retake_protocol as protocol;
use retake_protocol::{Assembler, Report, Request};

use super::ending::Ending;
use super::transport::{Connection, Sender, Transport};

type Pieces = Box<dyn Iterator<Item = Vec<u8>> + Send>;

/// What the supervisor of a game waits for.
pub(super) enum Event {
    /// The game's hooks are of this harness's version.
    Connected,
    /// The game lives only as long as this end of its channel.
    RequestSent(Sender),
    Report(Report),
    /// The game cannot be understood.
    Unusable(Ending),
    /// No more reports will come.
    Closed,
    Exited(io::Result<ExitStatus>),
}

/// Accepts the game, sends the request and passes on its reports. Each of those can block without a limit,
/// so they happen on a thread, which ends when the game is gone.
pub(super) fn serve(
    transport: Arc<dyn Transport>,
    request: &Request,
    encoded: Option<Arc<EncodedReplay>>,
    events: SyncSender<Event>,
) -> io::Result<()> {
    let pieces: Pieces = match encoded {
        Some(replay) => Box::new(protocol::request_pieces(request, replay).map_err(io::Error::other)?),
        None => Box::new(protocol::pieces(request).map_err(io::Error::other)?.into_iter()),
    };
    thread::Builder::new().spawn(move || {
        let ended = transport.accept().map_or(Ok(()), |connection| converse(connection, pieces, &events));
        if let Err(ending) = ended {
            let _ = events.send(Event::Unusable(ending));
        }
        let _ = events.send(Event::Closed);
    })?;
    Ok(())
}

fn converse(connection: Connection, request: Pieces, events: &SyncSender<Event>) -> Result<(), Ending> {
    let Connection { sender, pieces, version } = connection;
    if version != protocol::VERSION {
        return Err(Ending::OtherProtocol(version));
    }
    let _ = events.send(Event::Connected);
    let _ = request.into_iter().all(|piece| sender(&piece));
    let _ = events.send(Event::RequestSent(sender));

    let mut assembler = Assembler::default();
    for piece in pieces {
        let report = assembler.push(&piece).map_err(|error| Ending::Garbled(error.to_string()))?;
        if report.is_some_and(|report| events.send(Event::Report(report)).is_err()) {
            break;
        }
    }
    Ok(())
}
