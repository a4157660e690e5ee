//! What a run has learnt of how the game works. It is soon learnt again, so no archive stores it.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use retake_protocol::Reading;

use super::archive::{Archive, Novelty};
use super::atlas::{Atlas, Spot, Trip};
use super::clip::Clip;
use super::exits::Exits;
use super::gaits::Gaits;
use super::route::Route;
use super::standing::{Ledger, Standing};
use super::steering::Steering;
use super::thrift::Thrift;
use super::view::{Setting, View};
use super::visits::Visits;

/// Where a game is, and with what.
#[derive(Clone)]
pub(super) struct Bearings {
    pub(super) standing: Standing,
    pub(super) spot: Spot,
    setting: Setting,
    /// That of the hero.
    pub(super) place: Option<[f32; 3]>,
}

impl Bearings {
    #[cfg(test)]
    pub(super) fn at(spot: Spot, place: [f32; 3]) -> Self {
        Self { standing: Standing::default(), spot, setting: Setting::default(), place: Some(place) }
    }

    /// On another screen, what is only out of sight would seem to be lost, and then gained.
    pub(super) fn has_gained_since(&self, before: &Self) -> bool {
        self.setting == before.setting && self.standing.has_more_than(&before.standing)
    }

    pub(super) fn has_lost_since(&self, before: &Self) -> bool {
        self.setting == before.setting && self.standing.is_worse_than(&before.standing)
    }

    /// How far the hero has moved since then, if that was on the same screen.
    pub(super) fn shift_from(&self, before: &Self) -> Option<[f32; 3]> {
        let (now, then) = self.place.zip(before.place).filter(|_| self.setting == before.setting)?;
        Some([0, 1, 2].map(|axis| now[axis] - then[axis]))
    }
}

#[derive(Default)]
pub(super) struct Lore {
    pub(super) thrift: Thrift,
    pub(super) steering: Steering,
    pub(super) atlas: Atlas,
    pub(super) visits: Visits,
    pub(super) gaits: Gaits,
    /// Those of the episodes that have swept, and of those that have strolled.
    pub(super) swept_frames: u64,
    pub(super) strolled_frames: u64,
    pub(super) exits: Exits,
    ledger: Ledger,
    /// Those in which the hero has been seen to move.
    walkable: BTreeSet<Setting>,
}

impl Lore {
    pub(super) fn bearings(&self, archive: &Archive, view: &View) -> Bearings {
        let (setting, hero) = (view.setting(), archive.facts.hero(view));
        let square =
            hero.filter(|_| self.walkable.contains(&setting)).and_then(|id| archive.facts.trait_of(id, view));
        let mut screen = DefaultHasher::new();
        (&view.screen, square.map(|(id, _)| (id, archive.facts.known[&id].grid))).hash(&mut screen);
        for button in view.buttons.iter().filter(|button| !button.is_hidden) {
            // A button may show a number, as of the volume.
            button
                .name
                .chars()
                .filter(|letter| !letter.is_numeric())
                .for_each(|letter| letter.hash(&mut screen));
        }
        Bearings {
            standing: self.ledger.standing(archive, &self.thrift, view),
            spot: Spot { screen: screen.finish(), square: square.map(|(_, square)| square) },
            setting,
            place: hero.and_then(|id| {
                if let Reading::Place(place) = view.readings[&id] { Some(place) } else { None }
            }),
        }
    }

    /// The controls that spend something, but for those without which the hero could not go to some side. A count that
    /// runs out by itself may seem to be spent by walking.
    pub(super) fn dispensable_spenders(&self) -> Vec<usize> {
        let spenders = &self.thrift.spenders;
        let free = self.steering.steerers().filter(|(control, _)| !spenders.contains(control));
        let free_sides = BTreeSet::from_iter(free.map(|(_, side)| side));
        let is_dispensable =
            |control: &usize| self.steering.side(*control).is_none_or(|side| free_sides.contains(&side));
        spenders.iter().copied().filter(is_dispensable).collect()
    }

    /// Takes a look at the game at the end of a route, and says how new it is in its context.
    pub(super) fn see(&mut self, archive: &Archive, view: &View, route: &Route) -> Novelty {
        self.ledger.see(archive, view, route.frames());
        let Bearings { standing, spot, .. } = self.bearings(archive, view);
        self.visits.see(&standing, spot, route)
    }

    /// Takes a move that has pressed these controls, and has led to `view`.
    pub(super) fn learn(
        &mut self,
        [before, after]: [&Bearings; 2],
        clip: &Clip,
        pressed: &[usize],
        archive: &Archive,
        view: &View,
    ) {
        let (shift, has_stayed) = (after.shift_from(before), after.setting == before.setting);
        if has_stayed && pressed.len() <= 1 {
            self.ledger.note_reversals(archive, view);
            self.thrift.learn(pressed.first().copied(), view);
        }
        if let (&[control], [(_, press)]) = (pressed, clip.events.as_slice()) {
            if shift.is_some_and(|shift| shift != [0.0; 3]) {
                self.walkable.insert(after.setting.clone());
            }
            if !has_stayed || before.spot.square.is_some() {
                self.steering.note_press(control, press.least_length(), shift);
            }
        }
    }

    /// Takes one or more moves, before and after which the hero was at rest.
    pub(super) fn note_trip(&mut self, [before, after]: [&Bearings; 2], clip: Clip, random: &mut Rng) {
        let trip = Trip { from: before.spot, place: before.place, clip };
        let (then, now) = (&before.standing, &after.standing);
        self.atlas.add(&trip, after.spot, now.is_worse_than(then));
        if after.has_gained_since(before) {
            for changed in then.traits.iter().filter(|one| !now.traits.contains(one)) {
                self.atlas.add_deed(*changed, trip.clone(), random);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_only_control_that_leads_to_a_side_is_never_withheld() {
        let ([left, right, dash, flare], mut lore) = ([0, 1, 2, 3], Lore::default());
        for (control, across) in [(left, -1.0), (right, 1.0), (dash, 3.0), (flare, 0.0)].repeat(2) {
            lore.steering.note_probe(control, [across, 0.0, 0.0]);
        }
        lore.thrift.spenders = [left, dash, flare].into();
        assert_eq!(lore.dispensable_spenders(), [dash, flare]);
    }
}
