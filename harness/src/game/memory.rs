//! A transport of channels in memory, whose game is a thread.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use retake_protocol as protocol;
use retake_protocol::{Assembler, Report, Request};

use super::transport::{Connection, Transport};

/// A game's version, the way to it and the way from it.
type Greeting = (u32, Sender<Vec<u8>>, Receiver<Vec<u8>>);

pub(super) struct MemoryTransport {
    /// `None` cancels the wait.
    greetings: Mutex<Receiver<Option<Greeting>>>,
    greeter: Sender<Option<Greeting>>,
    frame: Mutex<Option<u64>>,
}

/// The game's end of a [`MemoryTransport`].
pub(super) struct GameEnd {
    transport: Arc<MemoryTransport>,
    requests: Receiver<Vec<u8>>,
    reports: Sender<Vec<u8>>,
}

impl MemoryTransport {
    pub(super) fn new() -> Arc<Self> {
        let (greeter, greetings) = mpsc::channel();
        Arc::new(Self { greetings: Mutex::new(greetings), greeter, frame: Mutex::default() })
    }

    /// Connects as a game that speaks this version.
    pub(super) fn connect(self: Arc<Self>, version: u32) -> GameEnd {
        let ((request_sender, requests), (reports, report_receiver)) = (mpsc::channel(), mpsc::channel());
        self.greeter.send(Some((version, request_sender, report_receiver))).unwrap();
        GameEnd { transport: self, requests, reports }
    }
}

impl Transport for MemoryTransport {
    fn accept(&self) -> Option<Connection> {
        let (version, requests, reports) = self.greetings.lock().ok()?.recv().ok()??;
        let sender = Box::new(move |piece: &[u8]| requests.send(piece.to_vec()).is_ok());
        Some(Connection { version, sender, pieces: Box::new(reports.into_iter()) })
    }

    fn cancel_accept(&self) {
        self.greeter.send(None).unwrap();
    }

    fn frame(&self) -> Option<u64> {
        *self.frame.lock().unwrap()
    }
}

impl GameEnd {
    /// Waits for a request. Gives nothing once the harness has hung up.
    pub(super) fn request(&self) -> Option<Request> {
        let mut assembler = Assembler::default();
        self.requests.iter().find_map(|piece| assembler.push(&piece).unwrap())
    }

    pub(super) fn report(&self, report: &Report) {
        for piece in protocol::pieces(report).unwrap() {
            self.send_piece(piece);
        }
    }

    pub(super) fn send_piece(&self, piece: Vec<u8>) {
        self.reports.send(piece).unwrap();
    }

    pub(super) fn reach_frame(&self, frame: u64) {
        *self.transport.frame.lock().unwrap() = Some(frame);
    }
}
