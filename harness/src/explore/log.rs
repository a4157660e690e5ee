//! All that an exploration has learnt and met so far, and what it is to do next.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use retake_format::protocol::Sighting;
use retake_format::source::Place;

use super::archive::{Archive, Novelty, Situation};
use super::findings::{Findings, Witness};
use super::habits::Habits;
use super::route::{Route, Start};
use super::symptom::Symptom;
use super::view::View;
use super::{Effort, Plan};
use crate::text::count;

const PROGRESS_EVERY: Duration = Duration::from_secs(5);
const GROWTH_EVERY: Duration = Duration::from_millis(200);
const MOST_GROWTH_POINTS: usize = 400;
/// Expeditions that only probe, before the starts are looked at.
const FIRST_PROBES: usize = 6;
/// One in so many sets out from any frame of a start.
const FROM_A_START: u32 = 8;
/// One in so many looks for a shorter way to a fault.
const TO_A_FAULT: u32 = 8;
/// The share that tries a shortcut even where none has worked.
const LEAST_SHORTCUTS: f32 = 0.05;
/// It gives up on a game that has died in so many expeditions before it could once be looked at.
const MOST_FALSE_STARTS: u64 = 12;
/// The least time that a frame is given once the game is known to hang.
const LEAST_STALL: Duration = Duration::from_millis(300);

pub(super) enum Errand {
    /// Only play the route, to see whether its fault is still there.
    Revisit(Route),
    /// Only learn which facts count.
    Probe(Route),
    /// Look at all of a start.
    Survey(Route),
    /// Go on from the end of a route, which should lead to this situation.
    Roam(Route, Option<Situation>),
    /// The same, for a route without some of its detours, which may lead elsewhere.
    Shortcut(Route, Situation),
}

pub(crate) struct Log {
    pub(crate) archive: Archive,
    pub(crate) findings: Findings,
    pub(super) habits: Habits,
    /// The shortest ways that have been found to what `--until` asks for.
    pub(crate) arrival: Option<Witness>,
    /// The checks of `--always` that have met their subjects.
    pub(crate) applied: BTreeSet<Place>,
    pub(crate) controls: Vec<String>,
    pub(crate) effort: Effort,
    /// How many situations the archive has held over time.
    pub(crate) growth: Vec<(Duration, usize)>,
    /// The thread that keeps the game from being copied.
    pub(super) obstacle: Option<String>,
    /// The longest that a move has taken.
    pub(super) slowest_move: Duration,
    errands: VecDeque<Errand>,
    expeditions: u64,
    /// The share of the recent shortcuts that have led where they should.
    shortcut_luck: f32,
    has_looked: bool,
    began: Instant,
    shown: Instant,
    growth_every: Duration,
}

/// A frame of a start, most likely one on which something is pressed.
fn somewhere(start: &Arc<Start>, random: &mut Rng) -> Route {
    let pressed = random.choice(&start.tape.events).map(|(frame, _)| *frame).filter(|_| random.u8(..4) > 0);
    Route::along(start, pressed.unwrap_or_else(|| random.u64(..=start.tape.frames)))
}

impl Log {
    pub(super) fn new(
        plan: &Plan<'_>,
        archive: Archive,
        new_starts: &[Arc<Start>],
        controls: Vec<String>,
        random: &mut Rng,
    ) -> Self {
        let playable = archive.suspects.iter().filter(|route| route.start().game.is_some());
        let mut errands = VecDeque::from_iter(playable.cloned().map(Errand::Revisit));
        if !plan.is_random {
            let probes =
                (0..FIRST_PROBES).filter_map(|_| Some(somewhere(random.choice(new_starts)?, random)));
            errands.extend(probes.map(Errand::Probe));
            errands.extend(
                new_starts.iter().map(|start| Errand::Survey(Route::along(start, start.tape.frames))),
            );
        }
        let mut habits = Habits::default();
        habits.is_blind = plan.is_random;
        Self {
            growth: vec![(Duration::ZERO, archive.len())],
            archive,
            findings: Findings::default(),
            habits,
            arrival: None,
            applied: BTreeSet::new(),
            controls,
            effort: Effort::default(),
            obstacle: None,
            slowest_move: Duration::ZERO,
            errands,
            expeditions: 0,
            shortcut_luck: 0.5,
            has_looked: false,
            began: Instant::now(),
            shown: Instant::now(),
            growth_every: GROWTH_EVERY,
        }
    }

    pub(super) fn is_spent(&self, plan: &Plan<'_>) -> bool {
        plan.frames.is_some_and(|most| self.effort.frames >= most) || self.arrival.is_some()
    }

    /// Whether the game has ever lived long enough to be looked at.
    pub(crate) fn has_looked(&self) -> bool {
        self.has_looked
    }

