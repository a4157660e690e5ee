//! Making up one move.

use retake_format::input::MouseButton;
use retake_format::model::{Action, PointerTarget};

use super::Episode;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::archive::Novelty;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::controls::any_length;
use crate::tools::explore::roam::coverage::ButtonStatus;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::policy::Move;

impl Episode<'_, '_> {
    /// `None` if the rollout cannot go on. A move that has had an effect is often made again.
    pub(super) fn make_move(&mut self, last: &mut Option<Move>) -> Result<Option<Novelty>, Breakdown> {
        let before = self.game.view.setting();
        let again = last.take().filter(|_| self.random.u8(..5) < 2);
        let again = self.random.choice(self.new_buttons()).map(Move::Click).or(again);
        let here = self.bearings();
        let (Bearings { standing, spot, .. }, mut log) = (here.clone(), self.shared.log());
        let curiosity = log.lore.visits.curiosity(standing.context, spot);
        let favour = |made: &Move| match made {
            Move::Press(control) if self.withheld.contains(control) => 0.0,
            _ if self.shared.plan.is_random => 1.0,
            _ => curiosity(made),
        };
        let chosen = again
            .unwrap_or_else(|| log.policy.choose(&self.game.view, &self.moves, true, &favour, self.random));
        log.lore.visits.note_move(standing.context, spot, &chosen);
        drop(log);
        let (novelty, has_hung) = match self.clip_of(&chosen) {
            Some(clip) => {
                let outcome = self.play(clip.clone())?;
                if outcome.0.is_some()
                    && !self.shared.plan.is_random
                    && !(self.coasts()
                        && self.bearings().shift_from(&here).is_some_and(|shift| shift != [0.0; 3]))
                {
                    self.note_trip(&here, clip);
                }
                outcome
            }
            None => (Some(Novelty::Still), false),
        };
        let effect = match novelty {
            None | Some(Novelty::Still) => 0.0,
            // Or it would do little else than pause and go back.
            Some(_) if self.game.view.screen != before.0 => 0.2,
            Some(_) => 1.0,
        };
        self.shared.log().policy.learn(before, chosen.clone(), effect, has_hung);
        *last = (effect == 1.0 || self.shared.plan.is_random).then_some(chosen);
        Ok(novelty)
    }

    /// Those that have never been pressed on this screen. They come before any other move.
    pub(super) fn new_buttons(&self) -> Vec<String> {
        let (view, log) = (&self.game.view, self.shared.log());
        let usable = view.usable_buttons().filter(|_| !self.shared.plan.is_random);
        let untried = usable.filter(|button| log.archive.coverage.is_untried(&view.screen, &button.name));
        untried.map(|button| button.name.clone()).collect()
    }

    /// `None` if no pointer can reach the button.
    pub(super) fn click(&mut self, name: &str) -> Option<Clip> {
        self.clip_of(&Move::Click(name.to_owned()))
    }

    fn clip_of(&mut self, chosen: &Move) -> Option<Clip> {
        let (controls, fps, mut clip) = (&self.shared.controls, self.fps(), Clip::default());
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
                let view = &self.game.view;
                let button = view
                    .buttons
                    .iter()
                    .position(|button| button.name == *name && !button.is_hidden && !button.is_disabled)?;
                // A slider takes its value from where it is pressed.
                let at =
                    if self.random.u8(..4) == 0 { [self.random.f32(), 0.5] } else { PointerTarget::CENTRE };
                let point = self.game.aim(button, at);
                let status = if point.is_some() { ButtonStatus::Pressed } else { ButtonStatus::Covered };
                self.shared.log().archive.coverage.raise(&self.game.view.screen, name, status);
                let target = PointerTarget::Point(point?);
                clip.add(0, Action::Click { target, button: MouseButton::Left, count: 1, within: 0 });
            }
        }
        clip.frames += controls.pause(fps, self.random);
        Some(self.thrifty(clip))
    }

    /// The clip without the controls that are withheld.
    pub(super) fn thrifty(&self, mut clip: Clip) -> Clip {
        clip.events.retain(|(_, action)| {
            self.shared.controls.used_by(action).all(|control| !self.withheld.contains(&control))
        });
        clip
    }

    pub(super) fn any_control(&mut self) -> Option<usize> {
        let presses =
            Vec::from_iter(self.moves.iter().filter(|choice| matches!(choice, Move::Press(_))).cloned());
        let chosen = self.shared.log().policy.choose(&self.game.view, &presses, false, &|_| 1.0, self.random);
        if let Move::Press(control) = chosen { Some(control) } else { None }
    }
}
