//! Getting a variant further, section by section.

use retake_format::source::Place;

use super::Patient;
use super::gaps::Timing;
use super::moves::{self, Mutator, PACES};
use super::score::{Referee, Score};
use crate::game::LaunchError;
use crate::tools::search::{Attempt, Search};

/// How long past the place where the best variant leaves the ghost another is played, in seconds.
const LOOKAHEAD: u64 = 2;
const ROUND: usize = 20;
/// After so many rounds with no new section, the climb starts again from an earlier variant.
const PATIENCE: usize = 8;
/// After so many of those with no new record, it starts again from another pace.
const MOST_RETREATS: usize = 3;
const STARTS: usize = 3;

/// A variant that has been the best.
#[derive(Clone)]
struct Foothold {
    timing: Timing,
    score: Score,
    /// The free gaps before its frontier, and before its failure, the latest first.
    near: [Vec<usize>; 2],
    /// A check that would have held later, and by how many frames.
    too_early: Option<(Place, u64)>,
}

enum Progress {
    Passes(Timing),
    Gains,
    Loses,
}

pub(super) struct Climb<'p, 'a> {
    patient: &'p Patient<'a>,
    referee: Referee,
    /// The best of each section so far. The last is the one to change.
    steps: Vec<Foothold>,
    pub(super) furthest: Option<(Timing, Score)>,
    random: fastrand::Rng,
    fps: u64,
}

