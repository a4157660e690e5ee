//! The reports that close a run.

use retake_format::baseline::Owner;
use retake_protocol::{Job, Report, Summary, TypeRole, WorldState};

use super::Player;
use super::execute::PlayerState;
use crate::catalog::Version;
use crate::stage::Stage;
use crate::state::dump::{self, Detail};

impl Player {
    /// The reports that close the run as it stands now. The last is [`Report::Finished`].
    pub(crate) fn closing_reports(&self, stage: &dyn Stage) -> Vec<Report> {
        let mut reports = Vec::new();
        if matches!(self.job, Job::Inspect { frame, .. } if frame == self.frame) {
            reports.push(Report::State(self.look(stage)));
        }
        let (summary, captures) = self.summary(stage);
        reports.extend(self.frame_hashes.as_ref().map(|(_, hashes)| Report::FrameChecksums(hashes.clone())));
        reports.extend(captures);
        reports.push(Report::Finished(Box::new(summary)));
        reports
    }

    /// The state, in the detail that the job asks for.
    pub(crate) fn look(&self, stage: &dyn Stage) -> WorldState {
        let detail = match self.job {
            Job::Inspect { gameplay_only: true, .. } => {
                Detail::Gameplay(self.checksum_version.unwrap_or(Version::Two))
            }
            _ => Detail::Everything,
        };
        WorldState { plugin_types: self.plugin_types(stage), ..dump::world(stage, self.frame, detail) }
    }

    pub(crate) fn plugin_types(&self, stage: &dyn Stage) -> Vec<String> {
        let catalog = stage.catalog();
        let types =
            [TypeRole::Component, TypeRole::Resource].into_iter().flat_map(|role| catalog.in_role(role));
        let of_plugins = types.filter(|(_, entry)| self.dependencies().owner(entry) == Owner::Plugin);
        of_plugins.map(|(key, _)| catalog.name(key).to_owned()).collect()
    }

    /// The summary of a run that is cut short on this frame.
    pub(crate) fn played_until(&self, stage: &dyn Stage, frame: u64) -> Summary {
        Summary { exit: None, ..self.summary_until(stage, Some(frame)).0 }
    }

    fn summary(&self, stage: &dyn Stage) -> (Summary, Vec<Report>) {
        self.summary_until(stage, self.state.results.first_failure.filter(|_| !self.state.keep_going))
    }

    fn summary_until(&self, stage: &dyn Stage, cut_short: Option<u64>) -> (Summary, Vec<Report>) {
        let PlayerState { results, monitors, heard, .. } = &self.state;
        let frames = cut_short.unwrap_or(self.frame);
        let is_partial = cut_short.is_some() || matches!(self.job, Job::Inspect { .. });
        let mut history = self.state.history.clone();
        // A check that was cut short has neither held nor failed, and a bar would say that it had held.
        self.timeline.visit_running(&mut |due| {
            if !is_partial || !due.event.action.is_check() || due.event.action.is_gate() {
                history.add(due, frames);
            }
        });
        let mut bars = history.labelled(&self.replay);
        bars.retain(|bar| bar.start <= frames);
        for bar in bars.iter_mut() {
            bar.end = bar.end.min(frames);
        }
        let mut summary = Summary {
            frames,
            checks: results.checks,
            restarts: 0,
            conditional_checks: results.conditional_checks,
            passed_over: results.passed_over.clone(),
            failures: results.late_failures(stage, frames),
            warnings: results.warnings(stage),
            exit: self.state.exit.clone(),
            watches: Vec::new(),
            bars,
            unread: self.frame_hashes.iter().flat_map(|(hasher, _)| hasher.unread.clone()).collect(),
            entropy_pinned: self.entropy_pinned,
            elapsed: self.elapsed,
        };
        let mut captures: Vec<Report> =
            monitors.iter().filter_map(|monitor| monitor.close(stage, &self.state, &mut summary)).collect();
        heard.close(stage, &mut summary);
        // What needs the whole run says nothing about a part of it.
        if is_partial || !self.timeline.has_ended() {
            summary.failures.clear();
            summary.warnings.clear();
            captures.clear();
        }
        (summary, captures)
    }
}
