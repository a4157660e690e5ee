//! The results of a run: which checks were made, what failed, and the reports that are not yet sent.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::HashSet;

use retake_format::model::{Action, Condition, Locator, Replay, Subject};
use retake_format::protocol::{Failure, Problem, Report, Site, TypeRole};

use super::checker;
use super::error::EventError;
use crate::find::{self, HiddenText};
use crate::stage::Stage;

#[derive(Default)]
pub(super) struct Results {
    pub(super) outbox: Vec<Report>,
    pub(super) checks: u64,
    pub(super) first_failure: Option<u64>,
    pub(super) last_failure: Option<u64>,
    /// Locators that matter if they never match, and have not so far.
    unseen: Vec<Locator>,
    seen: HashSet<Locator>,
    /// Checks that passed by finding nothing.
    absences: Vec<(Site, Locator)>,
    /// Types that must be known by the end.
    assumed: Vec<(Site, TypeRole, String)>,
    /// Warnings that no later frame can take back.
    doubts: Vec<(Site, String)>,
}

/// The part of a locator that can be misspelt without anybody noticing.
fn spelling(locator: &Locator) -> Option<Locator> {
    let words = Locator { with: Vec::new(), index: None, ..locator.clone() };
    (words != Locator::default()).then_some(words)
}

impl Results {
    pub(super) fn new(replay: &Replay) -> Self {
        let excused = replay.settings.known_failure.is_some();
        let looked_for = replay.events().filter_map(|event| {
            let Action::Check(check) = &event.action else { return None };
            spelling(check.subject.locator().filter(|_| excused || checker::allows_none(check))?)
        });
        Self { unseen: looked_for.collect::<HashSet<_>>().into_iter().collect(), ..Self::default() }
    }

    pub(super) fn look_for_unseen(&mut self, stage: &dyn Stage) {
        let matches = |locator: &mut Locator| {
            find::count(stage, locator, HiddenText::Find).is_ok_and(|count| count > 0)
        };
        self.seen.extend(self.unseen.extract_if(.., matches));
    }

    /// Notes that a check held without finding its object.
    pub(super) fn note_absence(&mut self, site: impl FnOnce() -> Site, subject: &Subject) {
        if let Some(words) = subject.locator().and_then(spelling).filter(|words| !self.seen.contains(words))
            && self.absences.iter().all(|(_, known)| *known != words)
        {
            self.absences.push((site(), words));
        }
    }

    /// Gives a warning, once for each element.
    pub(super) fn doubt(&mut self, site: Site, warning: String) {
        if self.doubts.iter().all(|(known, _)| known.place != site.place) {
            self.doubts.push((site, warning));
        }
    }

    pub(super) fn assume(&mut self, site: &Site, role: TypeRole, name: String) {
        if self.assumed.iter().all(|(_, known_role, known)| (*known_role, known) != (role, &name)) {
            self.assumed.push((site.clone(), role, name));
        }
    }

    /// Reports an error of an event, with the evidence and the author's words.
    pub(super) fn fail(
        &mut self,
        stage: &dyn Stage,
        error: EventError,
        action: &Action,
        site: Site,
        frame: u64,
        waited: u64,
    ) {
        let locator = action.locator();
        let mut failure = Failure { waited, ..error.into_failure(stage, locator, site, frame) };
        if let Problem::NotFound { existed, near, .. } = &mut failure.problem {
            *existed = locator.and_then(spelling).is_some_and(|words| self.seen.contains(&words));
            // A count of none is a wrong count, unless a name looks misspelt.
            if let Action::Check(check) = action
                && let Some(count) = check
                    .conditions
                    .iter()
                    .find(|it| matches!(it, Condition::Count(_) | Condition::CountMin(_)))
                && near.is_empty()
            {
                let expected = crate::value::compare::describe(count);
                failure.problem = Problem::Mismatch { expected, actual: "count 0".to_owned() };
            }
        }
        failure.message = action.message().map(str::to_owned);
        self.report_failure(failure);
    }

    pub(super) fn report_failure(&mut self, failure: Failure) {
        self.first_failure.get_or_insert(failure.frame);
        self.last_failure = Some(failure.frame);
        self.outbox.push(Report::Failure(Box::new(failure)));
    }

    /// The types that are still unknown.
    pub(super) fn late_failures(&self, stage: &dyn Stage, frame: u64) -> Vec<Failure> {
        let unknown = |(site, role, name): &(Site, TypeRole, String)| {
            let problem = stage.catalog().resolve(*role, name).err()?;
            Some(EventError::from(problem).into_failure(stage, None, site.clone(), frame))
        };
        self.assumed.iter().filter_map(unknown).collect()
    }

    pub(super) fn warnings(&self, stage: &dyn Stage) -> Vec<(Site, String)> {
        let warn = |(site, words): &(Site, Locator)| {
            let near = find::near_misses(stage, words);
            let hint = near.first().map(|near| format!("; did you mean {near}?")).unwrap_or_default();
            (
                site.clone(),
                format!(
                    "nothing matched {words} in the whole run, so this check could not have failed{hint}"
                ),
            )
        };
        self.absences
            .iter()
            .filter(|(_, words)| !self.seen.contains(words))
            .map(warn)
            .chain(self.doubts.clone())
            .collect()
    }
}
