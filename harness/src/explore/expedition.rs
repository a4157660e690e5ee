//! One start of the game: the way to a situation, and the outings from there.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;

use fastrand::Rng;
use retake_format::input::MouseButton;
use retake_format::model::{Action, PointerTarget, Replay};
use retake_format::protocol::{Brief, Exploring, Failure, Problem};

use super::archive::Novelty;
use super::clip::Clip;
use super::controls::any_length;
use super::coverage::Standing;
use super::errands::{Errand, Purpose};
use super::findings::Witness;
use super::habits::Move;
use super::route::{Route, Start};
use super::rover::{Rover, Stretch};
use super::symptom::Symptom;
use super::view::View;
use super::{Breakdown, Camp};
use crate::interrupt;
use crate::text::sanitize;

/// The frames that an expedition spends on outings, beside half as many as its route has.
const LEAST_FRAMES: u64 = 1000;
/// An outing ends after so many moves that have shown nothing new.
const PATIENCE: std::ops::Range<u32> = 6..24;
/// Going to a screen that is known counts as so many, since other expeditions set out from there.
const COST_OF_LEAVING: u32 = 8;
/// The patience where coming back takes a new process.
const PATIENCE_WITHOUT_COPIES: u32 = 80;
/// Each is a process.
const MOST_MARKS: usize = 12;
const OUTINGS_FROM_A_MARK: u32 = 2;
const OUTINGS_TO_A_PROBE: u8 = 6;
const CONTROLS_IN_A_PROBE: usize = 3;
/// In minutes of game time, beyond the start. Without a limit a route could grow for as long as the run lasts.
const LONGEST_ROUTE: u64 = 10;
/// In minutes of game time, under `--random`.
const RANDOM_PLAY: u64 = 2;

struct Expedition<'c, 'a, 'scope, 'env> {
    camp: &'c Camp<'a>,
    rover: Rover<'scope, 'env>,
    start: Arc<Start>,
    random: &'c mut Rng,
    /// Those that are no clicks.
    moves: Vec<Move>,
    /// How many of the rover's frames the log has been told of.
    counted_frames: u64,
}

pub(super) fn run(
    camp: &Camp<'_>,
    Errand(route, purpose): Errand,
    random: &mut Rng,
) -> Result<(), Breakdown> {
    let (plan, start) = (camp.plan, Arc::clone(route.start()));
    let game = start.game.unwrap_or(0);
    let (forks, stall) = {
        let log = camp.log();
        (plan.forks && log.obstacle.is_none(), log.stall(plan.hang_after))
    };
    // When the time is up, a game that stands still is waited for, since it may hang.
    let (cancel, was_over, last_frame) = (AtomicBool::new(false), AtomicBool::new(false), AtomicU64::new(0));
    let on_frame = |frame: u64| {
        let has_moved = last_frame.swap(frame, Ordering::Relaxed) < frame;
        cancel.fetch_or(
            has_moved && camp.is_over() && was_over.swap(true, Ordering::Relaxed),
            Ordering::Relaxed,
        );
    };
    let glance_every = matches!(purpose, Purpose::Survey).then_some(probe_length(&start));
    let launch = |replay: &Replay| {
        let mut launch = (plan.games)(game, replay);
        (launch.timeout, launch.stall, launch.cancel) = (None, stall, Some(&cancel));
        launch.on_frame = Some(&on_frame);
        launch.backtraces = false;
        let (request, brief) = (launch.request_mut(), Box::new(Brief { glance_every, ..plan.brief.clone() }));
        request.exploring = Some(Exploring::Roam { brief, forks });
        request.dependencies.clone_from(&camp.dependencies[&game]);
        launch
    };
    thread::scope(|scope| {
        let presses = camp.controls.usable(&start).into_iter().map(Move::Press);
        let moves =
            presses.chain([Move::Wait]).chain(camp.controls.has_phrases().then_some(Move::Phrase)).collect();
        let rover = Rover::new(scope, &launch, route, forks, plan.hang_after);
        let mut expedition = Expedition { camp, rover, start, random, moves, counted_frames: 0 };
        expedition.run(purpose)?;
        if let Some(thread) = expedition.rover.obstacle.take()
            && camp.log().obstacle.replace(thread.clone()).is_none()
        {
            say_aside!(
                "the game cannot be copied while its thread `{}` runs, so exploring is slower",
                sanitize(&thread)
            );
        }
        Ok(())
    })
}

