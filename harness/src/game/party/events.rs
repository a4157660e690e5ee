//! What the events outside any `<On>` do on a frame, and how an `<On>` is handed to its peer.

use std::io;

use retake_format::model::{Action, Cue, Event, Restart, Start};
use retake_format::source::Place;
use retake_format::timeline::{DueEvent, Executor, Progress};
use retake_protocol::{Bar, Direction, Failure, Job, Lane, Parting, Problem, Report, SearchReport, Site};

use super::conductor::Conductor;
use super::peer::Standing;
use super::sameness::Comparing;

/// Of the conductor's own events. Peers keep as many each.
const MOST_BARS: usize = 3000;

/// An event that has begun.
#[derive(Default)]
pub(super) struct Active {
    /// Of an `<On>`: how many of its cues have ended, and whether the next has been given.
    cues: usize,
    is_given: bool,
    comparing: Comparing,
}

pub(super) fn unplayable(reason: String, remedy: &str) -> Problem {
    Problem::Unplayable { reason, remedy: Some(remedy.to_owned()) }
}

impl Executor for Conductor<'_> {
    type Active = Active;

    fn begin(&mut self, due: &DueEvent<'_>) -> Active {
        self.tell_of_beginning(due.event.place);
        Active::default()
    }

    fn play(&mut self, active: &mut Active, due: &DueEvent<'_>) -> Progress {
        if self.is_stopping() {
            return Progress::Waiting;
        }
        let progress = match &due.event.action {
            Action::On { peer } => self.on(active, due, peer),
            Action::CheckSame(check) => self.check_same(&mut active.comparing, due, check),
            Action::Network(network) => {
                self.world.network.set(network);
                Ok(Progress::Ended)
            }
            Action::Wait { duration } if self.world.frame - due.started < *duration => Ok(Progress::Running),
            // The timeline plays what the last two hold.
            Action::Wait { .. } | Action::Strip { .. } | Action::Parallel => Ok(Progress::Ended),
            _ => Ok(self
                .fail(due.site(), unplayable("no peer is to play this".to_owned(), "put it inside an <On>"))),
        };
        progress.unwrap_or_else(|error| {
            self.error = Some(error);
            Progress::Waiting
        })
    }

    fn end(&mut self, _: Active, due: &DueEvent<'_>) {
        self.add_bar_of(due);
    }
}

