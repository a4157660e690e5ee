//! Finding a timing of a replay's input with which its checks hold again.
//!
//! The search first tries other paces for the whole. Then it climbs: it changes the gaps just before the place where
//! the best variant goes wrong, and keeps what gets further. Once a variant passes, it takes back every change that
//! is not needed. That variant counts only if it still does what the original did.

mod climb;
mod examiner;
mod gaps;
mod ghost;
mod moves;
mod score;

use retake_format::baseline::History;
use retake_format::model::{Action, Baseline, Event, Replay, Role};

use self::climb::Climb;
pub(crate) use self::examiner::{Examiner, Flaw};
use self::gaps::{Gaps, Timing};
use self::ghost::{Ghost, Mover};
use self::score::Referee;
use crate::base::text::count;
use crate::game::LaunchError;
use crate::tools::search::{Attempt, Candidate, Search};

/// The frames between two samples of the hero's place.
const SAMPLE_EVERY: u64 = 3;
/// An input that is held longer steers, and is no tap in a menu.
const LONGEST_TAP: u64 = 8;

/// After so many variants that pass with a flaw, the next is not looked for.
const MOST_FLAWED: usize = 5;

/// A replay to repair.
pub(crate) struct Patient<'a> {
    gaps: Gaps<'a>,
    /// Its first baseline, as it was blessed.
    baseline: Option<(&'a Baseline, History)>,
    movers: Vec<Mover>,
    /// The types to sample in order to follow them.
    followed: Vec<String>,
}

/// What a search has found.
pub(crate) enum Finding {
    /// Its checks hold. It may have a flaw.
    Passing(Replay),
    /// The variant that got furthest.
    Furthest(Replay),
}

/// Whether it is input that is held.
fn steers(event: &Event) -> bool {
    let is_held = event.children.is_some() || event.action.least_length() > LONGEST_TAP;
    event.action.role() == Role::Input && is_held && !matches!(event.action, Action::Type { .. })
}

