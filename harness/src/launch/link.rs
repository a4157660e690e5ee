//! The conversation with one game: its version, the request, and then its reports.

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::{io, thread};

use retake_format::lean::EncodedReplay;
use retake_format::protocol::{self, Assembler, Mode, Report, Request, Screen};

use super::Ending;
use super::transport::{Connection, Sender, Transport};

type Pieces = Box<dyn Iterator<Item = Vec<u8>> + Send>;

/// What the supervisor of a game waits for.
pub(super) enum Event {
    /// The game speaks this version, which can serve the request.
    Connected(u32),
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
    let mut needs = Needs::of(request);
    let pieces: Pieces = match encoded {
        Some(replay) => {
            needs = Needs::of_version(request, needs.least_version.max(replay.least_version()));
            Box::new(protocol::request_pieces(request, replay).map_err(io::Error::other)?)
        }
        None => Box::new(protocol::pieces(request).map_err(io::Error::other)?.into_iter()),
    };
    thread::Builder::new().spawn(move || {
        let ended = transport.accept().map_or(Ok(()), |connection| {
            needs.check(connection.version)?;
            converse(connection, pieces, &events)
        });
        if let Err(ending) = ended {
            let _ = events.send(Event::Unusable(ending));
        }
        let _ = events.send(Event::Closed);
    })?;
    Ok(())
}

fn converse(connection: Connection, request: Pieces, events: &SyncSender<Event>) -> Result<(), Ending> {
    let Connection { sender, pieces, version } = connection;
    let _ = events.send(Event::Connected(version));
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

/// What a request asks of a game's version.
#[derive(Clone, Copy)]
struct Needs {
    least_version: u32,
    /// What a message calls the part that needs it.
    feature: &'static str,
}

impl Needs {
    fn of(request: &Request) -> Self {
        Self::of_version(request, request.least_version())
    }

    fn of_version(request: &Request, least_version: u32) -> Self {
        let feature = match (request.display, request.render_world) {
            _ if request.profiling => "`retake profile`",
            _ if request.screen != Screen::default() => "the suite's `window`, `scale` or `touch`",
            _ if request.exploring.is_some() => "`retake explore`",
            _ if request.searching.is_some() => "`retake shrink` or `retake repair`",
            _ if request.filming.is_some() => "`retake film`",
            _ if matches!(request.mode, Mode::Shell { .. }) => "`retake shell`",
            _ if least_version > 2 => {
                "a newer element or attribute of the replay, such as <Baseline>, <Call> or `role`"
            }
            (true, _) => r#"the suite's display="true""#,
            (false, true) => r#"the suite's render-world="always""#,
            (false, false) => "an event of the replay, such as a pad's control with a number above 255",
        };
        Self { least_version, feature }
    }

    /// Each version only appends to the one before, so a released game goes on working with a newer harness.
    fn check(self, version: u32) -> Result<(), Ending> {
        if !(1..=protocol::VERSION).contains(&version) {
            return Err(Ending::OtherProtocol(version));
        }
        if version < self.least_version { Err(Ending::HooksTooOld(self.feature)) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use retake_format::model::{Replay, Settings};

    use super::*;

    #[test]
    fn an_older_game_is_served_unless_it_would_miss_a_setting() {
        let plain = Request::test(Replay::new(Settings::default()));
        let display = Request { display: true, ..plain.clone() };
        let render_world = Request { render_world: true, ..plain.clone() };
        for (game, request, expected) in [
            (0, &plain, Err(Ending::OtherProtocol(0))),
            (1, &plain, Ok(())),
            (1, &display, Err(Ending::HooksTooOld(r#"the suite's display="true""#))),
            (1, &render_world, Err(Ending::HooksTooOld(r#"the suite's render-world="always""#))),
            (2, &display, Ok(())),
            (protocol::VERSION, &render_world, Ok(())),
            (protocol::VERSION + 1, &plain, Err(Ending::OtherProtocol(protocol::VERSION + 1))),
        ] {
            assert_eq!(Needs::of(request).check(game), expected, "version {game}");
        }
    }
}
