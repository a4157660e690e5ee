//! A game's end of a race, in which games take turns.

#[path = "../../fixtures/support/real_time.rs"]
mod real_time;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

/// A turn holds one checksum of those taken each second.
pub(crate) const FRAMES_IN_A_TURN: u32 = 60;

pub(crate) struct Runner {
    line: TcpStream,
    began: Option<Duration>,
}

impl Runner {
    pub(crate) fn join(address: &str) -> io::Result<Self> {
        Ok(Self { line: TcpStream::connect(address)?, began: None })
    }

    /// Ends a turn, and waits for the next one or for the end of the race.
    pub(crate) fn wait(&mut self) -> io::Result<()> {
        if let Some(began) = self.began {
            self.line.write_all(&(real_time::now() - began).as_secs_f64().to_le_bytes())?;
        }
        self.began = (self.line.read(&mut [0])? > 0).then(real_time::now);
        Ok(())
    }
}
