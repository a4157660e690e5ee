//! The transport to a harness in the same process. It carries the same bytes as any other.

use std::error::Error;
use std::sync::{Arc, Mutex};

use retake_protocol as protocol;
use retake_protocol::{Assembler, Report, Request};

use super::Link;
use super::transport::Transport;

/// What the harness's end has received.
#[derive(Default)]
pub(crate) struct Inbox {
    pieces: Vec<Vec<u8>>,
    pub(crate) progress: Option<u64>,
}

impl Inbox {
    pub(crate) fn reports(&self) -> Vec<Report> {
        let mut assembler = Assembler::default();
        self.pieces.iter().filter_map(|piece| assembler.push(piece).unwrap()).collect()
    }
}

struct Memory {
    request: Vec<Vec<u8>>,
    inbox: Arc<Mutex<Inbox>>,
}

/// Sends a request. Gives the game's link, the request as it arrived there, and the harness's end.
pub(crate) fn connect(request: &Request) -> (Arc<Link>, Request, Arc<Mutex<Inbox>>) {
    let (link, inbox) = (Arc::new(Link::default()), Arc::default());
    let memory = Memory { request: protocol::pieces(request).unwrap(), inbox: Arc::clone(&inbox) };
    let request = link.open(memory).unwrap();
    (link, request, inbox)
}

impl Transport for Memory {
    fn receive_request(&mut self) -> Result<Request, Box<dyn Error>> {
        let mut assembler = Assembler::default();
        let request = self.request.iter().find_map(|piece| assembler.push(piece).transpose());
        Ok(request.ok_or("the request is cut short")??)
    }

    fn send(&self, report: &Report) {
        self.inbox.lock().unwrap().pieces.extend(protocol::pieces(report).unwrap());
    }

    fn show_progress(&self, frame: u64) {
        self.inbox.lock().unwrap().progress = Some(frame);
    }
}
