//! Making a failing replay smaller, for as long as the same failure stays.

mod edits;
mod passes;
mod proof;

use retake_format::model::{Action, Event, Locator, PointerTarget, Replay, Start, StripId};
use retake_format::source::Place;
use retake_protocol::Problem;

pub(crate) use self::edits::{event_count, remove_where};
use self::passes::Pass;
pub(crate) use self::proof::{Shrunk, shrink_and_prove};
use crate::base::text::count;
use crate::game::LaunchError;
use crate::judge::verdict::Cause;
use crate::tools::search::{Attempt, Search};
use crate::tools::timing::Layout;

/// The fine passes leave this much of what is left of a search, to drop the steps that they have made idle.
const SHARE_KEPT_FOR_STEPS: f64 = 0.4;
/// So many are sooner tried one by one than in halves and quarters.
const FEW_EVENTS: u64 = 200;

/// What there is to read in a replay, the weightiest first. Every step of a shrinking makes it less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Size {
    events: u64,
    blind_presses: usize,
    /// Clicks that begin before another has ended. They work only by the luck of which waits for which.
    races: usize,
    details: usize,
    frames: u64,
    /// Events that have a `frame`, where a `delay` may do.
    fixed_starts: usize,
}

impl Size {
    fn of(replay: &Replay) -> Self {
        let is_blind = |event: &&Event| {
            matches!(
                event.action,
                Action::Mouse { .. } | Action::Click { target: PointerTarget::Point(_), .. }
            )
        };
        let details = |event: &Event| match &event.action {
            Action::Path { samples, .. } => samples.len(),
            Action::Key(press) => press.keys.len() + press.repeats.len(),
            Action::Type { text } => text.len(),
            _ => 0,
        };
        let layout = Layout::of(replay);
        let spans = (0..replay.strips.len() as u32).flat_map(|id| layout.spans(StripId(id)));
        Self {
            events: event_count(replay),
            blind_presses: replay.events().filter(is_blind).count(),
            races: edits::races(replay).len(),
            fixed_starts: replay.events().filter(|event| matches!(event.start, Start::At(_))).count(),
            details: replay.events().map(details).sum(),
            frames: spans.map(|span| span.end + (span.end - span.start)).sum::<u64>()
                + replay.events().map(|event| event.action.repeats()).sum::<u64>(),
        }
    }
}

/// The failure to keep.
struct Target {
    cause: Cause,
    /// Whether some variant has got past the check. Until one has, it may be a check that fails on an empty replay
    /// too, and that would show nothing. So its value has to stay as well.
    has_held: bool,
}

impl Target {
    fn is_met_by(&mut self, attempt: &Attempt) -> bool {
        if let (Some(place), None) = (self.cause.place(), attempt.cause()) {
            self.has_held |= attempt.began.iter().any(|(began, _)| *began == place);
        }
        let must_be_equal = !self.has_held
            && matches!(self.cause.problem(), Some(Problem::Mismatch { .. } | Problem::NotSame { .. }));
        attempt.cause().is_some_and(|cause| {
            cause.is_like(&self.cause) && (!must_be_equal || cause.problem() == self.cause.problem())
        })
    }
}

/// The smallest replay so far, and how it has played.
#[derive(Clone)]
pub(crate) struct Smallest {
    pub(crate) replay: Replay,
    pub(crate) cause: Cause,
    /// Whether it was seen to need each of its steps.
    pub(crate) is_lean: bool,
    began: Vec<(Place, u64)>,
    pressed: Vec<(u64, Locator)>,
}

impl Smallest {
    /// `None` if it has not failed.
    fn of(mut replay: Replay, attempt: &Attempt) -> Option<Self> {
        let cause = attempt.cause()?.clone();
        replay.settings.frames = cause.frame() + 1;
        Some(Self {
            replay,
            cause,
            is_lean: false,
            began: attempt.began.clone(),
            pressed: attempt.pressed.clone(),
        })
    }

    /// The replay without a least length, unless it needs one to get as far as its failure.
    pub(crate) fn tidy(&self) -> Replay {
        let mut replay = self.replay.clone();
        let fails_on_its_own =
            self.cause.place().is_some_and(|place| self.began.last() == Some(&(place, self.cause.frame())));
        if fails_on_its_own || Layout::of(&replay).length(StripId::ROOT) > self.cause.frame() {
            replay.settings.frames = 0;
        }
        replay
    }
}

/// `4 events, 3.2 s`.
pub(crate) fn describe(replay: &Replay, frames: u64) -> String {
    let seconds = frames as f64 / f64::from(replay.settings.fps);
    format!("{}, {seconds:.1} s", count(event_count(replay), "event"))
}

