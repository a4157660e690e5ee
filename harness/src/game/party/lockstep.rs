//! Moving all the peers on by a frame, and to their end.

use std::time::Instant;
use std::{io, thread};

use retake_protocol::{Direction, Packet, Parting, Report, Traffic};

use super::conductor::Conductor;
use super::peer::{Peer, Standing};
use super::sameness::{Agreement, Comparing};
use crate::game::ending::ProcessFailure;
use crate::game::launch::is_attended;

/// How long peers play on after a failed `<CheckSame>`, to see whether it was merely early.
const GRACE_FRAMES: u64 = 30;

impl Conductor<'_> {
    /// Runs one Update in every peer.
    pub(super) fn advance(&mut self) -> io::Result<()> {
        self.pass_frame(false)
    }

    /// With `holds`, a peer that is between two Updates stays there.
    fn pass_frame(&mut self, holds: bool) -> io::Result<()> {
        let (step, world) = (self.replay.settings.step(), &mut self.world);
        if let Some(due) = &mut self.pace {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            *due = (*due + step).max(Instant::now());
        }
        let mut arrivals = world.network.arrivals(world.frame);
        world.frame += 1;
        world.gathering.holder.show_frame(world.frame);
        for peer in &mut self.peers {
            peer.inbox.append(&mut arrivals[peer.number]);
            match peer.standing {
                Standing::Waiting if holds => {}
                Standing::Waiting | Standing::Blocked => {
                    let packets = std::mem::take(&mut peer.inbox);
                    peer.direct(Direction::Advance(packets, step))?;
                }
                Standing::Gone => {
                    let packets = std::mem::take(&mut peer.inbox);
                    let refusals = packets.iter().filter_map(Packet::refusal).map(Traffic::Sent);
                    world.network.take(peer.number, refusals.collect(), world.frame);
                }
                Standing::Busy => {}
            }
        }
        (0..self.peers.len()).try_for_each(|rank| self.catch_up(rank, holds))
    }

    /// Hears a peer's Update, and has it play those that it has missed while it was blocked.
    fn catch_up(&mut self, rank: usize, holds: bool) -> io::Result<()> {
        self.hear_out(rank)?;
        let (frame, step) = (self.world.frame, self.replay.settings.step());
        while let peer = &mut self.peers[rank]
            && peer.standing == Standing::Waiting
            && peer.frame < frame
            && !holds
            && !(peer.falls_behind && peer.is_wanted)
        {
            peer.direct(Direction::Advance(Vec::new(), step))?;
            self.hear_out(rank)?;
            let peer = &mut self.peers[rank];
            peer.falls_behind = peer.standing != Standing::Waiting || peer.falls_behind && peer.frame < frame;
        }
        let (peer, limit) = (&mut self.peers[rank], self.launch.stall);
        let is_needed = peer.is_wanted || peer.running_cues > 0 || peer.parting.is_some();
        peer.is_wanted &= peer.standing != Standing::Waiting;
        let is_stuck = peer.standing == Standing::Blocked
            && step.saturating_mul((frame - peer.last_seen) as u32) > limit;
        if is_stuck && is_needed && !is_attended(&self.launch.request.job) {
            peer.stop_for(&mut self.world, ProcessFailure::Blocked { limit, frame: peer.game.frame() })?;
        }
        Ok(())
    }

    /// After a failed check, plays on for as long as it may yet hold.
    pub(super) fn wind_down(&mut self) -> io::Result<()> {
        let Some(failed) = self
            .world
            .gathering
            .failed
            .filter(|_| !self.world.gathering.playback.expected.plays_past_failures)
        else {
            return Ok(());
        };
        let (mut active, is_open) =
            (Comparing::default(), |peer: &Peer| peer.has_failed && peer.standing != Standing::Gone);
        while (self.overdue.is_some() || self.peers.iter().any(is_open))
            && self.world.frame <= failed + GRACE_FRAMES
            && self.world.gathering.playback.failed_peer.is_none()
            && !self.is_abandoned()
        {
            self.advance()?;
            if let Some((place, check)) = self.overdue.take() {
                match self.agreement(&mut active, &check)? {
                    Agreement::Holds => {
                        self.world.gathering.pass_on(Report::HeldLater(place, self.world.frame))
                    }
                    _ => self.overdue = Some((place, check)),
                }
            }
        }
        Ok(())
    }

    /// Goes on until no peer is blocked, or one would see the others leave. Those that are not wait for it, but play a frame
    /// each second, in case it needs that.
    fn come_to_rest(&mut self) -> io::Result<()> {
        while !self.is_stopping() && self.peers.iter().any(|peer| peer.standing == Standing::Blocked) {
            for peer in &mut self.peers {
                peer.is_wanted = true;
            }
            self.pass_frame(!self.world.frame.is_multiple_of(self.fps().into()))?;
        }
        Ok(())
    }

    /// Ends every peer.
    pub(super) fn part(&mut self) -> io::Result<()> {
        self.come_to_rest()?;
        while !self.is_abandoned() && self.peers.iter().any(|peer| peer.standing != Standing::Gone) {
            let failed = self.world.gathering.failed;
            // A person has closed a window, or a peer has crashed.
            if failed.is_some() && self.launch.request.job.is_watched() {
                break;
            }
            for peer in self.peers.iter_mut().filter(|peer| peer.parting.is_none()) {
                match peer.standing {
                    Standing::Waiting => {
                        peer.direct(Direction::Part(failed.map_or(Parting::Finish, Parting::CutShort)))?
                    }
                    Standing::Blocked if failed.is_some() => peer.stop(&mut self.world)?,
                    _ => peer.is_wanted = true,
                }
            }
            (0..self.peers.len()).try_for_each(|rank| self.hear_out(rank))?;
            if self.peers.iter().any(|peer| peer.standing == Standing::Blocked) {
                self.advance()?;
            }
        }
        self.peers.iter_mut().try_for_each(|peer| peer.stop(&mut self.world))
    }
}
