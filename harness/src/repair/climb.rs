//! Getting a variant further, section by section.

use super::Patient;
use super::gaps::Timing;
use super::moves::{self, Mutator, PACES};
use super::standing::{Referee, Standing};
use crate::launch::LaunchError;
use crate::search::{Attempt, Cause, Search};

/// How long past the place where the best variant leaves the ghost another is played, in seconds.
const LOOKAHEAD: u64 = 2;
const ROUND: usize = 20;
/// After so many rounds with no new section, the climb starts again from an earlier variant.
const PATIENCE: usize = 12;
/// After so many rounds with no variant that is new, there is none left.
const MOST_EMPTY_ROUNDS: usize = 50;

/// A variant that has been the best.
struct Step {
    timing: Timing,
    standing: Standing,
    /// The free gaps before its frontier, and before its miss, the latest first.
    near: [Vec<usize>; 2],
    /// The gap before a check that would have held later, and by how many frames.
    too_early: Option<(usize, u64)>,
}

enum Verdict {
    Passes(Timing),
    Gains,
    Loses,
}

pub(super) struct Climb<'p, 'a> {
    patient: &'p Patient<'a>,
    referee: Referee,
    /// The best of each section so far. The last is the one to change.
    steps: Vec<Step>,
    pub(super) furthest: Option<(Timing, Standing)>,
    random: fastrand::Rng,
    fps: u64,
}

