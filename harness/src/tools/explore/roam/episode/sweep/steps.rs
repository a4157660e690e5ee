//! Making up the steps that a sweep may take from a square.

use std::collections::BTreeMap;

use super::attempts::Attempt;
use crate::tools::explore::roam::atlas::{Side, Spot};
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::episode::{Episode, probe_length};
use crate::tools::explore::roam::gaits::{Company, Gait, Step};

/// One in so many leaps presses its second control again, as for a jump in the air.
const LEAPS_TO_A_DOUBLE: u8 = 3;
const MOST_ACTS: usize = 3;
/// The axis along which a hero jumps.
const UPRIGHT: usize = 1;

/// `acts` is for a hero that leaps.
fn gaits_of(sides: &[Side], acts: Option<&[usize]>) -> Vec<Gait> {
    let mut gaits = Vec::from_iter(sides.iter().map(|side| Gait(*side, None)));
    for &side in sides {
        let across = sides.iter().filter(|other| other.axis() > side.axis());
        let pairs = across.map(|other| Gait(side, Some(Company::Side(*other))));
        let Some(acts) = acts else {
            gaits.extend(pairs);
            continue;
        };
        // Few jumps land on a narrow ledge.
        gaits.extend(pairs.flat_map(|gait| [gait; 2]));
        // Where only two sides are known, any of them may be the jump.
        let most = if sides.len() > 2 { usize::from(side.axis() != UPRIGHT) } else { MOST_ACTS };
        gaits.extend(acts.iter().take(most).map(|act| Gait(side, Some(Company::Act(*act)))));
    }
    gaits
}

impl Episode<'_, '_> {
    /// The last is to be tried first. Those with company come before the others, which they mostly make needless.
    pub(super) fn walks_from(&mut self, from: Spot, came_by: [f32; 3]) -> Vec<Attempt> {
        let (steerers, acts) = self.steerers_and_acts();
        // A hero that cannot be steered to all four sides is taken to jump and fall.
        let leaps = steerers.len() < 4;
        let mut gaits = gaits_of(&Vec::from_iter(steerers.keys().copied()), leaps.then_some(&acts));
        self.random.shuffle(&mut gaits);
        gaits.sort_by_key(|gait| gait.1.is_some());
        let walk = |gait: Gait| {
            let step = Step { from, came_by, gait, is_leap: leaps && gait.1.is_some() };
            let second = gait.1.map(|company| match company {
                Company::Side(side) => steerers[&side],
                Company::Act(control) => control,
            });
            let clip = match second {
                Some(second) if leaps => self.leap(steerers[&gait.0], second),
                _ => self.crossing([steerers[&gait.0]].into_iter().chain(second)),
            };
            Attempt::Walk { step, clip: Clip { frames: clip.frames + 1, ..clip }, lot: self.random.f64() }
        };
        gaits.into_iter().map(walk).collect()
    }

    /// One control for each side, and those that neither steer nor lead to another screen, in any order.
    fn steerers_and_acts(&mut self) -> (BTreeMap<Side, usize>, Vec<usize>) {
        let mut usable = self.free_controls();
        self.random.shuffle(&mut usable);
        let steering = &self.shared.log().lore.steering;
        let steerers =
            usable.iter().filter_map(|&control| Some((steering.side(control)?, control))).collect();
        usable.retain(|control| steering.is_act(*control));
        (steerers, usable)
    }

    /// Holds these for a little longer than it takes to cross a square.
    fn crossing(&mut self, controls: impl Iterator<Item = usize>) -> Clip {
        let share = (1.0 - self.shared.log().lore.gaits.restraint()) * (1.0 + self.random.f32() / 3.0);
        let probes = self.scale().map_or(1.0, |[side, distance]| side / distance) * share;
        let (frames, mut clip) =
            ((probes * probe_length(&self.start) as f32).max(2.0).ceil() as u64, Clip::default());
        for control in controls {
            self.hold(&mut clip, control, 0, frames);
        }
        clip
    }

    fn leap(&mut self, steerer: usize, second: usize) -> Clip {
        let (lengths, mut clip) = ((self.fps() / 8).max(1)..=(self.fps() * 3 / 4).max(1), Clip::default());
        let mut frames = self.random.u64(lengths.clone());
        let begins = if self.random.bool() { self.random.u64(..=frames / 2) } else { 0 };
        let lasts = self.random.u64(lengths) * 2 / 3 + 1;
        let again = (self.random.u8(..LEAPS_TO_A_DOUBLE) == 0).then_some(begins + lasts + 2);
        frames = frames.max(again.map_or(0, |again| again + lasts));
        self.hold(&mut clip, steerer, 0, frames);
        for at in [begins].into_iter().chain(again) {
            self.hold(&mut clip, second, at, lasts);
        }
        clip
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many there are alone, with another side, and with an act.
    fn counts(sides: &[usize], acts: Option<&[usize]>) -> [usize; 3] {
        let gaits = gaits_of(&Vec::from_iter(sides.iter().copied().map(Side)), acts);
        let sort =
            |gait: &Gait| gait.1.map_or(0, |company| 1 + usize::from(matches!(company, Company::Act(_))));
        [0, 1, 2].map(|wanted| gaits.iter().filter(|gait| sort(gait) == wanted).count())
    }

    #[test]
    fn a_walker_has_eight_ways_and_a_jumper_tries_each_leap_twice() {
        assert_eq!(counts(&[0, 1, 2, 3], None), [4, 4, 0]);
        assert_eq!(counts(&[0, 1, 3], Some(&[7, 8])), [3, 4, 2]);
        assert_eq!(counts(&[0, 1], Some(&[7, 8])), [2, 0, 4]);
    }
}
