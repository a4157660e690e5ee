//! The conversation with one game: its version, the request, and then its reports.

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::{io, thread};

use retake_format::protocol::{self, Assembler, Report, Request};

use super::Ending;
use super::transport::{Connection, Sender, Transport};

/// The first version of the protocol whose games read `display` and `render_world`. Older ones would skip
/// them without a word, since they stand at the request's end.
const FIRST_WITH_DISPLAY: u32 = 2;

/// What the supervisor of a game waits for.
pub(super) enum Event {
    /// The game speaks a version that can serve the request.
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
    events: SyncSender<Event>,
) -> io::Result<()> {
    let (pieces, new_setting) = (protocol::pieces(request).map_err(io::Error::other)?, new_setting(request));
    thread::Builder::new().spawn(move || {
        let ended = transport.accept().map_or(Ok(()), |connection| {
            check_version(connection.version, protocol::VERSION, new_setting)?;
            converse(connection, pieces, &events)
        });
        if let Err(ending) = ended {
            let _ = events.send(Event::Unusable(ending));
        }
        let _ = events.send(Event::Closed);
    })?;
    Ok(())
}

fn converse(connection: Connection, request: Vec<Vec<u8>>, events: &SyncSender<Event>) -> Result<(), Ending> {
    let Connection { sender, pieces, .. } = connection;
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

/// What the request needs [`FIRST_WITH_DISPLAY`] for, as a suite spells it.
fn new_setting(request: &Request) -> Option<&'static str> {
    let settings =
        [(request.display, r#"display="true""#), (request.render_world, r#"render-world="always""#)];
    settings.into_iter().find_map(|(is_on, spelling)| is_on.then_some(spelling))
}

/// Each version only appends to the one before, so a released game goes on working with a newer harness.
fn check_version(game: u32, harness: u32, new_setting: Option<&'static str>) -> Result<(), Ending> {
    match new_setting {
        _ if game == harness => Ok(()),
        _ if !(1..harness).contains(&game) => Err(Ending::OtherProtocol(game)),
        Some(setting) if game < FIRST_WITH_DISPLAY => Err(Ending::HooksTooOld(setting)),
        Some(_) | None => Ok(()),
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
            (1, &display, Err(Ending::HooksTooOld(r#"display="true""#))),
            (1, &render_world, Err(Ending::HooksTooOld(r#"render-world="always""#))),
            (2, &display, Ok(())),
            (3, &render_world, Ok(())),
            (4, &plain, Err(Ending::OtherProtocol(4))),
        ] {
            assert_eq!(check_version(game, 3, new_setting(request)), expected, "version {game}");
        }
    }
}
