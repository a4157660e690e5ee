//! Steering the hero toward squares that are new.

use super::Episode;
use crate::tools::explore::roam::archive::Novelty;
use crate::tools::explore::roam::atlas::Side;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::policy::Move;
use crate::tools::explore::roam::{Breakdown, weighted};

/// The share of the strides that press a control which does not seem to steer. It may yet be the jump.
const WITH_AN_ACT: f64 = 0.2;

impl Episode<'_, '_> {
    /// Makes a stride, or any move where it cannot. `None` if the rollout cannot go on.
    pub(super) fn scout(&mut self, last: &mut Option<Move>) -> Result<Option<Novelty>, Breakdown> {
        let here = self.bearings();
        let Some((stride, side)) = self.stride(&here) else { return self.make_move(last) };
        self.shared.log().lore.visits.note_push(here.spot, side);
        self.make_trip(stride)
    }

    /// `None` where there is no hero, or no control is known to steer it.
    fn stride(&mut self, here: &Bearings) -> Option<(Clip, Side)> {
        here.spot.square?;
        let usable = self.free_controls();
        let (lore, controls) = (&mut self.shared.log().lore, &self.shared.controls);
        let lures = Vec::from_iter(usable.iter().filter_map(|&control| {
            let side = lore.steering.side(control)?;
            Some((lore.visits.lure(here.standing.context, here.spot, side), (control, side)))
        }));
        let (first, side) = weighted(self.random, lures.clone())?;
        let (mut clip, fps) = (Clip::default(), self.fps());
        let lengths = (fps / 8).max(1)..=(fps * 3 / 5).max(1);
        clip.add(0, controls.press(first, Some(self.random.u64(lengths.clone())), &self.start, self.random));
        // Two at once slide along a wall into its doorway, or jump over a gap.
        let across = Vec::from_iter(lures.into_iter().filter(|(_, (_, other))| other.axis() != side.axis()));
        let acts = |control: &usize| lore.steering.is_act(*control);
        let second = match self.random.f64() < WITH_AN_ACT {
            true => self.random.choice(Vec::from_iter(usable.into_iter().filter(acts))),
            false => weighted(self.random, across).filter(|_| self.random.bool()).map(|(second, _)| second),
        };
        if let Some(second) = second {
            let frame = if self.random.bool() { 0 } else { self.random.u64(..clip.frames) };
            clip.add(frame, controls.press(second, Some(self.random.u64(lengths)), &self.start, self.random));
        }
        clip.frames += 1;
        Some((clip, side))
    }
}
