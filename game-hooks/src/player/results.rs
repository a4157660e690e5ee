//! The results of a run: which checks were made, what failed, and the reports that are not yet sent.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::BTreeMap;

use retake_format::model::{Action, Condition, Replay};
use retake_format::source::Place;
use retake_protocol::{Failure, Problem, Report, Site, TypeRole};

use super::absences::Absences;
use super::error::EventError;
use crate::stage::Stage;
use crate::state::snapshot;

#[derive(Clone, Default)]
pub(super) struct Results {
    pub(super) outbox: Vec<Report>,
    /// As in the summary, like the next two.
    pub(super) checks: u64,
    pub(super) conditional_checks: u64,
    pub(super) passed_over: Option<Site>,
    pub(super) first_failure: Option<u64>,
    pub(super) last_failure: Option<u64>,
    pub(super) absences: Absences,
    /// Types that must be known by the end, in this role or else in any.
    assumed: Vec<(Site, Option<TypeRole>, String)>,
    /// Warnings that no later frame can take back.
    doubts: BTreeMap<Place, (Site, String)>,
}

impl Results {
    pub(super) fn new(replay: &Replay) -> Self {
        Self { absences: Absences::of(replay), ..Self::default() }
    }

    /// Gives a warning, once for each element.
    pub(super) fn doubt(&mut self, site: Site, warning: String) {
        self.doubts.entry(site.place).or_insert((site, warning));
    }

    pub(super) fn assume(&mut self, site: &Site, role: Option<TypeRole>, name: String) {
        if self.assumed.iter().all(|(_, known_role, known)| (*known_role, known) != (role, &name)) {
            self.assumed.push((site.clone(), role, name));
        }
    }

    /// Reports an error of an event, with the evidence and the author's words.
    pub(super) fn fail(
        &mut self,
        stage: &dyn Stage,
        mut error: EventError,
        action: &Action,
        site: Site,
        frame: u64,
        waited: u64,
    ) {
        let sought = error.sought.take();
        let locator = sought.as_deref().or(action.locator());
        let mut failure = Failure { waited, ..error.into_failure(stage, locator, site, frame) };
        if let Problem::NotFound { existed, near, .. } = &mut failure.problem {
            *existed = locator.is_some_and(|locator| self.absences.has_seen(locator));
            // A count of none is a wrong count, unless a name looks misspelt.
            if let Some(check) = action.condition()
                && let Some(count) = check
                    .conditions
                    .iter()
                    .find(|condition| matches!(condition, Condition::Count(_) | Condition::CountMin(_)))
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

    /// The names that have turned out to be misspelt.
    pub(super) fn late_failures(&self, stage: &dyn Stage, frame: u64) -> Vec<Failure> {
        let unknown = |(site, role, name): &(Site, Option<TypeRole>, String)| {
            let catalog = stage.catalog();
            let problem = role.map_or_else(
                || snapshot::resolve(catalog, name).err(),
                |role| catalog.resolve_all(role, name).err(),
            )?;
            Some(EventError::from(problem).into_failure(stage, None, site.clone(), frame))
        };
        self.assumed.iter().filter_map(unknown).chain(self.absences.failures()).collect()
    }

    pub(super) fn warnings(&self, stage: &dyn Stage) -> Vec<(Site, String)> {
        self.absences.warnings(stage).chain(self.doubts.values().cloned()).collect()
    }
}
