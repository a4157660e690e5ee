//! Whether a variant whose checks hold is a repair, or only a way round a bug.

use std::cell::RefCell;
use std::collections::BTreeSet;

use retake_format::baseline::History;
use retake_format::model::{
    Action, Baseline, Check, Event, Hold, Layout, MAX_FRAMES, Replay, Role, Start, StripId,
};
use retake_format::source::Place;
use retake_protocol::{Capture, Problem};

use super::steers;
use crate::judge::action;
use crate::judge::baseline::{self, Detour};
use crate::tools::Error;
use crate::tools::search::{Attempt, Searcher};

/// About how many samples show the course of a variant.
const CLOSE_SAMPLES: u64 = 1500;

#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    /// All that fails as written would hold with no input at all, as this check would.
    NeedsNoInput(Place),
    /// This check, which says that no harm is done, holds only since the harm is over by then.
    Lapses {
        check: Place,
        frame: u64,
    },
    Detour(Detour),
    /// It has not passed in a new process.
    Flaky,
}

pub(crate) struct Examiner<'a, 'launch> {
    searcher: &'a Searcher<'launch>,
    original: &'a Replay,
    /// Each of its baselines, as it was blessed.
    recorded: &'a [(Baseline, History)],
    /// The checks that do not hold as it is written, and any other events that fail.
    failing: BTreeSet<Place>,
    /// The checks that hold at their written times with no input.
    idle: BTreeSet<Place>,
    examined: RefCell<Vec<(Replay, Option<Flaw>)>>,
}

impl<'a, 'launch> Examiner<'a, 'launch> {
    pub(crate) fn new(
        searcher: &'a Searcher<'launch>,
        original: &'a Replay,
        recorded: &'a [(Baseline, History)],
    ) -> Result<Self, Error> {
        let as_written = searcher.play_through(&sampled(original, |_| MAX_FRAMES))?;
        let held = held_checks(original, &as_written);
        let failures = as_written
            .playback
            .failures()
            .filter(|failure| !matches!(failure.problem, Problem::QuitEarly { .. }));
        let failing = checks(original)
            .filter(|place| !held.contains(place))
            .chain(failures.map(|failure| failure.site.place))
            .collect();
        let idle = held_with_no_input(searcher, original)?;
        Ok(Self { searcher, original, recorded, failing, idle, examined: RefCell::default() })
    }

    pub(crate) fn flaw_of(&self, variant: &Replay) -> Result<Option<Flaw>, Error> {
        if let Some((_, known)) = self.examined.borrow().iter().find(|(replay, _)| replay == variant) {
            return Ok(known.clone());
        }
        let flaw = self.examine(variant)?;
        self.examined.borrow_mut().push((variant.clone(), flaw.clone()));
        Ok(flaw)
    }

    fn examine(&self, variant: &Replay) -> Result<Option<Flaw>, Error> {
        let idle = &self.idle | &held_with_no_input(self.searcher, variant)?;
        let harmless = &self.failing & &idle;
        if let Some(check) = harmless.first().filter(|_| harmless == self.failing) {
            return Ok(Some(Flaw::NeedsNoInput(*check)));
        }
        let Some(attempt) = self.play_closely(variant)? else { return Ok(Some(Flaw::Flaky)) };
        for (.., capture) in &attempt.playback.captures {
            let Capture::Samples(samples) = capture else { continue };
            let detour =
                self.recorded.iter().find(|(baseline, _)| baseline.name == samples.baseline.name).and_then(
                    |(settings, recorded)| {
                        baseline::detour(
                            recorded.clone(),
                            samples.history.clone(),
                            settings,
                            variant.settings.fps,
                        )
                    },
                );
            if let Some(detour) = detour {
                return Ok(Some(Flaw::Detour(detour)));
            }
        }
        self.lapse(variant, &harmless, &attempt)
    }

    /// With baselines that miss little, as far as a game of this size allows. `None` if it does not pass.
    fn play_closely(&self, variant: &Replay) -> Result<Option<Attempt>, Error> {
        let least = Layout::of(variant).length(StripId::ROOT).max(variant.settings.frames) / CLOSE_SAMPLES;
        // Each recorded frame is sampled too, since names are matched up by those.
        let closely =
            sampled(variant, |every| (least.max(1)..every).find(|step| every % step == 0).unwrap_or(every));
        for replay in [closely, sampled(variant, |every| every)] {
            let attempt = self.searcher.play_fresh(&replay)?;
            if attempt.cause().is_none() {
                return Ok(Some(attempt));
            }
        }
        Ok(None)
    }

