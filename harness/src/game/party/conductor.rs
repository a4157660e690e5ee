//! The playing of a replay with peers, from the start of the first to the playback of all.

use std::collections::VecDeque;
use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use retake_format::model::{Action, CheckSame, Date, MAX_FRAMES, Replay};
use retake_format::source::Place;
use retake_format::timeline::Timeline;
use retake_protocol::{Bar, Command, Failure, Job, Problem, Report, Site};

use super::Holder;
use super::events::Active;
use super::gathering::Gathering;
use super::network::Network;
use super::peer::{Peer, Standing, World};
use super::roster::{UnknownPeer, unknown_peers};
use crate::game::launch::Launch;
use crate::game::playback::{Expectations, Playback};
use crate::game::scratch::Scratch;
use crate::game::serial::lock_file;
use crate::game::watchdog::TICK;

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
    pub(super) pace: Option<Instant>,
    /// The frame to wait on, before the replay's end.
    hold: Option<u64>,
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
        let hold = launch.request.probe.hold;
        Self { launch, replay, world, peers, bars, overdue: None, error: None, pace: None, hold }
    }

    pub(super) fn fps(&self) -> u32 {
        self.replay.settings.fps
    }

    pub(super) fn is_abandoned(&self) -> bool {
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
                    self.ask(&Command::Look)?;
                    self.world.gathering.stop_at(frame);
                    break;
                }
                Job::Shell { .. } if timeline.has_ended() => match self.await_line()? {
                    true => timeline = self.timeline(),
                    false => break,
                },
                Job::Shell { .. } => match self.hold_if_due()? {
                    true => self.advance()?,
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
        if let Some(UnknownPeer { place, reason, remedy }) =
            unknown_peers(&self.replay, &self.launch.suite).into_iter().next()
        {
            let problem = Problem::Unplayable { reason, remedy: Some(remedy) };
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

    /// Puts a question to each peer that can answer it.
    fn ask(&mut self, question: &Command) -> io::Result<()> {
        let is_meant = |peer: &Peer| !matches!(question, Command::Point(Some(name), _) if *name != peer.name);
        for peer in self.peers.iter_mut().filter(|peer| peer.standing == Standing::Waiting && is_meant(peer))
        {
            peer.command(question)?;
            peer.hear_out(&mut self.world, None)?;
        }
        Ok(())
    }

    /// Says whether to play on.
    fn hold_if_due(&mut self) -> io::Result<bool> {
        while self.hold.is_some_and(|hold| hold <= self.world.frame) {
            self.world.gathering.pass_on(Report::Held(self.world.frame));
            match self.world.gathering.holder.next_command() {
                Some(Command::RunTo(next)) => self.hold = Some(next),
                Some(question) => self.ask(&question)?,
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// In a shell. Says whether there is more to play.
    fn await_line(&mut self) -> io::Result<bool> {
        self.hold = None;
        loop {
            self.world.gathering.pass_on(Report::Paused(self.world.frame));
            match self.world.gathering.holder.next_command() {
                Some(question @ (Command::Look | Command::Show | Command::Point(..))) => {
                    self.ask(&question)?
                }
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

    fn close(mut self) -> io::Result<Playback> {
        let World { frame, network, mut gathering, began, .. } = self.world;
        // Reports show the end of the output, so that of the peer at fault comes last.
        let failure = gathering.playback.failures.first().and_then(|failure| failure.site.peer.clone());
        let culprit = failure.or(gathering.playback.failed_peer.as_ref().map(|(name, _)| name.clone()));
        self.peers.sort_by_key(|peer| Some(&peer.name) == culprit.as_ref());
        // It is there even if no peer has started.
        gathering.playback.scratch.open_output()?;
        for peer in &self.peers {
            gathering.take_output(&peer.name, &peer.game.playback)?;
        }
        for hint in network.hints() {
            gathering.playback.take_hint(&hint);
        }
        if let Some(obstacle) = self.launch.obstacle_to_virtual_network() {
            let network = self.replay.events().find(|event| matches!(event.action, Action::Network(_)));
            let lost = if network.is_some() { ". So <Network> had no effect" } else { "" };
            let warning = format!("the peers ran in real time on real ports, since {obstacle}{lost}");
            let place = network.map_or(self.replay.settings.place, |event| event.place);
            gathering.playback.take_hint(&warning);
            gathering.playback.unapplied_network =
                network.map(|_| format!("<Network> cannot be applied, since {obstacle}"));
            gathering.summary.warnings.push((Site::at(place), warning));
        }
        gathering.summary.bars.extend(self.bars);
        (gathering.playback.traffic, gathering.playback.time) = (network.traffic(), began.elapsed());
        Ok(gathering.close(frame))
    }
}
