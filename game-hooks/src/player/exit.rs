//! A game that ends its own process, after which no frame is played.
//!
//! While the game is due to quit, a double of the player closes the run before each Update, as if that were the last.
//! The harness takes this *epilogue* only if the process then ends without another word.

use retake_format::model::Action;
use retake_protocol::Report;

use super::{LastUpdate, LastWords, Player, Status};
use crate::stage::Stage;

/// How the player learns that the game has quit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Departure {
    /// The game says so, with its code, after a whole Update.
    #[default]
    Orderly,
    /// The process is ending in the middle of an Update. Only the harness will see the code.
    Abrupt,
    /// Not at all, since this is an epilogue. The game must be left as it is.
    Foreseen,
}

impl Player {
    /// The code that the game should quit with, if it may quit in the next Update.
    pub(crate) fn due_exit_code(&self) -> Option<i32> {
        if self.has_failed() || !(self.expects_exit || self.is_leaving) {
            return None;
        }
        match self.timeline.due_exit().map(|exit| &exit.of(&self.replay).action) {
            Some(Action::CheckExit { code, .. }) => Some(*code),
            _ => self.is_leaving.then_some(0),
        }
    }

    /// Has the step that takes the game's exit leave its code to the harness.
    #[cfg_attr(
        not(all(engine, any(unix, patches_imports))),
        expect(dead_code, reason = "only there can the hooks run as a process ends")
    )]
    pub(crate) fn expect_abrupt_exit(&mut self) {
        self.state.departure = Departure::Abrupt;
    }

    /// Sends an epilogue, or takes the last one back. Gives the checks that the next Update's log must decide.
    pub(super) fn foresee_exit(&mut self, stage: &mut dyn Stage) -> LastWords {
        let Some(code) = self.due_exit_code() else {
            self.state
                .results
                .outbox
                .extend(std::mem::take(&mut self.has_epilogue).then(|| Report::Epilogue(Vec::new())));
            return LastWords::default();
        };
        let (journal, unsent) = (self.journal.take(), self.take_reports());
        let mut double = self.clone();
        (self.journal, self.state.results.outbox, self.has_epilogue) = (journal, unsent, true);

        double.state.departure = Departure::Foreseen;
        let step = double.step(stage, LastUpdate { log: Vec::new(), exit: Some(code) });
        let closing = if let Status::Ended(closing) = step.status { closing } else { Vec::new() };
        self.state.results.outbox.push(Report::Epilogue([step.reports, closing].concat()));
        double.state.last_words
    }
}
