//! What runs from its start to the replay's end and delays nothing: `rest` checks, `Checksums`, `Watch`.

use retake_format::model::{Action, Checksums, Replay, Subject};
use retake_format::protocol::{Capture, Curve, Problem, Report, Site, Summary};

use super::curve::Plotter;
use super::fault::Fault;
use super::perform::Performance;
use super::subject::Reader;
use super::timeline::{Cue, EventId};
use crate::stage::Stage;

pub(super) struct Standing {
    id: EventId,
    site: Site,
    started: u64,
    /// The true values of a `Checksums` that is being blessed.
    checksums: Vec<u64>,
    plotter: Plotter,
}

/// The first problem with a `Watch` that no later frame will mend.
fn plot(plotter: &mut Plotter, stage: &dyn Stage, subject: &Subject, frame: u64) -> Result<(), Fault> {
    match Reader::new(subject)?.measure(stage) {
        Ok(measure) => plotter.add(frame, &measure),
        Err(fault) if fault.passing || matches!(*fault.problem, Problem::Several { .. }) => {}
        Err(fault) => return Err(fault),
    }
    Ok(())
}

impl Standing {
    pub(super) fn new(cue: &Cue<'_>, frame: u64) -> Self {
        Self {
            id: cue.id,
            site: cue.site(),
            started: frame,
            checksums: Vec::new(),
            plotter: Plotter::default(),
        }
    }

    pub(super) fn started(&self) -> u64 {
        self.started
    }

    /// Plays one frame, and says whether it still stands.
    pub(super) fn play(&mut self, performance: &mut Performance<'_>) -> bool {
        let action = &self.id.of(performance.replay).action;
        let outcome = match action {
            Action::Check(check) => performance.judge(check, || self.site.clone()),
            Action::Watch { subject, .. } => {
                plot(&mut self.plotter, performance.stage, subject, performance.frame)
            }
            Action::Checksums(list) => self.compare(list, performance),
            _ => Ok(()),
        };
        outcome.map_err(|fault| performance.fail(fault, action, self.site.clone(), 0)).is_ok()
    }

    fn compare(&mut self, list: &Checksums, performance: &mut Performance<'_>) -> Result<(), Fault> {
        let age = performance.frame - self.started;
        if !age.is_multiple_of(list.every) {
            return Ok(());
        }
        if performance.desk.bless {
            self.checksums.push(list.narrow(performance.checksum()));
        } else if let Some(&stored) = list.values.get((age / list.every) as usize) {
            let actual = list.narrow(performance.checksum());
            if actual != stored {
                let last_good = (age > 0).then(|| performance.frame - list.every);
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
                    let fault = Fault::from(Problem::ChecksumCount { stored, needed });
                    summary.failures.push(fault.into_failure(stage, None, self.site.clone(), summary.frames));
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
