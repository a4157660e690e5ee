//! What runs from its start to the replay's end and delays nothing: `rest` checks, `Checksums`, `Watch`.

use retake_format::model::{Action, Checksums, Replay, Subject};
use retake_format::protocol::{Capture, Curve, Problem, Report, Site, Summary};

use super::curve::Plotter;
use super::error::EventError;
use super::execute::Execution;
use super::subject::Reader;
use super::timeline::{DueEvent, EventId};
use crate::stage::Stage;

pub(super) struct Monitor {
    id: EventId,
    site: Site,
    started: u64,
    /// The true values of a `Checksums` that is being blessed.
    checksums: Vec<u64>,
    plotter: Plotter,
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

impl Monitor {
    pub(super) fn new(due: &DueEvent<'_>, frame: u64) -> Self {
        Self {
            id: due.id,
            site: due.site(),
            started: frame,
            checksums: Vec::new(),
            plotter: Plotter::default(),
        }
    }

    pub(super) fn started(&self) -> u64 {
        self.started
    }

    /// Plays one frame, and says whether it still stands.
    pub(super) fn play(&mut self, execution: &mut Execution<'_>) -> bool {
        let action = &self.id.of(execution.replay).action;
        let outcome = match action {
            Action::Check(check) => execution.checker(check, || self.site.clone()),
            Action::Watch { subject, .. } => {
                plot(&mut self.plotter, execution.stage, subject, execution.frame)
            }
            Action::Checksums(list) => self.compare(list, execution),
            _ => Ok(()),
        };
        outcome.map_err(|error| execution.fail(error, action, self.site.clone(), 0)).is_ok()
    }

    fn compare(&mut self, list: &Checksums, execution: &mut Execution<'_>) -> Result<(), EventError> {
        let age = execution.frame - self.started;
        if !age.is_multiple_of(list.every) {
            return Ok(());
        }
        if execution.state.bless {
            self.checksums.push(list.narrow(execution.checksum()));
        } else if let Some(&stored) = list.values.get((age / list.every) as usize) {
            let actual = list.narrow(execution.checksum());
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

    /// Adds its result to a summary of the run up to `summary.frames`, and gives what it has to report.
    pub(super) fn close(
        &self,
        replay: &Replay,
        stage: &dyn Stage,
        bless: bool,
        summary: &mut Summary,
    ) -> Option<Report> {
        let action = &self.id.of(replay).action;
        summary.checks += u64::from(action.is_check());
        match action {
            Action::Watch { name, subject } => {
                let name = name.clone().unwrap_or_else(|| subject.to_string());
                if self.plotter.is_empty() {
                    summary
                        .warnings
                        .push((self.site.clone(), format!("{subject} never had one value to watch")));
                }
                summary.watches.push(self.plotter.curve(self.site.place, name));
                None
            }
            Action::Checksums(list) => {
                let (stored, needed) =
                    (list.values.len() as u64, (summary.frames - self.started) / list.every + 1);
                if bless {
                    let values = self.checksums.clone();
                    let capture = Capture::Checksums(Checksums { values, ..list.clone() });
                    return Some(Report::Capture(self.site.clone(), summary.frames, capture));
                }
                if stored != needed {
                    let error = EventError::from(Problem::ChecksumCount { stored, needed });
                    summary.failures.push(error.into_failure(stage, None, self.site.clone(), summary.frames));
                }
                None
            }
            _ => None,
        }
    }
}

/// The subjects of the checks at one place, followed from frame 0 for the report of their failure.
#[derive(Default)]
pub(super) struct Followed(Vec<(Subject, Plotter)>);

impl Followed {
    pub(super) fn at(place: retake_format::source::Place, replay: &Replay) -> Self {
        let mut subjects: Vec<(Subject, Plotter)> = Vec::new();
        for event in replay.events().filter(|event| event.place == place) {
            if let Action::Check(check) = &event.action
                && subjects.iter().all(|(known, _)| *known != check.subject)
            {
                subjects.push((check.subject.clone(), Plotter::default()));
            }
        }
        Self(subjects)
    }

    pub(super) fn sample(&mut self, stage: &dyn Stage, frame: u64) {
        for (subject, plotter) in &mut self.0 {
            // The check itself reports what is wrong with its subject.
            let _ = plot(plotter, stage, subject, frame);
        }
    }

    pub(super) fn curve(&self, subject: &Subject, site: &Site) -> Option<Curve> {
        let (_, plotter) = self.0.iter().find(|(known, _)| known == subject)?;
        Some(plotter.curve(site.place, subject.to_string()))
    }
}
