//! Where the next episode goes.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use fastrand::Rng;

use super::archive::{Archive, Situation};
use super::coverage::Coverage;
use super::findings::Findings;
use super::lore::Lore;
use super::route::{Route, Start};
use super::standing::Context;
use super::view::View;

/// Episodes that only probe, before the starts are looked at.
const FIRST_PROBES: usize = 6;
/// One in so many sets out from any frame of a start.
const FROM_A_START: u32 = 8;
/// One in so many looks for a shorter way to a fault.
const TO_A_FAULT: u32 = 8;
/// One in so many goes to a button that has never been pressed, while there is one.
const TO_A_BUTTON: u32 = 2;
/// The share that fetches all known gains, once there is one.
const TO_FETCH: f64 = 0.4;
/// The share of the others that goes into a promising context.
const TO_A_CONTEXT: f64 = 0.65;
/// Of so many situations it takes the nearest, since an episode costs several times its route.
const SITUATIONS_DRAWN: usize = 3;
const MOST_NEW_BUTTONS: usize = 256;
/// The share that tries a shortcut even where none has worked.
const LEAST_SHORTCUTS: f32 = 0.05;

/// A route to play, and what for.
pub(super) struct Task(pub(super) Route, pub(super) Purpose);

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// Only to see whether it leads to a fault.
    Revisit,
    /// Only to learn which facts count.
    Probe,
    /// To look at all of a start.
    Survey,
    /// To go on from its end, which should be this situation.
    Roam(Option<Situation>),
    /// The same, for an end that should be in this context.
    Visit(Context),
    /// The same, for a route without some of its detours, which may well lead elsewhere.
    Shortcut(Situation),
    /// To gain all that is known to be had by the shortest ways, and to go on from there.
    Fetch,
    /// To play at random from its end.
    Wander,
}

pub(super) struct Scheduler {
    /// Those that come before any other.
    first: VecDeque<Task>,
    /// The way to each button that was new when it was seen, by its screen and its name.
    new_buttons: BTreeMap<(Arc<str>, String), Route>,
    is_random: bool,
    /// The share of the recent shortcuts that have led where they should.
    shortcut_luck: f32,
}

/// A frame of a start, most likely one on which something is pressed.
fn somewhere(start: &Arc<Start>, random: &mut Rng) -> Route {
    let pressed = random.choice(&start.tape.events).map(|(frame, _)| *frame).filter(|_| random.u8(..4) > 0);
    Route::along(start, pressed.unwrap_or_else(|| random.u64(..=start.tape.frames)))
}

impl Scheduler {
    pub(super) fn new(given: &[Arc<Start>], is_random: bool, random: &mut Rng) -> Self {
        let probes = (0..FIRST_PROBES).filter_map(|_| Some(somewhere(random.choice(given)?, random)));
        let surveys = given.iter().map(|start| Task(Route::whole(start), Purpose::Survey));
        let first = probes.map(|route| Task(route, Purpose::Probe)).chain(surveys);
        Self {
            first: first.filter(|_| !is_random).collect(),
            new_buttons: BTreeMap::new(),
            is_random,
            shortcut_luck: 0.5,
        }
    }

    /// How many of the starts have yet to be looked at.
    pub(super) fn unsurveyed(&self) -> usize {
        self.first.iter().filter(|task| matches!(task.1, Purpose::Survey)).count()
    }

    pub(super) fn next(
        &mut self,
        archive: &mut Archive,
        lore: &mut Lore,
        findings: &Findings,
        random: &mut Rng,
    ) -> Option<Task> {
        let chosen = self.first.pop_front().or_else(|| self.for_a_fault(findings, random));
        let chosen = chosen.or_else(|| self.for_a_button(&archive.coverage, random));
        let chosen = chosen.or_else(|| self.for_a_context(lore, random));
        chosen.or_else(|| self.for_a_situation(archive, random)).or_else(|| {
            let start = random.choice(Vec::from_iter(archive.playable_starts()))?;
            Some(Task(
                somewhere(start, random),
                if self.is_random { Purpose::Wander } else { Purpose::Roam(None) },
            ))
        })
    }

    fn for_a_fault(&self, findings: &Findings, random: &mut Rng) -> Option<Task> {
        let fault = random.choice(&findings.all)?;
        (!self.is_random && random.u32(..TO_A_FAULT) == 0).then_some(())?;
        Some(Task(fault.shortcut(random)?, Purpose::Revisit))
    }

    pub(super) fn note_buttons(&mut self, coverage: &Coverage, view: &View, route: &Route) {
        let usable = view.usable_buttons();
        for button in usable.filter(|button| coverage.is_untried(&view.screen, &button.name)) {
            if self.new_buttons.len() < MOST_NEW_BUTTONS {
                self.new_buttons
                    .entry((Arc::clone(&view.screen), button.name.clone()))
                    .or_insert_with(|| route.clone());
            }
        }
    }

    fn for_a_button(&mut self, coverage: &Coverage, random: &mut Rng) -> Option<Task> {
        self.new_buttons.retain(|(screen, button), _| coverage.is_untried(screen, button));
        let button =
            random.choice(self.new_buttons.keys()).filter(|_| random.u32(..TO_A_BUTTON) == 0)?.clone();
        Some(Task(self.new_buttons.remove(&button)?, Purpose::Roam(None)))
    }

    fn for_a_context(&self, lore: &mut Lore, random: &mut Rng) -> Option<Task> {
        if lore.atlas.has_deeds() && random.f64() < TO_FETCH {
            return Some(Task(lore.visits.entrance()?, Purpose::Fetch));
        }
        (!self.is_random && random.f64() < TO_A_CONTEXT).then_some(())?;
        let (context, route) = lore.visits.choose(&lore.steering.sides(), random)?;
        Some(Task(route, Purpose::Visit(context)))
    }

    fn for_a_situation(&self, archive: &mut Archive, random: &mut Rng) -> Option<Task> {
        (!self.is_random && random.u32(..FROM_A_START) > 0).then_some(())?;
        let drawn = (0..SITUATIONS_DRAWN).filter_map(|_| archive.choose(random));
        let (situation, route) = drawn.min_by_key(|(_, route)| route.frames())?;
        let dares = random.f32() < self.shortcut_luck.max(LEAST_SHORTCUTS);
        Some(match dares.then(|| route.shortcut(random)).flatten() {
            Some(shortcut) => Task(shortcut, Purpose::Shortcut(situation)),
            None => Task(route, Purpose::Roam(Some(situation))),
        })
    }

    pub(super) fn note_shortcut(&mut self, has_worked: bool) {
        self.shortcut_luck += (f32::from(has_worked) - self.shortcut_luck) / 16.0;
    }
}
