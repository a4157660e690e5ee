//! One start of the game: the way to a situation, and a stroll, a sweep or the rollouts from there.

mod account;
mod errands;
mod flurry;
mod moves;
mod rollouts;
mod strides;
mod stroll;
mod sweep;
mod trips;

use std::sync::Arc;

use fastrand::Rng;
use retake_format::model::Replay;
use retake_protocol::{Brief, Job};

use super::archive::Novelty;
use super::clip::Clip;
use super::game::ExploredGame;
use super::lore::Bearings;
use super::policy::Move;
use super::route::Start;
use super::scheduler::{Purpose, Task};
use super::symptom::Symptom;
use super::view::View;
use super::{Breakdown, RoamEvent, Shared};
use crate::base::interrupt;

const PROBES_OF_A_CONTROL: u32 = 5;
/// While no control is known for some side. Walls may have hidden what one does.
const PROBES_OF_A_RIDDLE: u32 = 20;
/// The share of the episodes that leave a control alone which spends something.
const THRIFT: f64 = 0.75;
const CONTROLS_IN_A_PROBE: usize = 3;
/// In minutes of game time, under `--random`.
const RANDOM_PLAY: u64 = 2;

struct Episode<'c, 'a> {
    shared: &'c Shared<'a>,
    game: ExploredGame<'c>,
    start: Arc<Start>,
    random: &'c mut Rng,
    /// Those that are no clicks.
    moves: Vec<Move>,
    /// The controls that it leaves alone, so that what they spend lasts.
    withheld: Vec<usize>,
    /// How many of the game's frames the log has been told of.
    counted_frames: u64,
    /// Whether the search may go back to what it reaches, and learn from its moves.
    leaves_routes: bool,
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
    let spenders = shared.log().lore.dispensable_spenders();
    let withheld = spenders.into_iter().filter(|_| random.f64() < THRIFT).collect();
    let leaves_routes = !plan.is_random;
    let mut episode =
        Episode { shared, game, start, random, moves, withheld, counted_frames: 0, leaves_routes };
    episode.run(purpose)?;
    if let Purpose::Visit(context) = purpose {
        shared.log().lore.visits.charge(context, episode.game.frames);
    }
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
            Purpose::Visit(context) if !has_arrived || self.bearings().standing.context != context => {
                self.shared.log().lore.visits.forget(context)
            }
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
            Purpose::Fetch if has_arrived && self.fetch()? => self.go_on(),
            Purpose::Roam(_) | Purpose::Visit(_) | Purpose::Shortcut(_) if has_arrived => self.go_on(),
            _ => Ok(()),
        }
    }

    fn go_on(&mut self) -> Result<(), Breakdown> {
        if self.is_stroll_due() {
            self.stroll()
        } else if self.is_sweep_due() {
            self.sweep()
        } else {
            self.roam()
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

    /// Whether to go back even after a single move. Each time that takes a new process, it costs the whole route.
    fn can_look_aside(&self) -> bool {
        self.game.forks && !self.game.has_restarted || self.shared.plan.frames.is_some()
    }

    fn usable_controls(&self) -> impl Iterator<Item = usize> {
        self.moves
            .iter()
            .filter_map(|made| if let Move::Press(control) = made { Some(*control) } else { None })
    }

    /// Those that are not withheld.
    fn free_controls(&self) -> Vec<usize> {
        self.usable_controls().filter(|control| !self.withheld.contains(control)).collect()
    }

    fn hold(&mut self, clip: &mut Clip, control: usize, at: u64, frames: u64) {
        clip.add(at, self.shared.controls.press(control, Some(frames), &self.start, self.random));
    }

    fn fps(&self) -> u64 {
        self.start.settings.fps.into()
    }

    /// Plays this moment with no input, and with each of a few controls. Says whether the game is back at it.
    fn probe(&mut self) -> Result<bool, Breakdown> {
        let frames = probe_length(&self.start);
        self.game.mark();
        let (first, unpressed) = (self.view_after(Clip::idle(frames))?, self.bearings());
        let idle = match first {
            Some(first) => self.view_after(Clip::idle(frames))?.map(|later| [first, later]),
            None => None,
        };
        for _ in 0..CONTROLS_IN_A_PROBE {
            let Some(idle) = &idle else { break };
            if !self.go_back()? {
                return Ok(false);
            }
            let mut clip = Clip::idle(frames);
            let control = self.unprobed_control().or_else(|| self.any_control());
            if let Some(control) = control {
                self.hold(&mut clip, control, 0, frames);
            }
            self.game.mark();
            let pressed = self.view_after(clip)?;
            if let Some(control) = control.filter(|_| unpressed.spot.square.is_some()) {
                let shift = pressed.as_ref().and_then(|_| self.bearings().shift_from(&unpressed));
                self.shared.log().lore.steering.note_probe(control, shift.unwrap_or_default());
            }
            if let Some(pressed) = pressed {
                let archive = &mut self.shared.log().archive;
                let dropped = archive.facts.probe(idle, &pressed);
                archive.forget(&dropped);
            }
        }
        self.go_back()
    }

    /// Where the hero can move: the control of which least is known, unless enough is known of all.
    fn unprobed_control(&self) -> Option<usize> {
        self.bearings().spot.square?;
        let steering = &self.shared.log().lore.steering;
        let lacks_a_side = steering.sides().len() < 4;
        let is_due = |&control: &usize| {
            let is_riddle = lacks_a_side && steering.is_act(control);
            steering.probes(control) < if is_riddle { PROBES_OF_A_RIDDLE } else { PROBES_OF_A_CONTROL }
        };
        self.usable_controls().filter(is_due).min_by_key(|control| steering.probes(*control))
    }

    fn view_after(&mut self, clip: Clip) -> Result<Option<View>, Breakdown> {
        Ok(self.play(clip)?.0.map(|_| self.game.view.clone()))
    }

    fn go_back(&mut self) -> Result<bool, Breakdown> {
        Ok(!self.is_over() && self.game.back() && self.game.resume()?)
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
        let before = self.bearings();
        let stretch = self.game.play(clip.clone())?;
        let has_hung = stretch.symptoms.iter().any(|(_, symptom)| matches!(symptom, Symptom::Hang { .. }));
        let novelty = self.take(stretch, Some(&screen))?;
        if novelty.is_some() && self.leaves_routes {
            self.learn_from(&before, &clip);
        }
        Ok((novelty, has_hung))
    }

    fn bearings(&self) -> Bearings {
        let log = self.shared.log();
        log.lore.bearings(&log.archive, &self.game.view)
    }
}
