//! Keeping the harness told what stands if the game ends its own process, when no hook will run.

use retake_format::model::Action;
use retake_format::protocol::{ExpectedExit, Failure, Problem, Report, Site, Summary};

use super::Player;
use super::execute::Active;
use super::timeline::EventId;
use crate::stage::Stage;

/// What the last [`Report::IfExits`] rested on. It is sent again when any of this changes.
#[derive(Clone, PartialEq)]
pub(super) struct Announced {
    exit: EventId,
    site: Site,
    checks: u64,
    /// How many stored checksums the run needs so far.
    checksums: u64,
    unplayed: Option<Site>,
}

impl Player {
    pub(super) fn announce_exit(&mut self, stage: &dyn Stage) {
        let now = self.standing_exit();
        if self.announced_exit == now {
            return;
        }
        self.announced_exit.clone_from(&now);
        let summary = now.and_then(|now| self.summary_if_exits(stage, now)).map(Box::new);
        self.state.results.outbox.push(Report::IfExits(summary));
    }

    fn standing_exit(&self) -> Option<Announced> {
        if !self.expects_exit || self.state.results.first_failure.is_some() {
            return None;
        }
        let (exit, site) = self.timeline.due_exit()?;
        let monitors = &self.state.monitors;
        Some(Announced {
            exit,
            site,
            checks: self.state.results.checks + monitors.len() as u64,
            checksums: monitors.iter().map(|monitor| monitor.checksums_needed(self.frame)).sum(),
            unplayed: self.timeline.unplayed(exit, Active::is_undelivered),
        })
    }

    fn summary_if_exits(&mut self, stage: &dyn Stage, announced: Announced) -> Option<Summary> {
        let Action::CheckExit { code, message, .. } = &announced.exit.of(&self.replay).action else {
            return None;
        };
        let (mut summary, captures) = self.summary(stage);
        summary.checks += 1;
        summary.exit =
            Some(ExpectedExit { site: announced.site, code: *code, seen: None, message: message.clone() });
        if let Some(site) = announced.unplayed {
            let problem = Problem::Unplayable {
                reason: "the game ended its process before this event was played".to_owned(),
                remedy: Some("have the event played before the game quits, or remove it".to_owned()),
            };
            summary.failures.push(Failure::new(site, self.frame, problem));
        }
        // The harness keeps only the checksums of the latest frame.
        self.state.results.outbox.extend(captures);
        Some(summary)
    }
}