/// A quarter of a second.
fn probe_length(start: &Start) -> u64 {
    u64::from(start.settings.fps / 4).max(2)
}

impl Expedition<'_, '_, '_, '_> {
    fn run(&mut self, purpose: Purpose) -> Result<(), Breakdown> {
        let stretch = self.rover.travel()?;
        let has_arrived = stretch.sighting.is_some();
        self.take(stretch, None)?;
        let view = has_arrived.then_some(&self.rover.view);
        match purpose {
            Purpose::Revisit => return Ok(()),
            _ if self.is_over() => return Ok(()),
            Purpose::Roam(Some(situation)) => self.camp.log().archive.confirm(situation, view),
            Purpose::Shortcut(situation) => {
                let mut log = self.camp.log();
                let has_worked = view.is_some_and(|view| log.archive.is_in(situation, view));
                log.errands.note_shortcut(has_worked);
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
        self.camp.is_over() || interrupt::requested() || self.camp.log().is_spent(self.camp.plan)
    }

    fn fps(&self) -> u64 {
        self.start.settings.fps.into()
    }

    /// Plays this moment with no input, and with each of a few controls. Says whether the game is back at it.
    fn probe(&mut self) -> Result<bool, Breakdown> {
        let frames = probe_length(&self.start);
        self.rover.mark();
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
                clip.add(0, self.camp.controls.press(control, Some(frames), &self.start, self.random));
            }
            self.rover.mark();
            if let Some(pressed) = self.view_after(clip)? {
                let archive = &mut self.camp.log().archive;
                let dropped = archive.senses.probe(idle, &pressed);
                archive.forget(&dropped);
            }
        }
        self.go_back()
    }

    fn view_after(&mut self, clip: Clip) -> Result<Option<View>, Breakdown> {
        Ok(self.play(clip)?.0.map(|_| self.rover.view.clone()))
    }

    fn go_back(&mut self) -> Result<bool, Breakdown> {
        Ok(!self.is_over() && self.rover.back()?)
    }

    fn any_control(&mut self) -> Option<usize> {
        let presses = Vec::from_iter(self.moves.iter().filter(|it| matches!(it, Move::Press(_))).cloned());
        let chosen = self.camp.log().habits.choose(&self.rover.view, &presses, false, self.random);
        if let Move::Press(control) = chosen { Some(control) } else { None }
    }

    /// Makes outings from here, and from where they have found something new, the latest first.
    fn roam(&mut self) -> Result<(), Breakdown> {
        let allowance = LEAST_FRAMES + self.rover.route.frames() / 2;
        let (mut limit, utmost) = (self.rover.frames + allowance, self.rover.frames + 4 * allowance);
        let longest = self.start.tape.frames + LONGEST_ROUTE * 60 * self.fps();
        // For each mark, how many more outings begin there.
        let mut marks = vec![u32::MAX];
        for outing in 0.. {
            let probes = self.rover.forks && outing == 0 || self.random.u8(..OUTINGS_TO_A_PROBE) == 0;
            if probes && !self.probe()? {
                break;
            }
            self.rover.mark();
            self.camp.log().findings.outings += 1;
            let patience = if self.rover.forks { self.random.u32(PATIENCE) } else { PATIENCE_WITHOUT_COPIES };
            let (mut left, mut last) = (patience, None);
            while left > 0
                && self.rover.frames < utmost
                && self.rover.route.frames() < longest
                && !self.is_over()
            {
                let screen = Arc::clone(&self.rover.view.screen);
                let Some(novelty) = self.make_move(&mut last)? else { break };
                let cost =
                    if self.rover.view.screen == screen || !self.rover.forks { 1 } else { COST_OF_LEAVING };
                left = if novelty >= Novelty::NewPair && (cost == 1 || novelty == Novelty::NewValue) {
                    patience
                } else {
                    left.saturating_sub(cost)
                };
                let is_worth_a_mark = novelty == Novelty::NewValue
                    || novelty == Novelty::NewPair && cost == 1 && self.random.u8(..3) == 0;
                if is_worth_a_mark && self.rover.forks && marks.len() < MOST_MARKS {
                    self.rover.mark();
                    marks.push(OUTINGS_FROM_A_MARK);
                    limit = limit.max(self.rover.frames + LEAST_FRAMES / 3).min(utmost);
                }
            }
            loop {
                let is_spent =
                    self.rover.frames >= limit || self.rover.route.frames() >= longest && marks.len() == 1;
                if is_spent || !self.rover.forks || !self.go_back()? {
                    return Ok(());
                }
                if let Some(left @ 1..) = marks.pop() {
                    marks.push(left - 1);
                    break;
                }
            }
        }
        Ok(())
    }