impl Conductor<'_> {
    pub(super) fn add_bar_of(&mut self, due: &DueEvent<'_>) {
        let (Event { place, action, .. }, depth) = (due.event, Lane::Strip(due.around.len() as u8));
        let (lane, label) = match action {
            Action::Strip { include, .. } => (depth, include.as_deref().unwrap_or("EventStrip").to_owned()),
            Action::Parallel => (depth, "Parallel".to_owned()),
            Action::CheckSame(check) => (Lane::Checks, format!("CheckSame {}", check.compared)),
            Action::Network(_) => {
                let element = retake_format::event_to_xml(Start::After(0), action, self.fps());
                (Lane::State, element.trim_matches(['<', '/', '>']).to_owned())
            }
            _ => return,
        };
        let end = self.world.gathering.failed.unwrap_or(self.world.frame);
        self.add_bar(Bar { place: *place, lane, label, start: due.started, end, peer: None });
    }

    fn tell_of_beginning(&mut self, place: Place) {
        if matches!(self.launch.request.job, Job::Search(_)) && !self.is_stopping() {
            self.world.gathering.pass_on(Report::Search(SearchReport::Began(self.world.frame, vec![place])));
        }
    }

    fn add_bar(&mut self, bar: Bar) {
        if self.bars.len() == MOST_BARS {
            self.bars.pop_front();
        }
        self.bars.push_back(bar);
    }

    fn fail(&mut self, site: Site, problem: Problem) -> Progress {
        self.world.gathering.fail(Failure::new(site, self.world.frame, problem));
        Progress::Ended
    }

    fn on(&mut self, active: &mut Active, due: &DueEvent<'_>, name: &str) -> io::Result<Progress> {
        let rank = self.started(name)?;
        let site = |place: Place| Site { peer: Some(name.to_owned()), ..Site::inside(place, due.around) };
        loop {
            if self.is_stopping() {
                return Ok(Progress::Running);
            }
            let peer = &mut self.peers[rank];
            let cues = due.id.of(&self.replay).children.and_then(|inside| peer.casting.cues.get(&inside));
            let Some(&cue) = cues.and_then(|cues| cues.get(active.cues)) else {
                let is_persons =
                    self.launch.request.job == Job::Record && due.id.of(&self.replay).children.is_none();
                return if is_persons { self.hand_over(rank) } else { Ok(Progress::Ended) };
            };
            let is_gone = peer.standing == Standing::Gone;
            let has_ended = match cue {
                Cue::Play(index) => {
                    let ended = peer.ended_cues.iter().position(|ended| active.is_given && *ended == index);
                    ended.map(|at| peer.ended_cues.remove(at)).is_some()
                }
                Cue::Kill(_) => is_gone,
                // No two of its processes have a frame in common.
                Cue::Restart(_) if is_gone && peer.frame >= self.world.frame => return Ok(Progress::Running),
                Cue::Restart(_) => is_gone,
            };
            if has_ended {
                self.end_cue(rank, cue)?;
                (active.cues, active.is_given) = (active.cues + 1, false);
            } else if is_gone {
                let remedy = "put <Restart/> first in this <On>, to start it again";
                return Ok(
                    self.fail(site(due.event.place), unplayable("its process has ended".to_owned(), remedy))
                );
            } else if active.is_given {
                return Ok(Progress::Running);
            } else if peer.standing != Standing::Waiting {
                peer.is_wanted = true;
                return Ok(Progress::Running);
            } else if let (Cue::Kill(place) | Cue::Restart(Restart { place, .. }), 1..) =
                (cue, peer.running_cues)
            {
                let reason = "another <On> of this peer is still being played".to_owned();
                return Ok(self.fail(
                    site(place),
                    unplayable(reason, "nothing goes on across the end of a process; let that end first"),
                ));
            } else {
                active.is_given = true;
                self.give(rank, cue, due.around)?;
            }
        }
    }

    /// Under `retake record`, a person plays the `<On>` that has no strip, until the game ends.
    fn hand_over(&mut self, rank: usize) -> io::Result<Progress> {
        let peer = &mut self.peers[rank];
        if peer.standing == Standing::Gone
            || peer.parting.is_none() && !self.world.gathering.playback.failures.is_empty()
        {
            self.world.gathering.stop_at(self.world.frame);
        } else if peer.standing == Standing::Waiting && peer.parting.is_none() {
            peer.direct(Direction::Part(Parting::HandOver))?;
            self.hear_out(rank)?;
        }
        Ok(Progress::Running)
    }

    fn give(&mut self, rank: usize, cue: Cue, around: &[Place]) -> io::Result<()> {
        let (peer, world) = (&mut self.peers[rank], &mut self.world);
        if std::mem::take(&mut peer.has_old_casting) {
            peer.direct(Direction::Learn(Box::new(peer.casting.replay.clone())))?;
            peer.hear_out(world, None)?;
        }
        peer.direct(match cue {
            Cue::Play(index) => {
                Direction::Cue { index, around: around.to_vec(), remembered: peer.memories(world) }
            }
            Cue::Kill(_) => Direction::Part(Parting::Kill),
            Cue::Restart(_) => Direction::Part(Parting::Restart),
        })?;
        peer.running_cues += usize::from(matches!(cue, Cue::Play(_)));
        self.hear_out(rank)
    }

    fn end_cue(&mut self, rank: usize, cue: Cue) -> io::Result<()> {
        let (place, label) = match cue {
            Cue::Play(_) => return Ok(()),
            Cue::Kill(place) => (place, "Kill".to_owned()),
            Cue::Restart(restart) => (restart.place, "Restart".to_owned()),
        };
        let (peer, frame) = (Some(self.peers[rank].name.clone()), self.world.frame);
        self.add_bar(Bar { place, lane: Lane::State, label, start: frame, end: frame, peer });
        self.tell_of_beginning(place);
        let Cue::Restart(restart) = cue else { return Ok(()) };
        // It counts as a check, so that a run which stops short of it can never pass.
        self.world.gathering.summary.checks += 1;
        self.world.gathering.summary.restarts += 1;
        self.start(rank, restart.date)
    }
}
