//! Trips: moves from rest to rest. Only those lead the same way again, since a spot does not show the hero's speed.

use super::{Episode, probe_length};
use crate::tools::explore::roam::Breakdown;
use crate::tools::explore::roam::archive::Novelty;
use crate::tools::explore::roam::atlas::Trip;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::lore::Bearings;
use crate::tools::explore::roam::steering::length;

/// The frames between two looks at a hero that coasts.
const GLIDES: [u64; 8] = [2, 6, 6, 6, 8, 8, 12, 12];
/// A hero is at rest below this share of its speed.
const RESTING: f32 = 0.3;
/// A hero that walks from tile to tile cannot be nudged.
const LEAST_USE_OF_NUDGES: f32 = 0.45;
/// One in so many times, it tries what has not been of use so far.
const TRIPS_TO_A_TEST: u8 = 12;

impl Episode<'_, '_> {
    /// Plays a clip and lets the hero come to rest. `None` if the rollout cannot go on.
    pub(super) fn make_trip(&mut self, clip: Clip) -> Result<Option<Novelty>, Breakdown> {
        let waits = self.coasts() || self.random.u8(..TRIPS_TO_A_TEST) == 0;
        self.make_trip_and_wait(clip, waits)
    }

    pub(super) fn make_trip_and_wait(
        &mut self,
        mut clip: Clip,
        waits: bool,
    ) -> Result<Option<Novelty>, Breakdown> {
        let before = self.bearings();
        let Some(mut novelty) = self.play(clip.clone())?.0 else { return Ok(None) };
        // A tap that walks a whole tile seems very fast.
        let in_probes =
            self.scale().map_or(f32::INFINITY, |[_, distance]| distance / probe_length(&self.start) as f32);
        let speed = self.shared.log().lore.steering.speed().min(in_probes);
        for (number, frames) in GLIDES.into_iter().enumerate().filter(|_| waits && speed > 0.0) {
            let last = self.bearings();
            if last.spot.square.is_none() {
                break;
            }
            if number == 1 && self.try_controls(false)?.is_none() {
                return Ok(None);
            }
            let Some(next) = self.play(Clip::idle(frames))?.0 else { return Ok(None) };
            (novelty, clip.frames) = (novelty.max(next), clip.frames + frames);
            let shift = self.bearings().shift_from(&last).map_or(0.0, length);
            let is_at_rest = shift < RESTING * speed * frames as f32;
            if is_at_rest || number + 1 == GLIDES.len() {
                // A push against a wall tells nothing.
                if number > 0 || self.bearings().shift_from(&before) != Some([0.0; 3]) {
                    self.shared.log().lore.steering.coasting.note(is_at_rest && number > 0);
                }
                break;
            }
        }
        self.note_trip(&before, clip);
        Ok(Some(novelty))
    }

    /// The side of the hero's squares, and how far it usually gets in a probe.
    pub(super) fn scale(&self) -> Option<[f32; 2]> {
        self.shared.log().archive.facts.scale(&self.game.view)
    }

    pub(super) fn coasts(&self) -> bool {
        self.shared.log().lore.steering.coasts()
    }

    /// Tells the atlas of a clip that has led from `before` to where the game is.
    pub(super) fn note_trip(&mut self, before: &Bearings, clip: Clip) {
        let (after, controls) = (self.bearings(), &self.shared.controls);
        let lore = &mut self.shared.log().lore;
        // Most ways can be gone back.
        let shift = after.shift_from(before).filter(|_| !after.standing.is_worse_than(&before.standing));
        let way_back = shift
            .filter(|_| controls.pressed_in(&clip).len() == 1)
            .and_then(|shift| lore.steering.way_back(shift));
        if let Some((control, frames)) = way_back {
            let mut back = Clip::default();
            back.add(0, controls.press(control, Some(frames), &self.start, self.random));
            back.frames += 1;
            lore.atlas.guess(Trip { from: after.spot, place: after.place, clip: back }, before.spot);
        }
        lore.note_trip([before, &after], clip, self.random);
    }

    /// Makes a known trip again, from as near to where it began as the hero can be steered.
    pub(super) fn repeat_trip(&mut self, trip: Trip) -> Result<Option<Novelty>, Breakdown> {
        let nudges_to_its_place = |episode: &Self| {
            let (here, there) =
                episode.bearings().place.zip(trip.place).filter(|_| trip.from.square.is_some())?;
            Some(episode.shared.log().lore.steering.nudges([0, 1, 2].map(|axis| here[axis] - there[axis])))
        };
        let frames_of = |nudges: &[(usize, u64)]| nudges.iter().map(|(_, frames)| frames).sum::<u64>();
        let nudges = nudges_to_its_place(self).unwrap_or_default();
        let is_of_use = self.shared.log().lore.steering.nudging.exceed(LEAST_USE_OF_NUDGES);
        if frames_of(&nudges) > 1 && (is_of_use || self.random.u8(..TRIPS_TO_A_TEST) == 0) {
            let mut clip = Clip::default();
            for &(control, frames) in &nudges {
                self.hold(&mut clip, control, 0, frames);
            }
            clip.frames += 1;
            if self.play(clip)?.0.is_none() {
                return Ok(None);
            }
            let has_helped =
                nudges_to_its_place(self).is_some_and(|left| frames_of(&left) * 2 <= frames_of(&nudges));
            self.shared.log().lore.steering.nudging.note(has_helped);
        }
        self.make_trip(trip.clip)
    }
}
