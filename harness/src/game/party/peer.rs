//! One peer, from its first start to its last end: telling it what to do, and hearing it out.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use retake_format::model::{Casting, Cue, Date, MAX_FRAMES};
use retake_format::suite;
use retake_protocol::{
    Command, Continuation, Direction, Job, Packet, Parting, PeerReading, PeerReport, Remembered, Report,
};
use xxhash_rust::xxh64::xxh64;

use super::gathering::Gathering;
use super::network::Network;
use crate::game::ending::{Ending, ProcessFailure};
use crate::game::instance::Instance;
use crate::game::launch::{Entropy, Launch};
use crate::game::output::label_of;
use crate::game::running::GameEvent;

/// Each peer's clock is so much ahead of that of the one before, since games take their ids from it.
const CLOCK_SKEW: Duration = Duration::from_millis(1);

/// What all peers share.
pub(super) struct World<'a> {
    pub(super) frame: u64,
    pub(super) network: Network,
    pub(super) gathering: Gathering<'a>,
    /// The last value that any peer has kept under each name.
    pub(super) remembered: BTreeMap<String, Remembered>,
    pub(super) began: Instant,
    /// Why the peers must begin again, with real sockets.
    pub(super) bypass: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It has yet to answer.
    Busy,
    /// Between two Updates.
    Waiting,
    /// In the middle of an Update, for the network.
    Blocked,
    Gone,
}

pub(super) struct Peer {
    pub(super) name: String,
    /// In the suite.
    pub(super) number: usize,
    pub(super) casting: Casting,
    pub(super) game: Instance,
    pub(super) standing: Standing,
    /// The one on which it has last waited. It is behind that of all if it has been blocked.
    pub(super) frame: u64,
    /// The frame of all on which it has last waited, or started.
    pub(super) last_seen: u64,
    /// Whether an event has found it unable to listen.
    pub(super) is_wanted: bool,
    /// Whether it has been blocked while it was catching up, and so may never do that.
    pub(super) falls_behind: bool,
    pub(super) has_failed: bool,
    /// Whether its process has yet to be sent the present casting.
    pub(super) has_old_casting: bool,
    pub(super) parting: Option<Parting>,
    /// How many of its cues have begun and not ended.
    pub(super) running_cues: usize,
    pub(super) ended_cues: Vec<usize>,
    /// What has arrived while it was held.
    pub(super) inbox: Vec<Packet>,
    pub(super) reading: Option<PeerReading>,
    remembered: BTreeMap<String, Remembered>,
    clipboard: String,
    /// What its clock would have read on frame 0.
    origin: Duration,
    /// As it is for the whole replay.
    job: Job,
    is_within_line: bool,
}

impl Peer {
    /// `whole` is the launch of the replay, and `rank` counts the peers that have started before.
    pub(super) fn new(whole: &Launch, casting: Casting, number: usize, rank: usize) -> io::Result<Self> {
        let settings: &suite::Peer = &whole.suite.peers[number];
        let (game, suite) = (whole.game.for_peer(settings), whole.suite.for_peer(settings));
        let own_seed = |seed: u64| xxh64(settings.name.as_bytes(), seed);
        let entropy = Entropy { seed: own_seed(whole.entropy.seed), ..whole.entropy };
        let mut launch = Launch { game, suite, entropy, encoded: None, ..whole.clone() };
        launch.request.is_peer = true;
        launch.request.real_pace |= whole.obstacle_to_virtual_network().is_some();
        launch.request.replay = casting.replay.clone();
        let origin = whole.request.replay.settings.date.unwrap_or(Date::DEFAULT).0 + CLOCK_SKEW * rank as u32;
        let (ended_cues, remembered, clipboard) = Default::default();
        Ok(Self {
            name: settings.name.clone(),
            number,
            casting,
            game: Instance::new(launch)?,
            standing: Standing::Gone,
            frame: 0,
            last_seen: 0,
            is_wanted: false,
            falls_behind: false,
            has_failed: false,
            has_old_casting: false,
            parting: None,
            running_cues: 0,
            ended_cues,
            inbox: Vec::new(),
            reading: None,
            remembered,
            clipboard,
            origin,
            job: whole.request.job.clone(),
            is_within_line: false,
        })
    }