    fn play_at_random(&mut self) -> Result<(), Breakdown> {
        let (limit, mut last) = (self.rover.frames + RANDOM_PLAY * 60 * self.fps(), None);
        self.camp.log().findings.outings += 1;
        while self.rover.frames < limit && !self.is_over() && self.make_move(&mut last)?.is_some() {}
        Ok(())
    }

    /// `None` if the outing cannot go on. A move that has had an effect is often made again.
    fn make_move(&mut self, last: &mut Option<Move>) -> Result<Option<Novelty>, Breakdown> {
        let before = self.rover.view.setting();
        let again = last.take().filter(|_| self.random.u8(..5) < 2);
        let chosen = again.unwrap_or_else(|| {
            self.camp.log().habits.choose(&self.rover.view, &self.moves, true, self.random)
        });
        let (novelty, has_hung) = match self.clip_of(&chosen) {
            Some(clip) => self.play(clip)?,
            None => (Some(Novelty::Still), false),
        };
        let effect = match novelty {
            None | Some(Novelty::Still) => 0.0,
            // Or it would do little else than pause and go back.
            Some(_) if self.rover.view.screen != before.0 => 0.2,
            Some(_) => 1.0,
        };
        self.camp.log().habits.learn(before, chosen.clone(), effect, has_hung);
        *last = (effect == 1.0 || self.camp.plan.is_random).then_some(chosen);
        Ok(novelty)
    }

    fn clip_of(&mut self, chosen: &Move) -> Option<Clip> {
        let (controls, fps, mut clip) = (&self.camp.controls, self.fps(), Clip::default());
        match chosen {
            Move::Wait => {
                let seconds = if self.random.u8(..16) == 0 { 10 } else { 1 };
                clip.frames = any_length(self.random, fps * seconds);
            }
            Move::Phrase => clip = controls.phrase(&self.start, self.random)?,
            Move::Press(control) => {
                clip.add(0, controls.press(*control, None, &self.start, self.random));
                let second = controls.overlaps(self.random).then(|| self.any_control()).flatten();
                if let Some(second) = second.filter(|second| second != control) {
                    let frame = self.random.u64(..clip.frames);
                    clip.add(frame, controls.press(second, None, &self.start, self.random));
                }
            }
            Move::Click(name) => {
                let view = &self.rover.view;
                let button = view
                    .buttons
                    .iter()
                    .position(|it| it.name == *name && !it.is_hidden && !it.is_disabled)?;
                // A slider takes its value from where it is pressed.
                let at =
                    if self.random.u8(..4) == 0 { [self.random.f32(), 0.5] } else { PointerTarget::CENTRE };
                let point = self.rover.aim(button, at);
                let standing = if point.is_some() { Standing::Pressed } else { Standing::Covered };
                self.camp.log().archive.coverage.raise(&self.rover.view.screen, name, standing);
                let target = PointerTarget::Point(point?);
                clip.add(0, Action::Click { target, button: MouseButton::Left, count: 1, within: 0 });
            }
        }
        clip.frames += controls.pause(fps, self.random);
        Some(clip)
    }

