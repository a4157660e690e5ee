//! All that an exploration has learnt and met so far.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use retake_format::source::Place;
use retake_protocol::Sighting;

use super::archive::{Archive, Novelty};
use super::errands::{Errand, Errands};
use super::findings::{Findings, Witness};
use super::habits::Habits;
use super::route::Route;
use super::symptom::Symptom;
use super::view::View;
use super::{Effort, Plan, RoamEvent};
use crate::base::files::{WriteError, replace_file};
use crate::base::paths;
use crate::base::text::count;

const PROGRESS_EVERY: Duration = Duration::from_secs(5);
const GROWTH_EVERY: Duration = Duration::from_millis(200);
const MOST_GROWTH_POINTS: usize = 400;
/// It gives up on a game that has died in so many expeditions before it could once be looked at.
const MOST_FALSE_STARTS: u64 = 12;
/// The least time that a frame is given once the game is known to hang.
const LEAST_STALL: Duration = Duration::from_millis(300);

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
    /// What keeps the game from being copied.
    pub(super) obstacle: Option<String>,
    /// The longest that a move has taken.
    pub(super) slowest_move: Duration,
    pub(super) errands: Errands,
    expeditions: u64,
    has_looked: bool,
    began: Instant,
    shown: Instant,
    growth_every: Duration,
}

impl Log {
    pub(super) fn new(archive: Archive, errands: Errands, habits: Habits, controls: Vec<String>) -> Self {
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
        self.errands.unsurveyed()
    }

    /// Sets the clock and the frames to 0.
    pub(super) fn begin(&mut self) {
        (self.began, self.effort) = (Instant::now(), Effort::default());
        self.findings.all.iter_mut().for_each(|finding| finding.met_after = Effort::default());
    }

    pub(super) fn next_errand(&mut self, plan: &Plan<'_>, random: &mut Rng) -> Option<Errand> {
        self.expeditions += 1;
        let is_hopeless = !self.has_looked && self.unsurveyed() == 0 && self.expeditions > MOST_FALSE_STARTS;
        if self.is_spent(plan) || is_hopeless {
            None
        } else {
            self.errands.next(&mut self.archive, &self.findings, random)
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
        sighting: &Sighting,
        screen: Option<&str>,
        random: &mut Rng,
    ) -> Novelty {
        self.has_looked = true;
        self.archive.senses.see(sighting, view, random.u64(..));
        self.archive.coverage.see(view, sighting, screen != Some(&view.screen));
        let Some(route) = route else { return Novelty::Still };
        if sighting.buttons.is_some() {
            self.errands.note_buttons(&self.archive.coverage, view, route);
        }
        route.note_end(self.archive.senses.fingerprint(view));
        self.archive.see(route, view, sighting)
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

    /// Writes the archive, with the way to each fault.
    pub(crate) fn save(&self, path: &Path) -> Result<(), WriteError> {
        let faults = self.findings.all.iter().map(|finding| &finding.witnesses[0].route);
        let saved = self.archive.to_bytes(faults).and_then(|bytes| replace_file(&paths::real(path), &bytes));
        saved.map_err(WriteError::at(path))
    }

    /// The archive keeps only the starts that some route begins with.
    pub(super) fn close(&mut self) {
        self.tick(true);
        self.archive.starts.retain(|start| start.kept_moves() > 0);
    }
}