/// Shrinks `replay`, which has played as `attempt` tells. `None` if that is no failure.
fn shrink(
    search: &mut Search<'_>,
    replay: Replay,
    attempt: &Attempt,
    seed: u64,
) -> Result<Option<Smallest>, LaunchError> {
    let Some(best) = Smallest::of(replay, attempt) else { return Ok(None) };
    let target = Target { cause: best.cause.clone(), has_held: false };
    let mut shrinker = Shrinker { search, best, lean: None, target, random: fastrand::Rng::with_seed(seed) };
    while shrinker.round()? {}
    if !shrinker.result().is_lean {
        shrinker.work_overtime()?;
    }
    Ok(Some(shrinker.result().clone()))
}

struct Shrinker<'s, 'a> {
    search: &'s mut Search<'a>,
    best: Smallest,
    /// The last that was lean.
    lean: Option<Smallest>,
    target: Target,
    random: fastrand::Rng,
}

impl Shrinker<'_, '_> {
    /// If the time ran out, a few frames less are not worth a step that may have become idle by that.
    fn result(&self) -> &Smallest {
        let is_as_small = |lean: &&Smallest| event_count(&lean.replay) <= event_count(&self.best.replay);
        self.lean.as_ref().filter(is_as_small).unwrap_or(&self.best)
    }

    /// Goes from coarse passes to fine ones, and says whether another round may gain more.
    fn round(&mut self) -> Result<bool, LaunchError> {
        let (before, had_held) = (Size::of(&self.best.replay), self.target.has_held);
        if self.cut()? {
            return Ok(self.search.stop().is_none());
        }
        self.drop_idle_steps()?;
        let until = 1.0 - (1.0 - self.search.share_spent()) * SHARE_KEPT_FOR_STEPS;
        for pass in Pass::fine(&self.best.replay, self.random.u64(..)) {
            self.run(pass, until)?;
        }
        let was_cut_short = self.search.share_spent() >= until;
        self.drop_idle_steps()?;
        let has_gained = Size::of(&self.best.replay) < before || had_held != self.target.has_held;
        Ok((has_gained || was_cut_short) && self.search.stop().is_none())
    }

    /// Runs the coarse passes, and says whether they have become so cheap that they are worth repeating.
    fn cut(&mut self) -> Result<bool, LaunchError> {
        let frames = self.best.cause.frame();
        for pass in Pass::coarse(&self.best.replay) {
            self.run(pass, f64::INFINITY)?;
            if self.best.cause.frame() < frames / 2 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Only drops steps. The time has run out, so variants are dear, and it begins with those that most often work.
    fn work_overtime(&mut self) -> Result<(), LaunchError> {
        self.search.begin_overtime();
        while event_count(&self.best.replay) > FEW_EVENTS && self.cut()? {}
        self.run(Pass::Runs(1), f64::INFINITY)?;
        self.drop_idle_steps()
    }

    /// One step that goes may leave another with nothing to do, so this goes on until none can go.
    fn drop_idle_steps(&mut self) -> Result<(), LaunchError> {
        loop {
            let events = event_count(&self.best.replay);
            self.run(Pass::Steps, f64::INFINITY)?;
            if self.search.stop().is_some() {
                return Ok(());
            }
            if event_count(&self.best.replay) == events {
                self.best.is_lean = true;
                self.lean = Some(self.best.clone());
                return Ok(());
            }
        }
    }

    /// Edits go from the end to the start, so that each candidate shares its beginning with the one before.
    /// It ends once the search has spent the share `until`.
    fn run(&mut self, pass: Pass, until: f64) -> Result<(), LaunchError> {
        let mut left = usize::MAX;
        while self.search.share_spent() < until {
            let Self { search, best, target, .. } = self;
            search.status = describe(&best.replay, best.cause.frame());
            let (edits, size) = (pass.edits(best), Size::of(&best.replay));
            let candidates = edits.iter().enumerate().take(left).rev().filter_map(|(index, edit)| {
                let mut replay = best.replay.clone();
                edit(&mut replay);
                edits::prune(&mut replay);
                // A cut that has moved clicks together is tried with them in turn.
                if edits::races(&replay).len() > size.races {
                    edits::take_turns(&mut replay);
                }
                // With no `<On>` left, it would be played by a game that is none of the peers.
                let is_playable = replay.has_peers() == best.replay.has_peers();
                (is_playable && Size::of(&replay) < size).then(|| ((index, replay.clone()), replay.into()))
            });
            let found = search.first(candidates, |(index, replay), attempt| {
                let is_better = target.is_met_by(&attempt) && can_be_written(&replay);
                Some((index, Smallest::of(replay, &attempt).filter(|_| is_better)?))
            })?;
            let Some((index, smaller)) = found else { return Ok(()) };
            (left, self.best) = (index, smaller);
        }
        Ok(())
    }
}

/// The reader has rules of its own, such as that a `minus` needs its `Remember`.
fn can_be_written(replay: &Replay) -> bool {
    retake_format::parse_replay(&retake_format::to_xml(replay), "shrunk.xml".as_ref()).is_ok()
}
