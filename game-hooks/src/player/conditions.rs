//! What an exploration has checked on every frame, beside the replay.

use retake_format::model::{Check, Condition};
use retake_format::source::Place;
use retake_protocol::{ExploreReport, Site};

use super::absences::misspelt;
use super::checker::{Checker, allows_none};
use super::error::EventError;
use crate::find::{self, HiddenText};
use crate::stage::Stage;

#[derive(Default)]
pub(crate) struct Conditions {
    /// Each with whether it has met its subject. One that has failed is dropped.
    always: Vec<(Place, Check, bool)>,
    until: Vec<(Place, Check)>,
    /// How many of those held on the last frame.
    held: usize,
    checker: Checker,
}

impl Conditions {
    pub(crate) fn new(always: Vec<(Place, Check)>, until: Vec<(Place, Check)>) -> Self {
        let always = always.into_iter().map(|(place, check)| (place, check, false)).collect();
        Self { always, until, ..Self::default() }
    }

    /// How many of the checks that are wanted hold, if any are wanted.
    pub(crate) fn progress(&self) -> Option<usize> {
        (!self.until.is_empty()).then_some(self.held)
    }

    pub(crate) fn look(&mut self, stage: &dyn Stage, frame: u64) -> Vec<ExploreReport> {
        let Self { always, until, held, checker } = self;
        let mut reports = Vec::new();
        let broken = |error: EventError, place: Place, check: &Check| {
            let site = Site::at(place);
            ExploreReport::Broken(Box::new(error.into_failure(stage, check.subject.locator(), site, frame)))
        };
        always.retain_mut(|(place, check, has_applied)| {
            let outcome = checker.check_if_present(stage, check, *has_applied);
            let outcome = outcome.and_then(|missing| refuse_lookalike(stage, check).map(|()| missing));
            // A limit on a number holds where there is nothing to count, as under a misspelt name.
            let is_missing = matches!(outcome, Ok(Some(_)))
                || !*has_applied && outcome.is_ok() && !has_subject(stage, check, checker);
            checker.assumed_absent.clear();
            if !is_missing && !std::mem::replace(has_applied, true) {
                reports.push(ExploreReport::Applied(*place));
            }
            outcome.map_err(|error| reports.push(broken(error, *place, check))).is_ok()
        });
        let held_before = std::mem::take(held);
        for (place, check) in until.iter() {
            match checker.check(stage, check) {
                Ok(()) => *held += 1,
                Err(error) if error.is_transient => {}
                Err(error) => reports.push(broken(error, *place, check)),
            }
        }
        checker.assumed_absent.clear();
        reports
            .extend((*held == until.len() && held_before < *held).then_some(ExploreReport::Arrived(frame)));
        reports
    }
}

/// Whether the check says that its objects must never be there.
fn forbids_any(check: &Check) -> bool {
    let wants_none = |condition: &Condition| {
        matches!(condition, Condition::Exists(false) | Condition::Count(0) | Condition::CountMax(0))
    };
    allows_none(check) && check.conditions.iter().any(wants_none)
}

/// Whether a check that has just held was about something that the game has.
fn has_subject(stage: &dyn Stage, check: &Check, checker: &Checker) -> bool {
    match check.subject.locator().filter(|_| allows_none(check) && !forbids_any(check)) {
        Some(locator) => find::count(stage, locator, HiddenText::Find).is_ok_and(|count| count > 0),
        None => checker.assumed_absent.is_empty(),
    }
}

fn refuse_lookalike(stage: &dyn Stage, check: &Check) -> Result<(), EventError> {
    let Some(locator) = check.subject.locator().filter(|_| forbids_any(check)) else { return Ok(()) };
    find::lookalike(stage, locator).map_or(Ok(()), |lookalike| Err(misspelt(locator, &lookalike).into()))
}
