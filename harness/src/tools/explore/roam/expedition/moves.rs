//! Making up one move.

use retake_format::input::MouseButton;
use retake_format::model::{Action, PointerTarget};

use super::Expedition;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::archive::Novelty;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::controls::any_length;
use crate::tools::explore::roam::coverage::Standing;
use crate::tools::explore::roam::habits::Move;

impl Expedition<'_, '_> {
    /// `None` if the outing cannot go on. A move that has had an effect is often made again.
    pub(super) fn make_move(&mut self, last: &mut Option<Move>) -> Result<Option<Novelty>, Breakdown> {
        let before = self.rover.view.setting();
        let again = last.take().filter(|_| self.random.u8(..5) < 2);
        let chosen = again.unwrap_or_else(|| {
            self.camp.log().habits.choose(&self.rover.view, &self.moves, true, self.random)
        });
        let (novelty, has_hung) = match self.clip_of(&chosen) {
            Some(clip) => self.play(clip)?,
            None => (Some(Novelty::Still), false),
        };
        let effect = match novelty {
            None | Some(Novelty::Still) => 0.0,
            // Or it would do little else than pause and go back.
            Some(_) if self.rover.view.screen != before.0 => 0.2,
            Some(_) => 1.0,
        };
        self.camp.log().habits.learn(before, chosen.clone(), effect, has_hung);
        *last = (effect == 1.0 || self.camp.plan.is_random).then_some(chosen);
        Ok(novelty)
    }

    fn clip_of(&mut self, chosen: &Move) -> Option<Clip> {
        let (controls, fps, mut clip) = (&self.camp.controls, self.fps(), Clip::default());
        match chosen {
            Move::Wait => {
                let seconds = if self.random.u8(..16) == 0 { 10 } else { 1 };
                clip.frames = any_length(self.random, fps * seconds);
            }
            Move::Phrase => clip = controls.phrase(&self.start, self.random)?,
            Move::Press(control) => {
                clip.add(0, controls.press(*control, None, &self.start, self.random));
                let second = controls.overlaps(self.random).then(|| self.any_control()).flatten();
                if let Some(second) = second.filter(|second| second != control) {
                    let frame = self.random.u64(..clip.frames);
                    clip.add(frame, controls.press(second, None, &self.start, self.random));
                }
            }
            Move::Click(name) => {
                let view = &self.rover.view;
                let button = view
                    .buttons
                    .iter()
                    .position(|it| it.name == *name && !it.is_hidden && !it.is_disabled)?;
                // A slider takes its value from where it is pressed.
                let at =
                    if self.random.u8(..4) == 0 { [self.random.f32(), 0.5] } else { PointerTarget::CENTRE };
                let point = self.rover.aim(button, at);
                let standing = if point.is_some() { Standing::Pressed } else { Standing::Covered };
                self.camp.log().archive.coverage.raise(&self.rover.view.screen, name, standing);
                let target = PointerTarget::Point(point?);
                clip.add(0, Action::Click { target, button: MouseButton::Left, count: 1, within: 0 });
            }
        }
        clip.frames += controls.pause(fps, self.random);
        Some(clip)
    }

    pub(super) fn any_control(&mut self) -> Option<usize> {
        let presses = Vec::from_iter(self.moves.iter().filter(|it| matches!(it, Move::Press(_))).cloned());
        let chosen = self.camp.log().habits.choose(&self.rover.view, &presses, false, self.random);
        if let Move::Press(control) = chosen { Some(control) } else { None }
    }
}