impl<'a> Patient<'a> {
    pub(crate) fn new(replay: &'a Replay, baseline: Option<(&'a Baseline, History)>) -> Self {
        let movers = baseline.as_ref().map_or_else(Vec::new, |(_, history)| Mover::all(history));
        let followed =
            baseline.as_ref().map_or_else(Vec::new, |(_, history)| Mover::type_names(&movers, history));
        Self { gaps: Gaps::of(replay), baseline, movers, followed }
    }

    pub(crate) fn has_timing(&self) -> bool {
        self.gaps.all.iter().any(|gap| gap.is_free())
    }

    /// What a search plays for a variant. It draws no picture, and its baselines only follow the hero.
    pub(crate) fn for_search(&self, mut replay: Replay) -> Replay {
        let followed =
            self.baseline.as_ref().filter(|_| !self.movers.is_empty()).map(|(baseline, _)| &baseline.name);
        for event in replay.strips.iter_mut().flatten() {
            match &mut event.action {
                Action::Baseline(baseline) if followed == Some(&baseline.name) => {
                    (baseline.every, baseline.components) = (Some(SAMPLE_EVERY), self.followed.clone());
                }
                Action::Baseline(baseline) if followed.is_none() => {
                    baseline.every = Some(retake_format::model::MAX_FRAMES)
                }
                Action::Screenshot(_) | Action::Baseline(_) => event.action = Action::Wait { duration: 0 },
                _ => {}
            }
        }
        replay
    }

    fn candidate(&self, timing: Timing, until: Option<u64>) -> Option<(Timing, Candidate)> {
        let replay = self.for_search(self.gaps.apply(&timing)?);
        Some((timing, Candidate { replay, until }))
    }

    /// Finds out which object the input moves, by playing once more with nothing held.
    fn ghost(
        &self,
        search: &mut Search<'_>,
        original: &Replay,
        played: &Attempt,
    ) -> Result<Option<Ghost>, LaunchError> {
        let Some(((_, recorded), samples)) = self.baseline.as_ref().zip(played.playback.samples()) else {
            return Ok(None);
        };
        let mut let_go = self.for_search(original.clone());
        for event in
            let_go.strips.iter_mut().flatten().filter(|event| event.children.is_none() && steers(event))
        {
            event.action = Action::Wait { duration: event.action.least_length() };
        }
        let other = search.play(let_go)?;
        let hero = other.as_ref().and_then(|other| {
            Mover::steered(self.movers.clone(), &samples.history, &other.playback.samples()?.history)
        });
        Ok(hero.and_then(|hero| Ghost::of(hero, recorded, original.settings.fps)))
    }

    /// `played` is how the original has failed in this search.
    pub(crate) fn repair(
        &self,
        search: &mut Search<'_>,
        original: &Replay,
        played: Attempt,
        seed: u64,
        examiner: &Examiner<'_, '_>,
    ) -> Result<Finding, LaunchError> {
        let referee = Referee::new(original, self.ghost(search, original, &played)?);
        let mut climb = Climb::new(self, referee, seed, original.settings.fps);
        let replay_with = |timing: &Timing| self.gaps.apply(timing).unwrap_or_else(|| original.clone());
        let mut flawed = Vec::new();
        while flawed.len() < MOST_FLAWED
            && let Some(found) = climb.run(search, &played)?
        {
            let mut timings = vec![self.take_back(search, found.clone())?, found];
            timings.dedup();
            // A change that the checks do not need may be what keeps the run on its course.
            for variant in timings.iter().map(replay_with) {
                match examiner.flaw_of(&variant) {
                    Ok(Some(Flaw::Detour(_) | Flaw::Lapses { .. })) => flawed.push(variant),
                    // The caller asks again, and deals with it.
                    Ok(None | Some(_)) | Err(_) => return Ok(Finding::Passing(variant)),
                }
            }
        }
        let furthest = || climb.furthest.map_or_else(|| original.clone(), |(timing, _)| replay_with(&timing));
        Ok(flawed.into_iter().next().map_or_else(|| Finding::Furthest(furthest()), Finding::Passing))
    }

    /// Undoes runs of changes, then single ones, and then parts of those that are left.
    fn take_back(&self, search: &mut Search<'_>, mut timing: Timing) -> Result<Timing, LaunchError> {
        let mut run = self.gaps.changed(&timing).len();
        while run > 2 {
            run = run.div_ceil(2);
            timing = self.undo(search, timing, run, 1)?;
        }
        loop {
            let before = timing.clone();
            for part in [1, 2, 4, 8, i64::MAX] {
                timing = self.undo(search, timing, 1, part)?;
            }
            if timing == before {
                return Ok(timing);
            }
        }
    }

    /// Goes once from the end to the start, and undoes one `part` of each `run` of changes if the replay still passes.
    fn undo(
        &self,
        search: &mut Search<'_>,
        mut timing: Timing,
        run: usize,
        part: i64,
    ) -> Result<Timing, LaunchError> {
        let mut end = timing.len();
        loop {
            let mut changed = self.gaps.changed(&timing);
            search.status = format!("it passes, with {} changed", count(changed.len() as u64, "time"));
            changed.retain(|index| *index < end);
            let variants = changed.rchunks(run).filter_map(|run| {
                let mut nearer = timing.clone();
                for &index in run {
                    let back = self.gaps.all[index].original as i64 - timing[index] as i64;
                    moves::nudge(
                        &self.gaps.all,
                        &mut nearer,
                        index,
                        back.signum() * (back.abs() / part).max(1),
                    );
                }
                self.candidate(nearer, None).map(|(nearer, candidate)| ((run[0], nearer), candidate))
            });
            match search.first(variants, |variant, attempt| attempt.cause().is_none().then_some(variant))? {
                Some(found) => (end, timing) = found,
                None => return Ok(timing),
            }
        }
    }
}
