//! The transport to a harness whose page the game runs in.

use std::error::Error;

use retake_protocol as protocol;
use retake_protocol::{Assembler, Report, Request};

use super::transport::Transport;
use crate::page;

pub(super) struct Page;

impl Page {
    /// `None` in ordinary play.
    pub(super) fn find() -> Option<Result<Self, Box<dyn Error>>> {
        page::is_awake().then_some(Ok(Self))
    }
}

impl Transport for Page {
    fn receive_request(&mut self) -> Result<Request, Box<dyn Error>> {
        page::call("greet", &protocol::VERSION.to_le_bytes());
        let mut assembler = Assembler::default();
        loop {
            if let Some(request) =
                assembler.push(&page::ask("receive", &[]).ok_or("the request is cut short")?)?
            {
                return Ok(request);
            }
        }
    }

    fn send(&self, report: &Report) {
        for piece in &protocol::pieces(report).unwrap_or_default() {
            page::call("send", piece);
        }
        // A game on a callback of its own has no exit but this.
        if matches!(report, Report::Finished(_)) {
            page::call("finish", &[]);
        }
    }

    fn show_progress(&self, frame: u64) {
        page::call("frame", &frame.to_le_bytes());
    }
}