    /// Starts a process on the present frame. `date` sets its clock.
    pub(super) fn start(&mut self, world: &mut World<'_>, date: Option<Date>) -> io::Result<()> {
        let is_recorded = self.game.launch.recorded_peer.as_ref() == Some(&self.name);
        let request = &mut self.game.launch.request;
        request.replay.clone_from(&self.casting.replay);
        let settings = &mut request.replay.settings;
        let elapsed = settings.step().saturating_mul(world.frame as u32);
        self.origin = date.map_or(self.origin, |date| date.0.saturating_sub(elapsed));
        (settings.date, settings.frames) = (Some(date.unwrap_or(Date(self.origin + elapsed))), 0);
        settings.seed = xxh64(self.name.as_bytes(), settings.seed);
        let is_followed = self.casting.cues.values().flatten().any(|cue| matches!(cue, Cue::Restart(_)));
        let (first_frame, clipboard) = (world.frame, self.clipboard.clone());
        request.continuation = Continuation { first_frame, remembered: Vec::new(), clipboard, is_followed };
        request.job = match self.job.clone() {
            // The others play their parts with no window, and past any failure, so that no play is lost to one.
            Job::Record if !is_recorded => Job::Inspect { frame: MAX_FRAMES, gameplay_only: true },
            Job::Inspect { gameplay_only, .. } => Job::Inspect { frame: MAX_FRAMES, gameplay_only },
            Job::Play { skip_to, speed } => Job::Play { skip_to: skip_to.saturating_sub(first_frame), speed },
            job => job,
        };
        let course = world.gathering.course(&self.name);
        if request.probe.frame_checksums {
            course.checksums.resize(first_frame as usize, 0);
        }
        self.game.playback.forget_process();
        (self.game.is_cancelled, self.game.playback.time) = (false, world.began.elapsed());
        (self.standing, self.frame, self.last_seen) = (Standing::Busy, first_frame, first_frame);
        (self.parting, self.running_cues, self.has_old_casting, self.falls_behind) = Default::default();
        self.game.start_part()
    }

    pub(super) fn command(&mut self, command: &Command) -> io::Result<()> {
        self.standing = Standing::Busy;
        self.game.send(command)
    }

    pub(super) fn direct(&mut self, direction: Direction) -> io::Result<()> {
        if let Direction::Part(parting) = direction {
            self.parting = Some(parting);
        }
        self.command(&Command::Peer(direction))
    }

    /// Its own values come before the others' of the same name.
    pub(super) fn memories(&self, world: &World<'_>) -> Vec<(String, Remembered)> {
        let mut all = world.remembered.clone();
        all.extend(self.remembered.clone());
        Vec::from_iter(all)
    }

    /// Hears it until it needs an answer or has gone. After the `deadline` it may be left busy.
    pub(super) fn hear_out(&mut self, world: &mut World<'_>, deadline: Option<Instant>) -> io::Result<()> {
        while self.standing == Standing::Busy {
            let event = self.game.next_event()?;
            if let Some(refusal) = self.game.host.bypass() {
                let (peer, thread, port) = (&self.name, &refusal.thread, refusal.place.port());
                world.bypass.get_or_insert_with(|| format!(
                    "`{thread}` in `{peer}` uses port {port} past the C library or from a process of its own, as async-io and smol do"
                ));
            }
            self.game.is_cancelled |= world.bypass.is_some() || world.gathering.holder.has_cancelled();
            match event {
                Some(GameEvent::Report(report)) => self.hear(world, report)?,
                Some(GameEvent::Output(text)) => {
                    world.gathering.holder.tell(GameEvent::Output(self.labelled(&text)))
                }
                Some(_) if deadline.is_some_and(|deadline| deadline <= Instant::now()) => break,
                Some(_) => {}
                None => self.conclude(world),
            }
        }
        Ok(())
    }

