//! The frames of a replay with peers: its outer events, and then one Update in every peer at once.

use std::collections::VecDeque;
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::model::{Action, CheckSame, Date, MAX_FRAMES, Replay};
use retake_format::source::Place;
use retake_format::suggest;
use retake_format::timeline::Timeline;
use retake_protocol::{Bar, Command, Direction, Failure, Job, Parting, Problem, Report, Site};

use super::Holder;
use super::events::{Active, Agreement};
use super::gathering::Gathering;
use super::network::Network;
use super::peer::{Peer, Standing, World};
use crate::game::ending::ProcessFailure;
use crate::game::launch::{Launch, is_attended};
use crate::game::playback::{Expectations, Playback};
use crate::game::scratch::Scratch;
use crate::game::serial::lock_file;
use crate::game::watchdog::TICK;

/// How long peers play on after a failed `<CheckSame>`, to see whether it was merely early.
const GRACE_FRAMES: u64 = 30;
/// With real sockets, a peer may be waiting for another. So the others go on if it has not started or answered by then.
const REAL_START_TIME: Duration = Duration::from_secs(10);
const REAL_ANSWER_TIME: Duration = Duration::from_millis(100);

pub(super) struct Conductor<'a> {
    /// With only the settings of the replay.
    pub(super) launch: &'a Launch,
    pub(super) replay: Arc<Replay>,
    pub(super) world: World<'a>,
    /// Those that have started, in that order. A peer's place here is its *rank*.
    pub(super) peers: Vec<Peer>,
    pub(super) bars: VecDeque<Bar>,
    /// A check that has failed, but may yet turn out to have been early.
    pub(super) overdue: Option<(Place, CheckSame)>,
    pub(super) error: Option<io::Error>,
    /// When the next frame is due, if the peers have real sockets.
    pace: Option<Instant>,
}

/// Plays it on the virtual network if that can be done, and otherwise on loopback.
pub(super) fn play(mut launch: Launch, holder: &Holder) -> io::Result<Playback> {
    let expected = Expectations::of(&launch.request, launch.encoded.as_deref());
    let settings_alone = Replay::new(launch.request.replay.settings.clone());
    let replay = std::mem::replace(&mut launch.request.replay, settings_alone);
    let replay = Arc::new(launch.encoded.take().map_or(replay, |encoded| encoded.decode()));
    loop {
        let is_real = launch.obstacle_to_virtual_network().is_some();
        let _ports = is_real.then(|| await_real_ports(&launch, holder)).transpose()?;
        let playback = Playback::new(launch.game.exe.clone(), expected.clone(), Scratch::new()?);
        let mut conductor = Conductor::new(&launch, Arc::clone(&replay), Gathering::new(holder, playback));
        conductor.pace = is_real.then(Instant::now);
        conductor.conduct()?;
        match conductor.world.bypass.take() {
            Some(reason) if !is_real => _ = launch.real_network.set(reason),
            _ => return conductor.close(),
        }
    }
}

/// Two tests on real ports would join each other's games.
fn await_real_ports(launch: &Launch, holder: &Holder) -> io::Result<File> {
    let file = lock_file(&launch.game, "ports")?;
    while matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) && !holder.has_cancelled() {
        thread::sleep(TICK);
    }
    Ok(file)
}

impl<'a> Conductor<'a> {
    fn new(launch: &'a Launch, replay: Arc<Replay>, gathering: Gathering<'a>) -> Self {
        let names = launch.suite.peers.iter().map(|peer| peer.name.clone()).collect();
        let network = Network::new(names, replay.settings.seed, replay.settings.fps);
        let (remembered, peers, bars) = Default::default();
        let world = World { frame: 0, network, gathering, remembered, began: Instant::now(), bypass: None };
        Self { launch, replay, world, peers, bars, overdue: None, error: None, pace: None }
    }

    pub(super) fn fps(&self) -> u32 {
        self.replay.settings.fps
    }

    fn is_abandoned(&self) -> bool {
        self.error.is_some() || self.world.bypass.is_some() || self.world.gathering.holder.has_cancelled()
    }

