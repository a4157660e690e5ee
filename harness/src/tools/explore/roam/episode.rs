//! One start of the game: the way to a situation, and the rollouts from there.

mod account;
mod moves;

use std::sync::Arc;

use fastrand::Rng;
use retake_format::model::Replay;
use retake_protocol::{Brief, Job};

use super::archive::Novelty;
use super::clip::Clip;
use super::game::ExploredGame;
use super::policy::Move;
use super::route::Start;
use super::scheduler::{Purpose, Task};
use super::symptom::Symptom;
use super::view::View;
use super::{Breakdown, RoamEvent, Shared};
use crate::base::interrupt;

/// The frames that an episode spends on rollouts, beside half as many as its route has.
const LEAST_FRAMES: u64 = 1000;
/// A rollout ends after so many moves that have shown nothing new.
const PATIENCE: std::ops::Range<u32> = 6..24;
/// Going to a screen that is known counts as so many, since other episodes set out from there.
const COST_OF_LEAVING: u32 = 8;
/// The patience where coming back takes a new process.
const PATIENCE_WITHOUT_COPIES: u32 = 80;
/// Each is a process.
const MOST_MARKS: usize = 12;
const ROLLOUTS_FROM_A_MARK: u32 = 2;
const NEW_PAIRS_TO_A_MARK: u8 = 3;
const ROLLOUTS_TO_A_PROBE: u8 = 6;
const CONTROLS_IN_A_PROBE: usize = 3;
/// In minutes of game time, beyond the start. Without a limit a route could grow for as long as the run lasts.
const LONGEST_ROUTE: u64 = 10;
/// In minutes of game time, under `--random`.
const RANDOM_PLAY: u64 = 2;

struct Episode<'c, 'a> {
    shared: &'c Shared<'a>,
    game: ExploredGame<'c>,
    start: Arc<Start>,
    random: &'c mut Rng,
    /// Those that are no clicks.
    moves: Vec<Move>,
    /// How many of the game's frames the log has been told of.
    counted_frames: u64,
}

/// The rollouts from one situation, in the game's frames.
struct Stay {
    /// No rollout starts after this. Each find puts it off.
    limit: u64,
    /// No rollout goes on after this.
    utmost: u64,
    /// How many more rollouts each of the game's marks is to have.
    marks: Vec<u32>,
}

pub(super) fn run(
    shared: &Shared<'_>,
    Task(route, purpose): Task,
    random: &mut Rng,
) -> Result<(), Breakdown> {
    let (plan, start) = (shared.plan, Arc::clone(route.start()));
    let index = start.game.unwrap_or(0);
    let (forks, stall) = {
        let log = shared.log();
        (plan.forks && log.obstacle.is_none(), log.stall(plan.hang_after))
    };
    let glance_every = matches!(purpose, Purpose::Survey).then_some(probe_length(&start));
    let launch = |replay: &Replay| {
        let mut launch = (plan.games)(index, replay);
        (launch.timeout, launch.stall, launch.backtraces) = (None, stall, false);
        launch.request.job =
            Job::Explore { brief: Box::new(Brief { glance_every, ..plan.brief.clone() }), forks };
        launch.request.dependencies.clone_from(&shared.dependencies[&index]);
        launch
    };
    let presses = shared.controls.usable(&start).into_iter().map(Move::Press);
    let moves =
        presses.chain([Move::Wait]).chain(shared.controls.has_phrases().then_some(Move::Phrase)).collect();
    let game = ExploredGame::new(&launch, &shared.is_over, route, forks, plan.hang_after);
    let mut episode = Episode { shared, game, start, random, moves, counted_frames: 0 };
    episode.run(purpose)?;
    if let Some(obstacle) = episode.game.obstacle.take()
        && shared.log().obstacle.replace(obstacle.clone()).is_none()
    {
        (plan.emit)(RoamEvent::Unforkable(obstacle));
    }
    Ok(())
}

/// A quarter of a second.
fn probe_length(start: &Start) -> u64 {
    u64::from(start.settings.fps / 4).max(2)
}

impl Episode<'_, '_> {
    fn run(&mut self, purpose: Purpose) -> Result<(), Breakdown> {
        let stretch = self.game.travel()?;
        let has_arrived = stretch.observation.is_some();
        self.take(stretch, None)?;
        let view = has_arrived.then_some(&self.game.view);
        match purpose {
            Purpose::Revisit => return Ok(()),
            _ if self.is_over() => return Ok(()),
            Purpose::Roam(Some(situation)) => self.shared.log().archive.confirm(situation, view),
            Purpose::Shortcut(situation) => {
                let mut log = self.shared.log();
                let has_worked = view.is_some_and(|view| log.archive.is_in(situation, view));
                log.scheduler.note_shortcut(has_worked);
            }
            _ => {}
        }
        match purpose {
            Purpose::Wander if has_arrived => self.play_at_random(),
            Purpose::Probe if has_arrived => self.probe().map(drop),
            Purpose::Roam(_) | Purpose::Shortcut(_) if has_arrived => self.roam(),
            _ => Ok(()),
        }
    }

    fn is_over(&self) -> bool {
        self.shared.is_over() || interrupt::requested() || self.shared.log().is_spent(self.shared.plan)
    }

