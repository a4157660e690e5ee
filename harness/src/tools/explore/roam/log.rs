//! All that an exploration has learnt and met so far.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use retake_format::source::Place;
use retake_protocol::Observation;

use super::archive::{Archive, Novelty};
use super::findings::{Findings, Witness};
use super::lore::Lore;
use super::policy::Policy;
use super::route::Route;
use super::scheduler::{Scheduler, Task};
use super::symptom::Symptom;
use super::view::View;
use super::{Effort, Plan, RoamEvent};
use crate::base::files::{WriteError, replace_file};
use crate::base::paths;
use crate::base::text::count;

const PROGRESS_EVERY: Duration = Duration::from_secs(5);
const GROWTH_EVERY: Duration = Duration::from_millis(200);
const MOST_GROWTH_POINTS: usize = 400;
/// It gives up on a game that has died in so many episodes before it could once be looked at.
const MOST_FALSE_STARTS: u64 = 12;
/// The least time that a frame is given once the game is known to hang.
const LEAST_STALL: Duration = Duration::from_millis(300);

pub(crate) struct Log {
    pub(crate) archive: Archive,
    pub(crate) findings: Findings,
    pub(super) policy: Policy,
    pub(super) lore: Lore,
    /// The shortest ways that have been found to what `--until` asks for.
    pub(crate) arrival: Option<Witness>,
    /// The checks of `--always` that have met their subjects.
    pub(crate) applied: BTreeSet<Place>,
    pub(crate) has_checked_layout: bool,
    pub(crate) controls: Vec<String>,
    pub(crate) effort: Effort,
    /// How many situations the archive has held over time.
    pub(crate) growth: Vec<(Duration, usize)>,
    /// What keeps the game from being copied.
    pub(super) obstacle: Option<String>,
    /// The longest that a move has taken.
    pub(super) slowest_move: Duration,
    pub(super) scheduler: Scheduler,
    episodes: u64,
    has_looked: bool,
    began: Instant,
    shown: Instant,
    growth_every: Duration,
}

impl Log {
    pub(super) fn new(archive: Archive, scheduler: Scheduler, policy: Policy, controls: Vec<String>) -> Self {
        Self {
            growth: vec![(Duration::ZERO, archive.len())],
            archive,
            findings: Findings::default(),
            policy,
            lore: Lore::default(),
            arrival: None,
            applied: BTreeSet::new(),
            has_checked_layout: false,
            controls,
            effort: Effort::default(),
            obstacle: None,
            slowest_move: Duration::ZERO,
            scheduler,
            episodes: 0,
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

    /// How many of the starts there was no time to look at.
    pub(crate) fn unsurveyed(&self) -> usize {
        self.scheduler.unsurveyed()
    }

    /// Sets the clock and the frames to 0.
    pub(super) fn begin(&mut self) {
        (self.began, self.effort) = (Instant::now(), Effort::default());
        for finding in &mut self.findings.all {
            finding.met_after = Effort::default();
        }
    }

    pub(super) fn next_task(&mut self, plan: &Plan<'_>, random: &mut Rng) -> Option<Task> {
        self.episodes += 1;
        let is_hopeless = !self.has_looked && self.unsurveyed() == 0 && self.episodes > MOST_FALSE_STARTS;
        if self.is_spent(plan) || is_hopeless {
            None
        } else {
            self.scheduler.next(&mut self.archive, &mut self.lore, &self.findings, random)
        }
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
        observation: &Observation,
        screen: Option<&str>,
        random: &mut Rng,
    ) -> Novelty {
        self.has_looked = true;
        self.archive.facts.see(observation, view, random.u64(..));
        self.archive.coverage.see(view, observation, screen != Some(&view.screen));
        let Some(route) = route else { return Novelty::Still };
        if observation.buttons.is_some() {
            self.scheduler.note_buttons(&self.archive.coverage, view, route);
        }
        route.note_end(self.archive.facts.fingerprint(view));
        if self.archive.kept_moves() > self.archive.capacity.moves {
            self.lore.visits.halve();
        }
        let novelty = self.archive.see(route, view, observation);
        novelty.max(self.lore.see(&self.archive, view, route))
    }

    /// Gives the fault's index.
    pub(super) fn add_fault(&mut self, symptom: Symptom, witness: Witness, plan: &Plan<'_>) -> Option<usize> {
        self.effort.time = self.began.elapsed();
        let (at, is_new) = self.findings.add(symptom, witness, self.effort)?;
        if is_new {
            (plan.emit)(RoamEvent::Met(self.effort, self.findings.all[at].symptom.headline()));
        }
        Some(at)
    }

    /// Notes how far it has come, and says whether it is time to tell of that.
    pub(super) fn tick(&mut self, is_last: bool) -> bool {
        self.effort.time = self.began.elapsed();
        if is_last || self.growth.last().is_none_or(|(time, _)| self.effort.time >= *time + self.growth_every)
        {
            if self.growth.len() >= MOST_GROWTH_POINTS {
                self.growth = self.growth.iter().copied().step_by(2).collect();
                self.growth_every *= 2;
            }
            self.growth.push((self.effort.time, self.archive.len()));
        }
        let is_due = self.shown.elapsed() >= PROGRESS_EVERY;
        if is_due {
            self.shown = Instant::now();
        }
        is_due
    }

    /// `12 situations, 3 of 4 screens, 5 of 9 buttons, 1 fault`.
    pub(crate) fn summary(&self) -> String {
        let (screens, buttons) = (self.archive.coverage.screens(), self.archive.coverage.buttons());
        let seen = screens.iter().filter(|(_, is_seen)| *is_seen).count();
        let pressed = buttons.iter().filter(|(.., status)| *status == super::ButtonStatus::Pressed).count();
        let share = |part: usize, all: usize, noun: &str| {
            (all > 0).then(|| format!("{part} of {}", count(all as u64, noun)))
        };
        let parts = [
            Some(count(self.archive.len() as u64, "situation")),
            share(seen, screens.len(), "screen"),
            share(pressed, buttons.len(), "button").map(|share| match seen < screens.len() {
                true => share + " on those",
                false => share,
            }),
            Some(format!("{} met", count(self.findings.all.len() as u64, "fault"))),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// Writes the archive, with the way to each fault.
    pub(crate) fn save(&self, path: &Path) -> Result<(), WriteError> {
        let faults = self.findings.all.iter().map(|finding| &finding.witnesses[0].route);
        let saved =
            self.archive.to_bytes(path, faults).and_then(|bytes| replace_file(&paths::real(path), &bytes));
        saved.map_err(WriteError::at(path))
    }

    /// The archive keeps only the starts that some route begins with.
    pub(super) fn close(&mut self) {
        self.archive.starts.retain(|start| start.kept_moves() > 0);
    }
}