impl<'p, 'a> Climb<'p, 'a> {
    pub(super) fn new(patient: &'p Patient<'a>, referee: Referee, seed: u64, fps: u32) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { patient, referee, steps: Vec::new(), furthest: None, random, fps: fps.into() }
    }

    /// Gives a timing that passes, and on each further call another. `played` is how the original has played.
    pub(super) fn run(
        &mut self,
        search: &mut Search<'_>,
        played: &Attempt,
    ) -> Result<Option<Timing>, LaunchError> {
        let measured = self
            .referee
            .ghost
            .as_ref()
            .zip(played.playback.samples())
            .and_then(|(ghost, run)| ghost.pace(&run.history));
        let (patient, mut starts) = (self.patient, Vec::<Foothold>::new());
        let Some(original) = self.foothold(patient.gaps.unchanged(), played) else {
            return Ok(Some(patient.gaps.unchanged()));
        };

        search.status = "trying other paces".to_owned();
        let paced = |factor: f64| {
            let mut timing = patient.gaps.unchanged();
            moves::pace(&patient.gaps.all, &mut timing, 0..patient.gaps.all.len(), factor);
            timing
        };
        let likeliest = measured.map_or_else(|| patient.gaps.unchanged(), paced);
        let variants = self.put_off(&original).into_iter().chain([likeliest.clone()]).chain(PACES.map(paced));
        let passing = search.first(
            variants.filter_map(|timing| patient.candidate(timing, None)),
            |timing, attempt| {
                let step = self.foothold(timing.clone(), &attempt);
                let passes = step.is_none();
                starts.extend(step);
                passes.then_some(timing)
            },
        )?;
        if passing.is_some() {
            return Ok(passing);
        }

        // A pace may get far by luck, so one that was measured comes first.
        starts.insert(0, original);
        starts.sort_by(|one, other| other.score.compare(&one.score));
        starts.sort_by_key(|step| measured.is_none() || step.timing != likeliest);
        starts.truncate(STARTS);
        for start in starts.iter().cycle() {
            let tries = search.tries();
            let passing = self.climb(search, start.clone())?;
            if passing.is_some() || search.stop().is_some() || search.tries() == tries {
                return Ok(passing);
            }
        }
        Ok(None)
    }

    fn climb(&mut self, search: &mut Search<'_>, start: Foothold) -> Result<Option<Timing>, LaunchError> {
        let (mut record, mut stalled, mut retreats) = (start.score.section(), 0, 0);
        self.steps = vec![start];
        while let Some(best) =
            self.steps.last().filter(|_| search.stop().is_none() && retreats <= MOST_RETREATS)
        {
            let section = best.score.section();
            search.status = format!("it goes wrong at {:.1} s", best.score.frontier as f64 / self.fps as f64);
            if let Progress::Passes(timing) = self.round(search, stalled as f64 / PATIENCE as f64)? {
                return Ok(Some(timing));
            }
            let now = self.steps.last().map_or(section, |best| best.score.section());
            stalled = if now > section { 0 } else { stalled + 1 };
            if now > record {
                (record, retreats) = (now, 0);
            }
            if stalled > PATIENCE {
                (stalled, retreats) = (0, retreats + 1);
                self.steps.truncate(self.steps.len().saturating_sub(retreats).max(1));
            }
        }
        Ok(None)
    }

    /// The variant whose check waits as long as it has turned out to need.
    fn put_off(&self, best: &Foothold) -> Option<Timing> {
        let ((check, frames), mut timing) = (best.too_early?, best.timing.clone());
        let gaps = &self.patient.gaps;
        for index in gaps.before(check) {
            moves::nudge(&gaps.all, &mut timing, index, frames as i64);
        }
        Some(timing)
    }

    /// Tries variants of the best until one gains.
    fn round(&mut self, search: &mut Search<'_>, boldness: f64) -> Result<Progress, LaunchError> {
        let (patient, Some(best)) = (self.patient, self.steps.last()) else { return Ok(Progress::Loses) };
        // The ghost is only a guide, and may have been lost for no reason that matters to the checks.
        let follows_ghost = best.score.trail.nearest.is_some() && self.random.f64() > boldness / 2.0;
        let near = best.near[usize::from(!follows_ghost)].clone();
        let until = follows_ghost.then_some(best.score.frontier + LOOKAHEAD * self.fps);
        let (timing, trail) = (best.timing.clone(), best.score.trail);
        let mut mutator = Mutator { gaps: &patient.gaps.all, near, boldness, random: self.random.fork() };
        let rounds = if mutator.near.is_empty() { 0 } else { ROUND };
        let mutants = (0..rounds).map(|_| (mutator.mutate(timing.clone()), until));
        let variants = self.put_off(best).map(|timing| (timing, None)).into_iter().chain(mutants);
        let found = search.first(
            variants.filter_map(|(timing, until)| patient.candidate(timing, until)),
            |timing, attempt| {
                if attempt.is_cut_short {
                    return self
                        .referee
                        .trail(&attempt, patient.gaps.clock(&timing, &attempt.began))
                        .is_ahead_of(&trail)
                        .then_some(Err(timing));
                }
                Some(self.consider(timing, attempt))
                    .filter(|progress| !matches!(progress, Progress::Loses))
                    .map(Ok)
            },
        )?;
        Ok(match found {
            Some(Ok(verdict)) => verdict,
            Some(Err(promising)) => {
                let whole = search
                    .first(patient.candidate(promising, None).into_iter(), |timing, attempt| {
                        Some(self.consider(timing, attempt))
                    });
                whole?.unwrap_or(Progress::Loses)
            }
            None => Progress::Loses,
        })
    }

    /// Judges a variant that was played to its end or its first failure, and keeps it if it is the best.
    fn consider(&mut self, timing: Timing, attempt: Attempt) -> Progress {
        let Some(step) = self.foothold(timing.clone(), &attempt) else { return Progress::Passes(timing) };
        if self.steps.last().is_some_and(|best| step.score.compare(&best.score).is_le()) {
            return Progress::Loses;
        }
        if self.steps.len() > 1 {
            self.steps.pop_if(|best| best.score.section() == step.score.section());
        }
        self.steps.push(step);
        Progress::Gains
    }

    /// `None` if the variant passes.
    fn foothold(&mut self, timing: Timing, attempt: &Attempt) -> Option<Foothold> {
        let (cause, gaps) = (attempt.cause()?, &self.patient.gaps);
        let trail = self.referee.trail(attempt, gaps.clock(&timing, &attempt.began));
        let score = self.referee.score(attempt, cause, trail);
        if self.furthest.as_ref().is_none_or(|(_, furthest)| score.compare(furthest).is_gt()) {
            self.furthest = Some((timing.clone(), score));
        }
        let failed = cause.place();
        let held_later = attempt.playback.held_later.iter().find(|(place, _)| Some(*place) == failed);
        let too_early = held_later.map(|(place, frame)| (*place, frame - cause.frame()));
        let near = [score.frontier, cause.frame()]
            .map(|frontier| gaps.leading_to(frontier, &timing, &attempt.began, failed));
        Some(Foothold { timing, score, near, too_early })
    }
}
