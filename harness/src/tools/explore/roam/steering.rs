//! What each control does to the hero's place, and to the screen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::atlas::Side;

/// A control steers if the ways in which it has moved the hero agree this much, from 0 to 1.
const LEAST_AGREEMENT: f32 = 0.6;
const LEAST_SWAYS: u32 = 2;
/// The cosine of the angle between two controls that undo each other is below this.
const OPPOSITE: f32 = -0.8;
/// A press that moves the hero less than this share of the usual way has met an obstacle.
const STOPPED: f32 = 0.6;
const LEAST_COASTING: f32 = 0.2;
const KEPT_SPEEDS: usize = 24;

/// The times that a control has been seen to move the hero.
#[derive(Default)]
struct Sways {
    count: u32,
    /// The sum of their directions.
    heading: [f32; 3],
}

impl Sways {
    fn note(&mut self, shift: [f32; 3]) {
        let distance = length(shift);
        if distance.is_normal() {
            self.count += 1;
            self.heading = [0, 1, 2].map(|axis| self.heading[axis] + shift[axis] / distance);
        }
    }
}

#[derive(Default)]
struct Record {
    probes: u32,
    in_probes: Sways,
    in_presses: Sways,
    presses: u32,
    /// Those that have led to another screen.
    exits: u32,
    /// The distances in a frame of the latest presses that have moved the hero.
    speeds: VecDeque<f32>,
}

impl Record {
    /// Mere presses only count until probes tell: a jump that has landed seems to lead anywhere.
    fn sways(&self) -> &Sways {
        if self.in_probes.count >= LEAST_SWAYS { &self.in_probes } else { &self.in_presses }
    }

    /// A high one, since walls cut many moves short.
    fn speed(&self) -> f32 {
        let mut speeds = Vec::from(self.speeds.clone());
        speeds.sort_by(f32::total_cmp);
        speeds.get(speeds.len() * 3 / 4).copied().unwrap_or(f32::INFINITY)
    }

    fn steers(&self) -> bool {
        let &Sways { count, heading } = self.sways();
        count >= LEAST_SWAYS && length(heading) >= LEAST_AGREEMENT * count as f32
    }
}

pub(super) fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|axis| axis * axis).sum::<f32>().sqrt()
}

/// How often something has lately turned out so, from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Odds(f32);

impl Default for Odds {
    fn default() -> Self {
        Self(0.5)
    }
}

impl Odds {
    pub(super) fn note(&mut self, is_so: bool) {
        self.0 += (f32::from(is_so) - self.0) / 24.0;
    }

    pub(super) fn share(self) -> f32 {
        self.0
    }

    pub(super) fn exceed(self, share: f32) -> bool {
        self.0 > share
    }
}

#[derive(Default)]
pub(super) struct Steering {
    /// By control.
    records: BTreeMap<usize, Record>,
    /// That the hero goes on when all is let go, and then comes to rest.
    pub(super) coasting: Odds,
    /// That a nudge brings the hero nearer to where it should be.
    pub(super) nudging: Odds,
}

impl Steering {
    /// Takes a probe, in which the hero has ended up `shift` from where it does with no input.
    pub(super) fn note_probe(&mut self, control: usize, shift: [f32; 3]) {
        let record = self.records.entry(control).or_default();
        record.probes += 1;
        record.in_probes.note(shift);
    }

    pub(super) fn probes(&self, control: usize) -> u32 {
        self.records.get(&control).map_or(0, |record| record.probes)
    }

    /// Takes a press for so many frames, which has moved the hero by `shift`, or else has led to another screen.
    pub(super) fn note_press(&mut self, control: usize, frames: u64, shift: Option<[f32; 3]>) {
        let (coasts, record) = (self.coasts(), self.records.entry(control).or_default());
        // Of a hero that stops at once, each press tells nearly as much as a probe.
        record.in_presses.note(shift.filter(|_| !coasts).unwrap_or_default());
        (record.presses, record.exits) = (record.presses + 1, record.exits + u32::from(shift.is_none()));
        if let Some(distance) = shift.map(length).filter(|distance| distance.is_normal()) {
            record.speeds.push_front(distance / frames.max(1) as f32);
            record.speeds.truncate(KEPT_SPEEDS);
        }
    }