    /// Once true, each of these checks must stay so until its own end. `passed` is how the variant has played.
    fn lapse(
        &self,
        variant: &Replay,
        harmless: &BTreeSet<Place>,
        passed: &Attempt,
    ) -> Result<Option<Flaw>, Error> {
        let (mut guarded, mut ends) = (sampled(variant, |_| MAX_FRAMES), Vec::new());
        for event in self.original.events().filter(|event| harmless.contains(&event.place)) {
            let Action::Check(check) = &event.action else { continue };
            let began = passed.began.iter().rfind(|(place, _)| *place == event.place);
            let (Some((_, began)), Hold::Frames(lasts), None) = (began, check.hold, &check.minus) else {
                continue;
            };
            let place = Place { file: 0, line: 0, column: u32::MAX - ends.len() as u32 };
            let at_start = |action, children| Event { place, start: Start::At(0), action, children };
            let guard = Check { within: began + check.within, hold: Hold::Rest, ..Check::clone(check) };
            let inside = guarded.add_strip(vec![at_start(Action::Check(Box::new(guard)), None)]);
            guarded.strips[0].push(at_start(Action::Strip { repeat: 1, include: None }, Some(inside)));
            ends.push((place, event.place, began + check.within + lasts));
        }
        if ends.is_empty() {
            return Ok(None);
        }
        let attempt = self.searcher.play_through(&guarded)?;
        Ok(attempt.playback.failures.iter().filter(|failure| failure.waited == 0).find_map(|failure| {
            let (_, check, _) =
                ends.iter().find(|(guard, _, end)| *guard == failure.site.place && failure.frame <= *end)?;
            Some(Flaw::Lapses { check: *check, frame: failure.frame })
        }))
    }
}

/// Without pictures, and with baselines at another interval. They stay, since they decide the ids of entities.
fn sampled(replay: &Replay, interval: impl Fn(u64) -> u64) -> Replay {
    let (mut replay, fps) = (replay.clone(), u64::from(replay.settings.fps));
    for event in replay.strips.iter_mut().flatten() {
        match &mut event.action {
            Action::Baseline(baseline) => baseline.every = Some(interval(baseline.outline_interval(fps))),
            Action::Screenshot(_) => event.action = Action::Wait { duration: 0 },
            _ => {}
        }
    }
    replay
}

fn checks(replay: &Replay) -> impl Iterator<Item = Place> {
    let says_something = |action: &Action| match action {
        Action::Check(check) => !check.is_recorded_measure(),
        _ => action.is_check() && action::golden(action).is_none() && !action.is_restart(),
    };
    replay.events().filter(move |event| says_something(&event.action)).map(|event| event.place)
}

/// Those that a run which has played on past its failures has reached, and not failed.
fn held_checks(replay: &Replay, attempt: &Attempt) -> BTreeSet<Place> {
    let failures = Vec::from_iter(attempt.playback.failures());
    let Some(summary) = attempt.playback.final_summary() else { return BTreeSet::new() };
    let has_quit = failures.iter().any(|failure| matches!(failure.problem, Problem::QuitEarly { .. }));
    let played =
        BTreeSet::from_iter(summary.bars.iter().filter(|bar| bar.end < summary.frames).map(|bar| bar.place));
    let failed = BTreeSet::from_iter(failures.iter().map(|failure| failure.site.place));
    checks(replay).filter(|check| !failed.contains(check) && (!has_quit || played.contains(check))).collect()
}

/// The checks that hold if nothing is pressed at all, or nothing after the menus.
fn held_with_no_input(searcher: &Searcher<'_>, replay: &Replay) -> Result<BTreeSet<Place>, Error> {
    let (mut held, mut played) = (BTreeSet::new(), None);
    for keeps_menus in [false, true] {
        let mut idle = Idle {
            replay: sampled(replay, |_| MAX_FRAMES),
            is_in_menus: keeps_menus,
            after_menus: BTreeSet::new(),
            stripped: BTreeSet::new(),
        };
        idle.let_go(StripId::ROOT);
        if !idle.is_in_menus && played.as_ref() != Some(&idle.replay) {
            held.extend(&held_checks(replay, &searcher.play_through(&idle.replay)?) & &idle.after_menus);
            played = Some(idle.replay);
        }
    }
    Ok(held)
}

/// A replay that is being stripped of its input.
struct Idle {
    replay: Replay,
    /// Until the first input that is held.
    is_in_menus: bool,
    /// The events that come after that.
    after_menus: BTreeSet<Place>,
    stripped: BTreeSet<StripId>,
}

impl Idle {
    fn let_go(&mut self, strip: StripId) {
        if !self.stripped.insert(strip) {
            return;
        }
        for index in 0..self.replay.strip(strip).len() {
            let event = &mut self.replay.strips[strip.0 as usize][index];
            self.is_in_menus &= !steers(event);
            self.after_menus.extend((!self.is_in_menus).then_some(event.place));
            if !self.is_in_menus && event.action.role() == Role::Input {
                event.action = match event.children {
                    Some(_) => Action::Strip { repeat: 1, include: None },
                    None => Action::Wait { duration: event.action.least_length() },
                };
            }
            if let Some(inner) = event.children {
                self.let_go(inner);
            }
        }
    }
}