    /// Gives how new its end is, unless the outing cannot go on; and whether the game has hung.
    fn play(&mut self, clip: Clip) -> Result<(Option<Novelty>, bool), Breakdown> {
        let screen = Arc::clone(&self.rover.view.screen);
        let stretch = self.rover.play(clip)?;
        let has_hung = stretch.symptoms.iter().any(|(_, symptom)| matches!(symptom, Symptom::Hang { .. }));
        Ok((self.take(stretch, Some(&screen))?, has_hung))
    }

    /// Tells the log what has happened. `screen` is where a move began, and `None` for the way here.
    fn take(&mut self, mut stretch: Stretch, screen: Option<&str>) -> Result<Option<Novelty>, Breakdown> {
        if let Some(playback) = stretch.unplayable.take() {
            return Err(Breakdown::Unplayable(self.start.game.unwrap_or(0), playback));
        }
        for failure in std::mem::take(&mut stretch.broken) {
            stretch.symptoms.push((Some(failure.frame), self.symptom_of(failure)?));
        }
        stretch.symptoms.sort_by_key(|(frame, _)| frame.unwrap_or(u64::MAX));
        let (route, plan, mut log) = (&self.rover.route, self.camp.plan, self.camp.log());
        log.effort.frames +=
            self.rover.frames - std::mem::replace(&mut self.counted_frames, self.rover.frames);
        log.applied.extend(stretch.applied);
        log.slowest_move = log.slowest_move.max(screen.map_or_else(Default::default, |_| stretch.time));

        let (witness, seeks) =
            (|frames: u64| Witness { route: route.clone(), frames }, !plan.brief.until.is_empty());
        let mut turns_back_at = None;
        for (frame, symptom) in stretch.symptoms {
            // Any later one may only follow from it. An error in the log leaves the game as it was.
            let (is_harmless, is_fatal) =
                (matches!(symptom, Symptom::Error(_)) && !seeks, symptom.is_fatal());
            let frame = frame.unwrap_or(route.frames());
            let fault = log.add_fault(symptom, witness(frame));
            if is_fatal
                || screen.is_some() && !is_harmless && fault.is_some_and(|at| log.findings.turns_back(at))
            {
                turns_back_at = Some(frame);
                break;
            }
        }
        if let Some(frame) = stretch.arrival.filter(|frame| turns_back_at.is_none_or(|end| *frame < end)) {
            log.arrival.get_or_insert(witness(frame));
        }
        stretch.entered.into_iter().for_each(|(state, variant)| log.archive.coverage.enter(state, variant));
        let is_kept = |frame: u64| !plan.is_random && turns_back_at.is_none_or(|end| frame < end);
        let (mut view, mut screen) = (View::default(), screen.map(Arc::from));
        for (glance, now) in stretch.glances {
            let route = Route::along(&self.start, glance.frame);
            view.take(&glance);
            view.screen = Arc::clone(&now);
            log.see(
                is_kept(glance.frame).then_some(&route),
                &view,
                &glance,
                screen.replace(now).as_deref(),
                self.random,
            );
        }
        let novelty = stretch.sighting.map(|it| {
            log.see(is_kept(it.frame).then_some(route), &self.rover.view, &it, screen.as_deref(), self.random)
        });
        Ok(novelty.filter(|_| turns_back_at.is_none()))
    }

    /// Anything but a wrong value is a mistake in the check.
    fn symptom_of(&self, failure: Failure) -> Result<Symptom, Breakdown> {
        let check = self.camp.plan.brief.always.iter().find(|(place, _)| *place == failure.site.place);
        match (check, &failure.problem) {
            (Some((_, check)), Problem::Mismatch { .. }) => Ok(Symptom::Broken(Box::new(check.clone()))),
            _ => Err(Breakdown::Misfit(Box::new(failure))),
        }
    }
}
