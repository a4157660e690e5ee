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
    /// `None` if the rollout cannot go on.
    pub(super) fn try_controls(&mut self) -> Result<Option<Vec<Clip>>, Breakdown> {
        let here = self.bearings();
        let (controls, exit) = self.flurry_controls();
        let is_due = self.can_look_aside()
            && !controls.is_empty()
            && self.shared.log().lore.visits.take_flurry(here.standing.context, here.spot, self.random);
        if !is_due {
            return Ok(Some(Vec::new()));
        }
        let mut flurry = Clip::default();
        for (frame, control) in (0..).zip(controls.iter().chain(&exit)) {
            flurry.add(frame, self.shared.controls.press(*control, Some(TAP), &self.start, self.random));
        }
        flurry.frames +=
            if self.random.u8(..FLURRIES_TO_A_WAIT) == 0 { any_length(self.random, self.fps()) } else { 1 };
        self.game.mark();
        let has_ended_well = self.play(flurry)?.0.is_some();
        let after = self.bearings().standing;
        if !self.go_back()? {
            return Ok(None);
        }
        let has_gained = has_ended_well && exit.is_none() && after.has_more_than(&here.standing);
        let taps = controls.into_iter().filter(|_| has_gained).map(|control| {
            let mut tap = Clip::idle(TAP + 1);
            tap.add(0, self.shared.controls.press(control, Some(TAP), &self.start, self.random));
            tap
        });
        Ok(Some(taps.collect()))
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
