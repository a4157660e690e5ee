//! What runs from its start to the replay's end and delays nothing: `rest` and `always` checks, `Baseline`, `Checksums`
//! and `Watch`.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use retake_format::model::{Action, Check, Checksums, Replay, Subject};
use retake_format::timeline::DueEvent;
use retake_protocol::{Capture, Curve, Problem, Report, Site, Summary};

use super::{Execution, PlayerState};
use crate::catalog::Version;
use crate::player::curve::Plotter;
use crate::player::error::EventError;
use crate::player::exit::Departure;
use crate::player::subject::Reader;
use crate::stage::Stage;
use crate::state::baseline::BaselineMonitor;

#[derive(Clone)]
pub(in crate::player) struct Monitor {
    /// The event, for its failure.
    action: Action,
    site: Site,
    started: u64,
    is_conditional: bool,
    task: Task,
}

#[derive(Clone)]
pub(in crate::player) enum Task {
    Check(Box<Check>),
    /// `missing` is why it has not met its subject, until it has.
    Always {
        check: Box<Check>,
        has_applied: bool,
        missing: Option<Problem>,
    },
    /// `blessed` gathers the true values while they are being blessed.
    Checksums {
        list: Checksums,
        version: Version,
        blessed: Vec<u64>,
    },
    Baseline(Box<BaselineMonitor>),
    Watch {
        name: String,
        subject: Box<Subject>,
        plotter: Plotter,
    },
}

impl Task {
    pub(in crate::player) fn always(check: &Check) -> Self {
        Self::Always { check: Box::new(check.clone()), has_applied: false, missing: None }
    }

    pub(in crate::player) fn checksums(list: &Checksums, version: Version) -> Self {
        Self::Checksums { list: list.clone(), version, blessed: Vec::new() }
    }

    pub(in crate::player) fn watch(name: Option<&str>, subject: &Subject) -> Self {
        let name = name.map_or_else(|| subject.to_string(), str::to_owned);
        Self::Watch { name, subject: Box::new(subject.clone()), plotter: Plotter::default() }
    }
}