impl<'p, 'a> Climb<'p, 'a> {
    pub(super) fn new(patient: &'p Patient<'a>, referee: Referee, seed: u64, fps: u32) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { patient, referee, steps: Vec::new(), furthest: None, random, fps: fps.into() }
    }

    /// Gives a timing that passes. `played` is how the original has played.
    pub(super) fn run(
        &mut self,
        search: &mut Search<'_>,
        played: Attempt,
    ) -> Result<Option<Timing>, LaunchError> {
        if let Verdict::Passes(timing) = self.consider(self.patient.gaps.unchanged(), played) {
            return Ok(Some(timing));
        }
        if let Some(timing) = self.open(search)? {
            return Ok(Some(timing));
        }
        let (mut stalled, mut empty_rounds) = (0, 0);
        while let Some(best) =
            self.steps.last().filter(|_| search.stop().is_none() && empty_rounds < MOST_EMPTY_ROUNDS)
        {
            let (section, tries) = (best.standing.section(), search.tries());
            search.status =
                format!("it goes wrong at {:.1} s", best.standing.frontier as f64 / self.fps as f64);
            if let Verdict::Passes(timing) = self.round(search, stalled as f64 / PATIENCE as f64)? {
                return Ok(Some(timing));
            }
            empty_rounds = if search.tries() == tries { empty_rounds + 1 } else { 0 };
            stalled = if self.steps.last().is_some_and(|it| it.standing.section() > section) {
                0
            } else {
                stalled + 1
            };
            if stalled > PATIENCE {
                stalled = 0;
                self.steps.truncate(self.steps.len().saturating_sub(self.random.usize(1..=3)).max(1));
            }
        }
        Ok(None)
    }

    /// Tries a check that only came too early, and then each pace for the whole.
    fn open(&mut self, search: &mut Search<'_>) -> Result<Option<Timing>, LaunchError> {
        let (patient, gaps) = (self.patient, &self.patient.gaps);
        let paced = PACES.map(|factor| {
            let mut timing = gaps.unchanged();
            moves::pace(&gaps.all, &mut timing, 0..gaps.all.len(), factor);
            timing
        });
        let variants =
            self.put_off().into_iter().chain(paced).filter_map(|timing| patient.candidate(timing, None));
        search.status = "trying other paces".to_owned();
        search.first(variants, |timing, attempt| match self.consider(timing, attempt) {
            Verdict::Passes(timing) => Some(timing),
            _ => None,
        })
    }

    fn put_off(&self) -> Option<Timing> {
        let best = self.steps.last()?;
        let ((index, frames), mut timing) = (best.too_early?, best.timing.clone());
        moves::nudge(&self.patient.gaps.all, &mut timing, index, frames as i64);
        Some(timing)
    }

    /// Tries variants of the best until one gains.
    fn round(&mut self, search: &mut Search<'_>, boldness: f64) -> Result<Verdict, LaunchError> {
        let (patient, Some(best)) = (self.patient, self.steps.last()) else { return Ok(Verdict::Loses) };
        // The ghost is only a guide, and may have been lost for no reason that matters to the checks.
        let follows_ghost = best.standing.trail.nearest.is_some() && self.random.f64() > boldness / 2.0;
        let near = best.near[usize::from(!follows_ghost)].clone();
        let until = follows_ghost.then_some(best.standing.frontier + LOOKAHEAD * self.fps);
        let (timing, trail) = (best.timing.clone(), best.standing.trail);
        let mut mutator = Mutator { gaps: &patient.gaps.all, near, boldness, random: self.random.fork() };
        let rounds = if mutator.near.is_empty() { 0 } else { ROUND };
        let mutants = (0..rounds).map(|_| (mutator.mutate(timing.clone()), until));
        let variants = self.put_off().map(|timing| (timing, None)).into_iter().chain(mutants);
        let found = search.first(
            variants.filter_map(|(timing, until)| patient.candidate(timing, until)),
            |timing, attempt| {
                if attempt.is_cut_short {
                    return self.referee.trail(&attempt, u64::MAX).is_ahead_of(&trail).then_some(Err(timing));
                }
                Some(self.consider(timing, attempt)).filter(|it| !matches!(it, Verdict::Loses)).map(Ok)
            },
        )?;
        Ok(match found {
            Some(Ok(verdict)) => verdict,
            Some(Err(promising)) => {
                let whole = search.first(patient.candidate(promising, None).into_iter(), |timing, it| {
                    Some(self.consider(timing, it))
                });
                whole?.unwrap_or(Verdict::Loses)
            }
            None => Verdict::Loses,
        })
    }

    /// Judges a variant that was played to its end or its first miss, and keeps it if it is the best.
    fn consider(&mut self, timing: Timing, attempt: Attempt) -> Verdict {
        let Some(miss) = &attempt.miss else { return Verdict::Passes(timing) };
        let gaps = &self.patient.gaps;
        let before = |frontier: u64| {
            let frames = gaps.frames(&timing, &attempt.began, frontier).into_iter().enumerate();
            let mut found = Vec::from_iter(frames.filter_map(|(index, frame)| Some((frame?, index))));
            found.sort_unstable();
            Vec::from_iter(
                found.into_iter().rev().map(|(_, index)| index).filter(|it| gaps.all[*it].is_free()),
            )
        };
        let before_miss = before(miss.frame);
        let lateness = before_miss.iter().map(|&it| timing[it] as i64 - gaps.all[it].original as i64).sum();
        let standing = self.referee.standing(&attempt, miss, lateness);
        if self.steps.last().is_some_and(|best| !standing.is_ahead_of(&best.standing)) {
            return Verdict::Loses;
        }
        let too_early = attempt.playback.held_later.first().and_then(|&(place, frame)| {
            let is_the_miss = matches!(miss.cause, Cause::Event(failed, _) if failed == place);
            Some((gaps.before(place).filter(|_| is_the_miss)?, frame - miss.frame))
        });
        if self.furthest.as_ref().is_none_or(|(_, furthest)| standing.is_ahead_of(furthest)) {
            self.furthest = Some((timing.clone(), standing));
        }
        let near = [before(standing.frontier + self.fps / 4), before_miss];
        if self.steps.len() > 1 {
            self.steps.pop_if(|best| best.standing.section() == standing.section());
        }
        self.steps.push(Step { timing, standing, near, too_early });
        Verdict::Gains
    }
}