    pub(super) fn coasts(&self) -> bool {
        self.coasting.exceed(LEAST_COASTING)
    }

    pub(super) fn steers(&self, control: usize) -> bool {
        self.records.get(&control).is_some_and(Record::steers)
    }

    /// Where a control that steers mostly leads.
    pub(super) fn side(&self, control: usize) -> Option<Side> {
        let heading = self.records.get(&control).filter(|record| record.steers())?.sways().heading;
        let axis = (0..3).max_by(|one, other| heading[*one].abs().total_cmp(&heading[*other].abs()))?;
        Some(Side(axis * 2 + usize::from(heading[axis] > 0.0)))
    }

    /// The side on which something has stopped the hero, if a press for so many frames has moved it only by `shift`.
    pub(super) fn obstacle(&self, control: usize, frames: u64, shift: [f32; 3]) -> Option<Side> {
        let full = self.records.get(&control)?.speed() * frames as f32;
        self.side(control).filter(|Side(side)| full.is_finite() && shift[side / 2].abs() < full * STOPPED)
    }

    /// Those to which any control leads.
    pub(super) fn sides(&self) -> BTreeSet<Side> {
        self.steerers().map(|(_, side)| side).collect()
    }

    /// The controls that steer, each with its side.
    pub(super) fn steerers(&self) -> impl Iterator<Item = (usize, Side)> {
        self.records.keys().filter_map(|control| Some((*control, self.side(*control)?)))
    }

    /// Whether it mostly leads to another screen.
    pub(super) fn exits(&self, control: usize) -> bool {
        self.records.get(&control).is_some_and(|record| record.exits * 3 > record.presses)
    }

    /// Whether it neither steers nor leads to another screen.
    pub(super) fn is_act(&self, control: usize) -> bool {
        !self.steers(control) && !self.exits(control)
    }

    /// The control that should undo this shift, and for how many frames.
    pub(super) fn way_back(&self, shift: [f32; 3]) -> Option<(usize, u64)> {
        let undoes = |record: &Record| {
            let heading = record.sways().heading;
            let product: f32 = (0..3).map(|axis| heading[axis] * shift[axis]).sum();
            record.steers() && product < OPPOSITE * length(heading) * length(shift)
        };
        let (control, record) = self.records.iter().find(|(_, record)| undoes(record))?;
        Some((*control, (length(shift) / record.speed()).round() as u64))
    }

    /// How far the slowest control that steers moves the hero in a frame. 0 if none is known.
    pub(super) fn speed(&self) -> f32 {
        self.records
            .values()
            .filter(|record| record.steers())
            .map(Record::speed)
            .filter(|speed| speed.is_finite())
            .reduce(f32::min)
            .unwrap_or(0.0)
    }

    /// The presses that should undo this shift, on each axis along which the hero can be steered both ways.
    pub(super) fn nudges(&self, shift: [f32; 3]) -> Vec<(usize, u64)> {
        let along = |axis: usize| {
            let part = |sign: f32| std::array::from_fn(|at| if at == axis { shift[at] * sign } else { 0.0 });
            self.way_back(part(-1.0)).and(self.way_back(part(1.0))).filter(|(_, frames)| *frames > 0)
        };
        (0..3).filter_map(along).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn probes_overrule_presses_during_which_the_hero_was_under_way() {
        let mut steering = Steering { coasting: Odds(0.0), ..Steering::default() };
        for _ in 0..5 {
            steering.note_press(0, 10, Some([0.0, 32.0, 0.0]));
        }
        for _ in 0..2 {
            steering.note_probe(0, [-32.0, 0.0, 0.0]);
        }
        assert!(steering.side(0) == Some(Side(0)));
    }
}
