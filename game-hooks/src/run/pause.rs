//! A run that waits on a frame, and answers questions about it.

use retake_protocol::{Command, Report};

use super::Run;
use crate::film;
use crate::record::buttons;
use crate::stage::Stage;

impl Run {
    /// Waits on the frame whose events have just been played, if the harness wants that.
    pub(super) fn hold_if_due(&mut self, stage: &mut dyn Stage) {
        let frame = self.link.frame();
        while self.hold.is_some_and(|hold| hold <= frame) {
            self.link.send(&Report::Held(frame));
            match self.link.command(None) {
                Some(Command::RunTo(next)) => self.hold = Some(next),
                Some(question) => self.answer(question, stage),
                None => self.hold = None,
            }
        }
    }

    /// Nothing here changes the game.
    pub(super) fn answer(&self, question: Command, stage: &mut dyn Stage) {
        self.link.send(&match question {
            Command::Show => Report::Still(Box::new(film::of_pause(stage, &self.player, self.link.frame()))),
            Command::Point(_, point) => Report::Pointed(buttons::target_at(stage, point)),
            _ => Report::State(self.player.look(stage)),
        });
    }
}
