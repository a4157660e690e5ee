//! Tapping every control at one spot, in a copy of the game, so that nothing is spent.

use super::Episode;
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::controls::any_length;

/// The frames of a tap. A game with a fixed time step could miss a shorter one.
const TAP: u64 = 2;
/// One in so many waits for what may come late.
const FLURRIES_TO_A_WAIT: u8 = 8;

impl Episode<'_, '_> {
    /// Makes one now and then, and comes back. If that has gained something, it gives the taps to make in earnest.
    /// One that is thorough leaves out no new spot, and also gives them if it has led to another screen. `None` if the
    /// rollout cannot go on.
    pub(super) fn try_controls(&mut self, is_thorough: bool) -> Result<Option<Vec<Clip>>, Breakdown> {
        let here = self.bearings();
        let (controls, exit) = self.flurry_controls();
        // It would hide what the others have done.
        let exit = exit.filter(|_| !is_thorough);
        let is_due = self.can_look_aside()
            && !controls.is_empty()
            && self.shared.log().lore.visits.take_flurry(
                here.standing.context,
                here.spot,
                is_thorough,
                self.random,
            );
        if !is_due {
            return Ok(Some(Vec::new()));
        }
        let mut flurry = Clip::default();
        for (frame, control) in (0..).zip(controls.iter().chain(&exit)) {
            self.hold(&mut flurry, *control, frame, TAP);
        }
        flurry.frames +=
            if self.random.u8(..FLURRIES_TO_A_WAIT) == 0 { any_length(self.random, self.fps()) } else { 1 };
        self.game.mark();
        let has_ended_well = self.play(flurry)?.0.is_some();
        let after = self.bearings();
        if !self.go_back()? {
            return Ok(None);
        }
        let has_opened = is_thorough && after.spot.screen != here.spot.screen;
        let is_of_use =
            has_ended_well && exit.is_none() && (has_opened || after.standing.has_more_than(&here.standing));
        Ok(Some(controls.into_iter().filter(|_| is_of_use).map(|control| self.tap(control)).collect()))
    }

    fn tap(&mut self, control: usize) -> Clip {
        let mut tap = Clip::idle(TAP + 1);
        self.hold(&mut tap, control, 0, TAP);
        tap
    }

    /// Of the controls that mostly lead to another screen.
    pub(super) fn taps_of_exits(&mut self) -> Vec<Clip> {
        let exits = Vec::from_iter(
            self.usable_controls().filter(|control| self.shared.log().lore.steering.exits(*control)),
        );
        exits.into_iter().map(|control| self.tap(control)).collect()
    }

    /// Those that do not just steer, in any order. One that leads to another screen can only come last.
    fn flurry_controls(&mut self) -> (Vec<usize>, Option<usize>) {
        let lore = &self.shared.log().lore;
        let acts = self
            .usable_controls()
            .filter(|control| !lore.steering.steers(*control) || lore.thrift.spenders.contains(control));
        let (exits, mut others): (Vec<_>, Vec<_>) = acts.partition(|control| lore.steering.exits(*control));
        self.random.shuffle(&mut others);
        (others, self.random.choice(exits).filter(|_| self.random.u8(..4) == 0))
    }

    /// Makes each tap in a copy, and stays in the first that gains something. Says whether the rollout can go on.
    pub(super) fn find_the_gain(&mut self, taps: Vec<Clip>, marks: &mut Vec<u32>) -> Result<bool, Breakdown> {
        let before = self.bearings();
        for tap in taps {
            self.game.mark();
            if self.play(tap.clone())?.0.is_some() && self.bearings().standing.has_more_than(&before.standing)
            {
                self.note_trip(&before, tap);
                marks.push(0);
                return Ok(true);
            }
            if !self.go_back()? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
