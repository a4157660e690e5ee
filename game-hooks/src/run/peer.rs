//! A run as one peer of several: what it does while it waits on a frame.

use retake_protocol::{Command, Direction, Parting, PeerReport, Report};

use super::Run;
use crate::stage::Stage;
use crate::{host, seal};

impl Run {
    /// Tells the harness that it waits.
    pub(super) fn announce_wait(&self, frame: u64) {
        self.link.send(&Report::Peer(PeerReport::Waiting(frame, seal::take_traffic())));
    }

    /// For a frame that a person plays: returns when the other peers have come as far.
    pub(crate) fn keep_in_step(&mut self, frame: u64, stage: &dyn Stage) {
        while self.player.is_peer() {
            self.announce_wait(frame);
            match self.link.command(None) {
                Some(Command::Peer(read @ Direction::Read(_))) => self.follow(read, stage),
                Some(Command::Peer(Direction::Advance(packets, _))) => return seal::deliver(packets),
                _ => return,
            }
        }
    }

    pub(super) fn follow(&mut self, direction: Direction, stage: &dyn Stage) {
        match direction {
            Direction::Cue { index, around, remembered } => self.player.cue(index, around, remembered),
            Direction::Read(compared) => {
                self.link.send(&Report::Peer(PeerReport::Reading(self.player.read(
                    stage,
                    &compared,
                    self.link.frame(),
                ))));
            }
            Direction::Learn(replay) => self.player.learn(*replay),
            Direction::Advance(packets, _) => {
                seal::deliver(packets);
                self.player.release();
            }
            Direction::Part(parting) => {
                self.is_to_be_killed = parting == Parting::Kill;
                self.player.part(parting);
            }
            Direction::Bound(_) => {}
        }
    }

    /// A game that is killed runs no destructor, and says no goodbye.
    pub(super) fn await_kill(&self) {
        if self.is_to_be_killed {
            host::sleep(std::time::Duration::MAX);
        }
    }
}