    fn hear(&mut self, world: &mut World<'_>, report: Report) -> io::Result<()> {
        match report {
            Report::Peer(PeerReport::Traffic(traffic)) => {
                world.network.take(self.number, traffic, world.frame)
            }
            Report::Peer(PeerReport::Waiting(frame, traffic)) => {
                world.network.take(self.number, traffic, world.frame);
                (self.standing, self.frame, self.last_seen) = (Standing::Waiting, frame, world.frame);
            }
            Report::Peer(PeerReport::Blocked) => self.standing = Standing::Blocked,
            Report::Peer(PeerReport::Bind(binding)) => {
                self.direct(Direction::Bound(world.network.bind(self.number, binding, world.frame)))?;
            }
            Report::Peer(PeerReport::CueEnded(index)) => {
                self.ended_cues.push(index);
                self.running_cues = self.running_cues.saturating_sub(1);
            }
            Report::Peer(PeerReport::Reading(reading)) => self.reading = Some(reading),
            Report::Peer(PeerReport::HasRealSockets) if self.game.launch.seal().has_virtual_network => {
                world.bypass =
                    Some(format!("`{}` is not built for Linux with a shared GNU C library", self.name));
            }
            Report::Remembered(name, value) => {
                world.remembered.insert(name.clone(), value.clone());
                self.remembered.insert(name, value);
            }
            Report::Clipboard(text) => self.clipboard = text,
            Report::Finished(_) => self.game.is_cancelled |= self.parting == Some(Parting::Kill),
            // As in a game by itself, nothing counts after a panic.
            Report::Failure(_) if self.game.playback.panic.is_some() => {}
            report => {
                self.has_failed |= matches!(report, Report::Failure(_));
                world.gathering.hear(&self.name, report);
            }
        }
        Ok(())
    }

    fn labelled(&mut self, text: &[u8]) -> Vec<u8> {
        let (mut labelled, label) = (Vec::new(), label_of(&self.name));
        for line in text.split_inclusive(|byte| *byte == b'\n') {
            if !std::mem::replace(&mut self.is_within_line, !line.ends_with(b"\n")) {
                labelled.extend_from_slice(label.as_bytes());
            }
            labelled.extend_from_slice(line);
        }
        labelled
    }

    /// Ends its process, whatever that is doing.
    pub(super) fn stop(&mut self, world: &mut World<'_>) -> io::Result<()> {
        while self.standing != Standing::Gone {
            (self.standing, self.game.is_cancelled) = (Standing::Busy, true);
            self.hear_out(world, None)?;
        }
        Ok(())
    }

    pub(super) fn stop_for(&mut self, world: &mut World<'_>, failure: ProcessFailure) -> io::Result<()> {
        world.gathering.take_process_failure(&self.name, failure, &self.game.playback, world.frame);
        world.gathering.playback.ending = Ending::Stalled(self.game.launch.stall);
        self.stop(world)
    }

    /// Its process has gone.
    fn conclude(&mut self, world: &mut World<'_>) {
        self.standing = Standing::Gone;
        world.network.close_all(self.number, world.frame);
        let (own, gathering) = (&mut self.game.playback, &mut world.gathering);
        if let Some(failure) = own.process_failure() {
            gathering.take_process_failure(&self.name, failure, own, world.frame);
        }
        let is_over = self.parting == Some(Parting::HandOver);
        let was_expected =
            self.parting.is_some() || own.final_summary().is_some_and(|summary| summary.exit.is_some());
        self.frame =
            own.frame.unwrap_or(self.frame).max(own.summary.as_ref().map_or(0, |summary| summary.frames));
        if let Some(summary) = own.summary.take() {
            gathering.take_summary(&self.name, summary);
        }
        if is_over || !was_expected {
            gathering.stop_at(world.frame);
        }
        for hint in own
            .hints
            .drain(..)
            .filter(|hint| !gathering.playback.hints.iter().any(|known| known.ends_with(hint)))
            .collect::<Vec<_>>()
        {
            gathering.playback.take_hint(&format!("{}: {hint}", self.name));
        }
        own.captures.clear();
    }
}