    /// Whether no further event is to be played.
    pub(super) fn is_stopping(&self) -> bool {
        self.world.gathering.failed.is_some() || self.is_abandoned()
    }

    fn conduct(&mut self) -> io::Result<()> {
        let mut timeline = self.timeline();
        loop {
            timeline.play(self.world.frame, self);
            if self.is_stopping() {
                break;
            }
            let has_ended = timeline.has_ended() && self.world.frame >= self.replay.settings.frames;
            match self.launch.request.job {
                Job::Inspect { frame, .. } if frame == self.world.frame => {
                    self.look()?;
                    self.world.gathering.stop_at(frame);
                    break;
                }
                Job::Shell { .. } if timeline.has_ended() => match self.await_line()? {
                    true => timeline = self.timeline(),
                    false => break,
                },
                Job::Inspect { .. } => self.advance()?,
                _ if has_ended => break,
                _ if self.world.frame == MAX_FRAMES => {
                    let reason = format!("the replay has not ended after {MAX_FRAMES} frames");
                    let problem = Problem::Unplayable { reason, remedy: None };
                    self.world.gathering.fail(Failure::new(
                        Site::at(self.replay.settings.place),
                        MAX_FRAMES,
                        problem,
                    ));
                    break;
                }
                _ => self.advance()?,
            }
        }
        timeline.visit_running(&mut |due| {
            // A bar would say that a check had held.
            if !due.event.action.is_check() {
                self.add_bar_of(due);
            }
        });
        self.wind_down()?;
        self.part()?;
        self.error.take().map_or(Ok(()), Err)
    }

