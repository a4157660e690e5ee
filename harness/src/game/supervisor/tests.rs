//! The supervisor, against games that are threads.

use retake_format::model::{Level, Replay, Settings};
use retake_protocol::{LogLine, VERSION};

use super::*;
use crate::game::memory::MemoryTransport;

const NEVER: Duration = Duration::from_secs(3600);

/// Larger than one piece.
fn request() -> Request {
    let options = vec![("text".to_owned(), "x".repeat(200_000))];
    Request::test(Replay::new(Settings { options, ..Settings::default() }))
}

/// `game` gets the transport, and a channel on which it learns that it is killed.
fn supervise(connect_timeout: Duration, game: fn(Arc<MemoryTransport>, Receiver<()>)) -> Playback {
    let (transport, (killer, killed)) = (MemoryTransport::new(), mpsc::channel());
    let games_transport = transport.clone();
    let game = thread::spawn(move || game(games_transport, killed));
    let process = Process {
        wait: Box::new(|| {
            game.join().map(|()| ExitStatus::default()).map_err(|_| io::Error::other("it panicked"))
        }),
        kill: Box::new(move || killer.send(()).unwrap_or_default()),
    };
    let watchdog = Watchdog::new(Instant::now(), None, connect_timeout, false);
    let mut playback = Playback::example(Ending::Cancelled);
    playback.connected = false;
    let mut supervisor = Supervisor::new(transport, process, watchdog, &request(), None).unwrap();
    playback.ending = loop {
        match supervisor.poll(&mut playback, false).unwrap() {
            Polled::Report(report) => playback.take(&report),
            Polled::Tick => {}
            Polled::Gone(ending) => break ending,
        }
    };
    playback
}

fn log(level: Level, target: &str, message: &str) -> Report {
    Report::Log(LogLine {
        frame: 0,
        level,
        target: target.into(),
        message: message.into(),
        is_allowed: false,
        peer: None,
    })
}

#[test]
fn all_that_a_game_sent_is_read_after_it_has_gone() {
    let playback = supervise(NEVER, |transport, _| {
        let game = transport.connect(VERSION);
        assert!(game.request() == Some(request()));
        for checksum in 0..1000 {
            game.report(&Report::FrameChecksums(vec![checksum]));
        }
        game.reach_frame(999);
        game.report(&Report::Finished(Box::default()));
    });
    assert_eq!(playback.checksums, Vec::from_iter(0..1000));
    assert_eq!((playback.finished, playback.frame), (true, Some(999)));
    assert_eq!(playback.ending, Ending::Exited(ExitStatus::default()));
}

#[test]
fn what_comes_after_the_last_report_and_the_exit_is_read_too() {
    let playback = supervise(NEVER, |transport, killed| {
        let game = transport.connect(VERSION);
        game.report(&Report::Finished(Box::default()));
        thread::spawn(move || {
            // This ends when the supervisor has seen the exit.
            assert!(killed.recv().is_err());
            game.report(&Report::Panic { message: "late".into(), location: None, frame: 0 });
        });
    });
    assert!(playback.summary.is_some());
    assert_eq!(playback.panic.unwrap().message, "late");
}

#[test]
fn a_game_that_never_connects_is_not_waited_for() {
    let gone = supervise(NEVER, |_, _| {});
    assert_eq!((gone.connected, gone.ending), (false, Ending::Exited(ExitStatus::default())));
    let silent = supervise(Duration::ZERO, |_, killed| killed.recv().unwrap());
    assert_eq!(silent.ending, Ending::NeverConnected(Duration::ZERO));
}

#[test]
fn a_game_that_cannot_be_understood_is_killed() {
    let newer = supervise(NEVER, |transport, killed| {
        assert!(transport.connect(VERSION + 1).request().is_none());
        killed.recv().unwrap();
    });
    assert_eq!((newer.connected, newer.ending), (false, Ending::OtherProtocol(VERSION + 1)));
    let garbling = supervise(NEVER, |transport, killed| {
        transport.connect(VERSION).send_piece(vec![1, 0xff, 0xff, 0xff]);
        killed.recv().unwrap();
    });
    assert!(matches!(garbling.ending, Ending::Garbled(_)), "{:?}", garbling.ending);
}

#[test]
fn each_hint_is_kept_once_and_apart_from_the_log() {
    let playback = supervise(NEVER, |transport, _| {
        let game = transport.connect(VERSION);
        for (target, message) in
            [("retake::hint", "a"), ("game", "b"), ("retake::hint", "a"), ("retake::hint", "c")]
        {
            game.report(&log(Level::Info, target, message));
        }
    });
    assert_eq!(playback.hints, ["a", "c"]);
    assert_eq!(Vec::from_iter(playback.log.iter().map(|line| &line.message)), ["b"]);
}