/// The first problem with a `Watch` that no later frame will mend.
fn plot(plotter: &mut Plotter, stage: &dyn Stage, subject: &Subject, frame: u64) -> Result<(), EventError> {
    match Reader::new(subject)?.measure(stage) {
        Ok(measure) => plotter.add(frame, &measure),
        Err(error) if error.is_transient || matches!(*error.problem, Problem::Several { .. }) => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Compares the checksum that is due `age` frames into the list, if one is.
fn compare(
    list: &Checksums,
    version: Version,
    blessed: &mut Vec<u64>,
    age: u64,
    execution: &mut Execution<'_>,
) -> Result<(), EventError> {
    if !age.is_multiple_of(list.every) {
        return Ok(());
    }
    if execution.state.bless {
        blessed.push(list.narrow(execution.checksum(version)));
    } else if let Some(&stored) = list.values.get((age / list.every) as usize) {
        let actual = list.narrow(execution.checksum(version));
        if actual != stored {
            let last_good = (age > 0).then(|| execution.frame - list.every);
            return Err(Problem::Checksum {
                expected: list.show(stored),
                actual: list.show(actual),
                last_good,
            }
            .into());
        }
    }
    Ok(())
}

impl Monitor {
    pub(in crate::player) fn new(due: &DueEvent<'_>, frame: u64, task: Task) -> Self {
        Self {
            action: due.event.action.clone(),
            site: due.site(),
            started: frame,
            is_conditional: due.is_conditional,
            task,
        }
    }

    pub(in crate::player) fn started(&self) -> u64 {
        self.started
    }

    /// Plays one frame, and says whether it goes on.
    pub(in crate::player) fn play(&mut self, execution: &mut Execution<'_>) -> bool {
        let outcome = match &mut self.task {
            Task::Check(check) => execution.check(check, || self.site.clone()),
            Task::Always { check, has_applied, missing } => {
                execution.check_if_present(check, *has_applied, || self.site.clone()).map(|now| {
                    *has_applied |= now.is_none();
                    *missing = now.filter(|_| !*has_applied);
                })
            }
            Task::Watch { subject, plotter, .. } => plot(plotter, execution.stage, subject, execution.frame),
            // Stored checksums end with the last whole frame.
            Task::Checksums { .. }
                if execution.state.departure != Departure::Orderly && execution.frame > self.started =>
            {
                Ok(())
            }
            Task::Checksums { list, version, blessed } => {
                compare(list, *version, blessed, execution.frame - self.started, execution)
            }
            Task::Baseline(_) => self.sample(execution.stage, execution.state, execution.frame, false),
        };
        outcome.map_err(|error| execution.fail(error, &self.action, self.site.clone(), 0)).is_ok()
    }

    /// Has a baseline report the state on the replay's last frame.
    pub(in crate::player) fn end(&mut self, stage: &dyn Stage, state: &mut PlayerState, frame: u64) {
        if let Err(error) = self.sample(stage, state, frame, true) {
            state.results.fail(stage, error, &self.action, self.site.clone(), frame, 0);
        }
    }

    fn sample(
        &mut self,
        stage: &dyn Stage,
        state: &mut PlayerState,
        frame: u64,
        is_last: bool,
    ) -> Result<(), EventError> {
        if let (Task::Baseline(monitor), true) = (&mut self.task, state.captures)
            && let Some(samples) =
                monitor.see(stage, frame, is_last, state.recent_inputs.as_deref().unwrap_or_default())?
        {
            state.results.outbox.push(Report::Capture(
                self.site.clone(),
                frame,
                Capture::Samples(Box::new(samples)),
            ));
        }
        Ok(())
    }

    /// Adds its result to a summary of the run up to `summary.frames`, and gives what it has to report.
    pub(in crate::player) fn close(
        &self,
        stage: &dyn Stage,
        state: &PlayerState,
        summary: &mut Summary,
    ) -> Option<Report> {
        let count = if self.is_conditional { &mut summary.conditional_checks } else { &mut summary.checks };
        *count += u64::from(self.action.is_check());
        match &self.task {
            Task::Check(_) | Task::Always { missing: None, .. } | Task::Baseline(_) => {}
            Task::Always { check, missing: Some(problem), .. } => {
                let mut error = EventError::from(problem.clone());
                error.notes.push("its subject never existed, so it has checked nothing".to_owned());
                let locator = check.subject.locator();
                summary.failures.push(error.into_failure(stage, locator, self.site.clone(), summary.frames));
            }
            Task::Watch { name, subject, plotter } => {
                if plotter.is_empty() {
                    summary
                        .warnings
                        .push((self.site.clone(), format!("{subject} never had one value to watch")));
                }
                summary.watches.push(plotter.curve(self.site.place, name.clone()));
            }
            Task::Checksums { list, blessed, .. } if state.bless => {
                let capture = Capture::Checksums(Checksums { values: blessed.clone(), ..*list });
                return Some(Report::Capture(self.site.clone(), summary.frames, capture));
            }
            Task::Checksums { list, .. } => {
                let last_whole =
                    summary.frames.saturating_sub((state.departure != Departure::Orderly).into());
                let (stored, needed) =
                    (list.values.len() as u64, last_whole.saturating_sub(self.started) / list.every + 1);
                if stored != needed {
                    let error = EventError::from(Problem::ChecksumCount { stored, needed });
                    summary.failures.push(error.into_failure(stage, None, self.site.clone(), summary.frames));
                }
            }
        }
        None
    }
}

/// The subjects of the checks at one place, followed from frame 0 for the report of their failure.
#[derive(Clone, Default)]
pub(in crate::player) struct Followed(Vec<(Subject, Plotter)>);

impl Followed {
    pub(in crate::player) fn at(place: retake_format::source::Place, replay: &Replay) -> Self {
        let mut subjects: Vec<(Subject, Plotter)> = Vec::new();
        for event in replay.events().filter(|event| event.place == place) {
            if let Some(check) = event.action.condition()
                && subjects.iter().all(|(known, _)| *known != check.subject)
            {
                subjects.push((check.subject.clone(), Plotter::default()));
            }
        }
        Self(subjects)
    }

    pub(in crate::player) fn sample(&mut self, stage: &dyn Stage, frame: u64) {
        for (subject, plotter) in &mut self.0 {
            // The check itself reports what is wrong with its subject.
            let _ = plot(plotter, stage, subject, frame);
        }
    }

    pub(in crate::player) fn curve(&self, subject: &Subject, site: &Site) -> Option<Curve> {
        let (_, plotter) = self.0.iter().find(|(known, _)| known == subject)?;
        Some(plotter.curve(site.place, subject.to_string()))
    }
}