    /// For the present replay. It fails at once if that names a peer which the suite lacks.
    fn timeline(&mut self) -> Timeline<Active> {
        let known = Vec::from_iter(self.launch.suite.peers.iter().map(|peer| peer.name.as_str()));
        if let Some((name, place)) = self.replay.peers().into_iter().find(|(name, _)| !known.contains(name)) {
            let remedy = match suggest::nearest(name, known.iter().copied(), 1).first() {
                Some(near) => format!("did you mean `{near}`?"),
                None if known.is_empty() => {
                    format!(r#"run it in a suite that says how the peer starts: <Peer name="{name}"/>"#)
                }
                None => format!("the suite's peers are {}", known.join(", ")),
            };
            let problem = Problem::Unplayable {
                reason: format!("the suite has no peer named `{name}`"),
                remedy: Some(remedy),
            };
            self.world.gathering.fail(Failure::new(Site::at(place), self.world.frame, problem));
            self.world.gathering.stop_at(self.world.frame);
        }
        Timeline::new(Arc::new(self.replay.outer_events()))
    }

    /// The rank of a peer, which is started if it has never been.
    pub(super) fn started(&mut self, name: &str) -> io::Result<usize> {
        if let Some(rank) = self.peers.iter().position(|peer| peer.name == name) {
            return Ok(rank);
        }
        let number = self
            .launch
            .suite
            .peers
            .iter()
            .position(|peer| peer.name == name)
            .ok_or(io::ErrorKind::NotFound)?;
        let rank = self.peers.len();
        self.peers.push(Peer::new(self.launch, self.replay.casting(name), number, rank)?);
        self.start(rank, None).map(|()| rank)
    }

    pub(super) fn start(&mut self, rank: usize, date: Option<Date>) -> io::Result<()> {
        self.peers[rank].start(&mut self.world, date)?;
        self.peers[rank].hear_out(&mut self.world, self.pace.map(|_| Instant::now() + REAL_START_TIME))?;
        self.world.gathering.holder.show_frame(self.world.frame);
        Ok(())
    }

    pub(super) fn hear_out(&mut self, rank: usize) -> io::Result<()> {
        let deadline = self.pace.map(|_| Instant::now() + REAL_ANSWER_TIME);
        self.peers[rank].hear_out(&mut self.world, deadline)
    }

    /// Runs one Update in every peer.
    fn advance(&mut self) -> io::Result<()> {
        let (step, world) = (self.replay.settings.step(), &mut self.world);
        if let Some(due) = &mut self.pace {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            *due = (*due + step).max(Instant::now());
        }
        let mut arrivals = world.network.arrivals(world.frame);
        world.frame += 1;
        world.gathering.holder.show_frame(world.frame);
        for peer in &mut self.peers {
            let packets = std::mem::take(&mut arrivals[peer.number]);
            match peer.standing {
                Standing::Waiting | Standing::Blocked => peer.direct(Direction::Advance(packets, step))?,
                Standing::Gone => {
                    let refusals = packets
                        .iter()
                        .filter_map(|packet| packet.refusal().map(retake_protocol::Traffic::Sent));
                    world.network.take(peer.number, refusals.collect(), world.frame);
                }
                Standing::Busy => {}
            }
        }
        (0..self.peers.len()).try_for_each(|rank| self.catch_up(rank))
    }

    /// Hears a peer's Update, and has it play those that it has missed while it was blocked.
    fn catch_up(&mut self, rank: usize) -> io::Result<()> {
        self.hear_out(rank)?;
        let (frame, step) = (self.world.frame, self.replay.settings.step());
        while let peer = &mut self.peers[rank]
            && peer.standing == Standing::Waiting
            && peer.frame < frame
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

    /// Has each peer that can send its state.
    fn look(&mut self) -> io::Result<()> {
        for peer in self.peers.iter_mut().filter(|peer| peer.standing == Standing::Waiting) {
            peer.command(&Command::Look)?;
            peer.hear_out(&mut self.world, None)?;
        }
        Ok(())
    }

    /// In a shell. Says whether there is more to play.
    fn await_line(&mut self) -> io::Result<bool> {
        loop {
            self.world.gathering.pass_on(Report::Paused(self.world.frame));
            match self.world.gathering.holder.next_command() {
                Some(Command::Look) => self.look()?,
                Some(Command::Play(replay)) => {
                    for peer in &mut self.peers {
                        (peer.casting, peer.has_old_casting) = (replay.casting(&peer.name), true);
                    }
                    self.replay = Arc::new(*replay);
                    return Ok(true);
                }
                _ => return Ok(false),
            }
        }
    }

    /// After a failed check, plays on for as long as it may yet hold.
    fn wind_down(&mut self) -> io::Result<()> {
        let Some(failed) = self
            .world
            .gathering
            .failed
            .filter(|_| !self.world.gathering.playback.expected.plays_past_failures)
        else {
            return Ok(());
        };
        let (mut active, is_open) =
            (Active::default(), |peer: &Peer| peer.has_failed && peer.standing != Standing::Gone);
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

    /// Ends every peer. One that is blocked may need the others until it has gone on.
    fn part(&mut self) -> io::Result<()> {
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

    fn close(mut self) -> io::Result<Playback> {
        let World { frame, network, mut gathering, began, .. } = self.world;
        // Reports show the end of the output, so that of the peer at fault comes last.
        let failure = gathering.playback.failures.first().and_then(|failure| failure.site.peer.clone());
        let culprit = failure.or(gathering.playback.failed_peer.as_ref().map(|(name, _)| name.clone()));
        self.peers.sort_by_key(|peer| Some(&peer.name) == culprit.as_ref());
        for peer in &self.peers {
            gathering.take_output(&peer.name, &peer.game.playback)?;
        }
        for hint in network.hints() {
            gathering.playback.take_hint(&hint);
        }
        if let Some(obstacle) = self.launch.obstacle_to_virtual_network() {
            let network = self.replay.events().find(|event| matches!(event.action, Action::Network(_)));
            let lost = if network.is_some() { ", so <Network> had no effect" } else { "" };
            let warning = format!("the peers ran in real time on real ports{lost}. That is since {obstacle}");
            let place = network.map_or(self.replay.settings.place, |event| event.place);
            gathering.playback.take_hint(&warning);
            gathering.summary.warnings.push((Site::at(place), warning));
        }
        gathering.summary.bars.extend(self.bars);
        (gathering.playback.traffic, gathering.playback.time) = (network.traffic(), began.elapsed());
        Ok(gathering.close(frame))
    }
}