    /// Whether to make many short rollouts. A run that counts frames does, so that copies change only its speed. One
    /// that counts time gets further on long ones, where each way back takes a new process.
    fn returns_often(&self) -> bool {
        self.game.forks || self.shared.plan.frames.is_some()
    }

    fn fps(&self) -> u64 {
        self.start.settings.fps.into()
    }

    /// Plays this moment with no input, and with each of a few controls. Says whether the game is back at it.
    fn probe(&mut self) -> Result<bool, Breakdown> {
        let frames = probe_length(&self.start);
        self.game.mark();
        let idle = match self.view_after(Clip::idle(frames))? {
            Some(first) => self.view_after(Clip::idle(frames))?.map(|later| [first, later]),
            None => None,
        };
        for _ in 0..CONTROLS_IN_A_PROBE {
            let Some(idle) = &idle else { break };
            if !self.go_back()? {
                return Ok(false);
            }
            let mut clip = Clip::idle(frames);
            if let Some(control) = self.any_control() {
                clip.add(0, self.shared.controls.press(control, Some(frames), &self.start, self.random));
            }
            self.game.mark();
            if let Some(pressed) = self.view_after(clip)? {
                let archive = &mut self.shared.log().archive;
                let dropped = archive.facts.probe(idle, &pressed);
                archive.forget(&dropped);
            }
        }
        self.go_back()
    }

    fn view_after(&mut self, clip: Clip) -> Result<Option<View>, Breakdown> {
        Ok(self.play(clip)?.0.map(|_| self.game.view.clone()))
    }

    fn go_back(&mut self) -> Result<bool, Breakdown> {
        Ok(!self.is_over() && self.game.back() && self.game.resume()?)
    }

    /// Makes rollouts from here, and from where they have found something new, the latest first.
    fn roam(&mut self) -> Result<(), Breakdown> {
        let allowance = LEAST_FRAMES + self.game.route.frames() / 2;
        let mut stay = Stay {
            limit: self.game.frames + allowance,
            utmost: self.game.frames + 4 * allowance,
            marks: vec![u32::MAX],
        };
        let mut probes = self.returns_often();
        loop {
            if (std::mem::take(&mut probes) || self.random.u8(..ROLLOUTS_TO_A_PROBE) == 0) && !self.probe()? {
                return Ok(());
            }
            self.make_rollout(&mut stay)?;
            if !self.return_to_a_mark(&mut stay)? {
                return Ok(());
            }
        }
    }

    fn is_too_far(&self) -> bool {
        self.game.route.frames() >= self.start.tape.frames + LONGEST_ROUTE * 60 * self.fps()
    }

    fn make_rollout(&mut self, stay: &mut Stay) -> Result<(), Breakdown> {
        self.game.mark();
        self.shared.log().findings.rollouts += 1;
        let patience = if self.returns_often() { self.random.u32(PATIENCE) } else { PATIENCE_WITHOUT_COPIES };
        let (mut left, mut last) = (patience, None);
        while left > 0 && self.game.frames < stay.utmost && !self.is_too_far() && !self.is_over() {
            let screen = Arc::clone(&self.game.view.screen);
            let Some(novelty) = self.make_move(&mut last)? else { break };
            let has_left = self.returns_often() && self.game.view.screen != screen;
            let is_worth_a_mark;
            (left, is_worth_a_mark) = match novelty {
                Novelty::NewValue => (patience, true),
                _ if has_left => (left.saturating_sub(COST_OF_LEAVING), false),
                Novelty::NewPair => (patience, self.random.u8(..NEW_PAIRS_TO_A_MARK) == 0),
                Novelty::Known | Novelty::Still => (left - 1, false),
            };
            if is_worth_a_mark && self.returns_often() && stay.marks.len() < MOST_MARKS {
                self.game.mark();
                stay.marks.push(ROLLOUTS_FROM_A_MARK);
                stay.limit = stay.limit.max(self.game.frames + LEAST_FRAMES / 3).min(stay.utmost);
            }
        }
        Ok(())
    }

    /// Says whether there is to be another rollout.
    fn return_to_a_mark(&mut self, stay: &mut Stay) -> Result<bool, Breakdown> {
        loop {
            let is_spent = self.game.frames >= stay.limit || self.is_too_far() && stay.marks.len() == 1;
            if is_spent || !self.returns_often() || self.is_over() || !self.game.back() {
                return Ok(false);
            }
            if let Some(left @ 1..) = stay.marks.pop() {
                stay.marks.push(left - 1);
                return Ok(self.game.resume()?);
            }
        }
    }

    fn play_at_random(&mut self) -> Result<(), Breakdown> {
        let (limit, mut last) = (self.game.frames + RANDOM_PLAY * 60 * self.fps(), None);
        self.shared.log().findings.rollouts += 1;
        while self.game.frames < limit && !self.is_over() && self.make_move(&mut last)?.is_some() {}
        Ok(())
    }

    /// Gives how new its end is, unless the rollout cannot go on; and whether the game has hung.
    fn play(&mut self, clip: Clip) -> Result<(Option<Novelty>, bool), Breakdown> {
        let screen = Arc::clone(&self.game.view.screen);
        let stretch = self.game.play(clip)?;
        let has_hung = stretch.symptoms.iter().any(|(_, symptom)| matches!(symptom, Symptom::Hang { .. }));
        Ok((self.take(stretch, Some(&screen))?, has_hung))
    }
}