    pub(super) fn next_errand(&mut self, plan: &Plan<'_>, random: &mut Rng) -> Option<Errand> {
        self.expeditions += 1;
        if self.is_spent(plan)
            || !self.has_looked && self.errands.is_empty() && self.expeditions > MOST_FALSE_STARTS
        {
            return None;
        }
        if let Some(errand) = self.errands.pop_front() {
            return Some(errand);
        }
        // A hang takes too long to be met for the sake of a shorter route.
        let fault =
            random.choice(&self.findings.all).filter(|it| !matches!(it.symptom, Symptom::Hang { .. }));
        if let Some(fault) = fault.filter(|_| !plan.is_random && random.u32(..TO_A_FAULT) == 0)
            && let Some(shortcut) = fault.witnesses[0].route.shortcut(random)
        {
            return Some(Errand::Revisit(shortcut));
        }
        let returns = !plan.is_random && random.u32(..FROM_A_START) > 0;
        if let Some((situation, route)) = returns.then(|| self.archive.choose(random)).flatten() {
            let shortcut =
                (random.f32() < self.shortcut_luck.max(LEAST_SHORTCUTS)).then(|| route.shortcut(random));
            return Some(match shortcut.flatten() {
                Some(shortcut) => Errand::Shortcut(shortcut, situation),
                None => Errand::Roam(route, Some(situation)),
            });
        }
        let playable = Vec::from_iter(self.archive.starts.iter().filter(|start| start.game.is_some()));
        Some(Errand::Roam(somewhere(random.choice(playable)?, random), None))
    }

    pub(super) fn note_shortcut(&mut self, has_worked: bool) {
        self.shortcut_luck += (f32::from(has_worked) - self.shortcut_luck) / 16.0;
    }

    /// The time that a frame is given now. A hang costs all of it, so once one is known, it is cut short.
    pub(crate) fn stall(&self, hang_after: Duration) -> Duration {
        if self.findings.has_hang() {
            (self.slowest_move * 3).max(LEAST_STALL).min(hang_after)
        } else {
            hang_after
        }
    }

    /// Takes a look at the game, which was on `screen` before. That is `None` for its first look.
    pub(super) fn see(
        &mut self,
        route: Option<&Route>,
        view: &View,
        sighting: &Sighting,
        screen: Option<&str>,
        random: &mut Rng,
    ) -> Novelty {
        self.has_looked = true;
        self.archive.senses.see(sighting, view, random.u64(..));
        self.archive.coverage.see(view, sighting, screen != Some(&view.screen));
        let Some(route) = route else { return Novelty::Still };
        route.note_end(self.archive.senses.fingerprint(view));
        self.archive.see(route, view, sighting)
    }

    /// Gives the fault's index.
    pub(super) fn add_fault(&mut self, symptom: Symptom, witness: Witness) -> Option<usize> {
        self.effort.time = self.began.elapsed();
        let (at, is_new) = self.findings.add(symptom, witness, self.effort)?;
        if is_new {
            say_aside!("{}: met {}", self.stamp(), self.findings.all[at].symptom.headline());
        }
        Some(at)
    }

    fn stamp(&self) -> String {
        format!("{:>4} s, {}", self.effort.time.as_secs(), count(self.effort.frames, "frame"))
    }

    /// Notes and shows how far it has come, if that is due.
    pub(super) fn tick(&mut self, is_last: bool) {
        self.effort.time = self.began.elapsed();
        if is_last || self.growth.last().is_none_or(|(time, _)| self.effort.time >= *time + self.growth_every)
        {
            if self.growth.len() >= MOST_GROWTH_POINTS {
                self.growth = self.growth.iter().copied().step_by(2).collect();
                self.growth_every *= 2;
            }
            self.growth.push((self.effort.time, self.archive.len()));
        }
        if !is_last && self.shown.elapsed() >= PROGRESS_EVERY {
            self.shown = Instant::now();
            say_aside!("{}: {}", self.stamp(), self.summary());
        }
    }

    /// `12 situations, 3 of 4 screens, 5 of 9 buttons, 1 fault`.
    pub(crate) fn summary(&self) -> String {
        let (screens, buttons) = (self.archive.coverage.screens(), self.archive.coverage.buttons());
        let seen = screens.iter().filter(|(_, is_seen)| *is_seen).count();
        let pressed = buttons.iter().filter(|(.., standing)| *standing == super::Standing::Pressed).count();
        let share = |part: usize, all: usize, noun: &str| {
            (all > 0).then(|| format!("{part} of {}", count(all as u64, noun)))
        };
        let parts = [
            Some(count(self.archive.len() as u64, "situation")),
            share(seen, screens.len(), "screen"),
            share(pressed, buttons.len(), "button"),
            Some(format!("{} met", count(self.findings.all.len() as u64, "fault"))),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// The archive keeps the way to each fault, and to those of earlier runs that were not looked for again.
    pub(super) fn close(&mut self) {
        self.tick(true);
        self.archive.suspects.retain(|route| route.start().game.is_none());
        let unvisited = self
            .errands
            .drain(..)
            .filter_map(|it| if let Errand::Revisit(route) = it { Some(route) } else { None });
        let met = self.findings.all.iter().map(|finding| finding.witnesses[0].route.clone());
        self.archive.suspects.extend(unvisited.chain(met));
    }
}
