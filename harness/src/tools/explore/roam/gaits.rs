//! The kinds of step that a hero has, and which of them are worth trying from a spot.

use std::collections::HashMap;

use super::atlas::{Side, Spot};
use super::steering::{Odds, length};

const MOST_OUTCOMES: usize = 200_000;
/// Even a wall may open.
const LEAST_CHANCE: f64 = 0.08;
/// Steps of a sort that finds a new square so often are always tried.
const GOOD_YIELD: f32 = 0.25;
/// The cosine of the angle up to which a step goes on ahead.
const AHEAD: f32 = 0.3;
/// In squares.
const LONGEST_STRIDE: f32 = 1.7;
const RESTRAINT_FROM_AN_EXCESS: f32 = 0.08;
const RESTRAINT_KEPT: f32 = 0.996;

/// A step to one side, and what is pressed with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gait(pub(super) Side, pub(super) Option<Company>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Company {
    /// Two sides at once slide along a wall into its doorway, or jump over a gap.
    Side(Side),
    /// A control that does not seem to steer. It may yet be the jump.
    Act(usize),
}

impl Gait {
    fn sides(self) -> impl Iterator<Item = Side> {
        [Some(self.0), if let Some(Company::Side(other)) = self.1 { Some(other) } else { None }]
            .into_iter()
            .flatten()
    }

    /// Whether it has company, and whether it goes on ahead, turns, or goes back.
    fn sort(self, came_by: [f32; 3]) -> (bool, i8) {
        let along = |Side(side): Side| came_by[side / 2] * if side % 2 == 1 { 1.0 } else { -1.0 };
        let cosine =
            self.sides().map(along).sum::<f32>() / length(came_by) / (self.sides().count() as f32).sqrt();
        (self.1.is_some(), i8::from(cosine > AHEAD) - i8::from(cosine < -AHEAD))
    }
}

/// A gait at a spot, into which the hero has come by this shift.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: Spot,
    pub(super) came_by: [f32; 3],
    pub(super) gait: Gait,
    /// Whether it leads elsewhere with each length of press, as a jump does.
    pub(super) is_leap: bool,
}

struct Outcome {
    to: Spot,
    /// How often in a row it has led nowhere new.
    misses: u32,
}

#[derive(Default)]
pub(super) struct Gaits {
    outcomes: HashMap<(Spot, Gait), Outcome>,
    /// That a step of each sort leads to a new square.
    yields: HashMap<(bool, i8), Odds>,
    restraint: f32,
}

impl Gaits {
    /// A step that has done harm counts as leading to where it began. `shift` is in squares.
    pub(super) fn note(&mut self, step: Step, to: Spot, is_new: bool, shift: [f32; 3]) {
        if self.outcomes.len() >= MOST_OUTCOMES {
            self.outcomes.clear();
        }
        let outcome = self.outcomes.entry((step.from, step.gait)).or_insert(Outcome { to, misses: 0 });
        *outcome = Outcome { to, misses: if is_new { 0 } else { outcome.misses + 1 } };
        self.yields.entry(step.gait.sort(step.came_by)).or_default().note(is_new);
        let squares = shift.map(f32::abs).into_iter().fold(0.0, f32::max);
        if !step.is_leap && squares > LONGEST_STRIDE {
            self.restraint += (1.0 - self.restraint) * RESTRAINT_FROM_AN_EXCESS;
        } else if !step.is_leap && squares > 0.0 {
            self.restraint *= RESTRAINT_KEPT;
        }
    }

    /// The share by which presses are to be shorter than it takes to cross a square. A hero that glides on, or walks
    /// from tile to tile, would else pass its turnings.
    pub(super) fn restraint(&self) -> f32 {
        self.restraint
    }

    /// Where it has last led, or else where it would on open ground.
    fn end_of(&self, step: Step) -> Spot {
        let known = self.outcomes.get(&(step.from, step.gait)).map(|outcome| outcome.to);
        known.unwrap_or_else(|| step.gait.sides().fold(step.from, Spot::beside))
    }

    /// How likely it should be that the step is tried. `is_reached` tells of the squares that are not new.
    pub(super) fn chance(&self, step: Step, is_reached: impl Fn(Spot) -> bool) -> f64 {
        let usual = self.yields.get(&step.gait.sort(step.came_by)).copied().unwrap_or_default().share();
        let usual = f64::from(usual / GOOD_YIELD).min(1.0);
        let chance = match (self.outcomes.get(&(step.from, step.gait)), is_reached(self.end_of(step))) {
            (Some(_), false) => 1.0,
            (None, _) if step.is_leap => 1.0,
            (Some(outcome), true) if step.is_leap => f64::from(1 + outcome.misses.max(1)).powf(-0.5),
            (None, false) => usual,
            (None, true) => usual / 2.0,
            (Some(outcome), true) => usual / f64::from(1 + outcome.misses),
        };
        chance.max(LEAST_CHANCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::explore::roam::facts::pack;

    const RIGHT: [f32; 3] = [1.0, 0.0, 0.0];

    fn step(x: i64, side: usize) -> Step {
        let from = Spot { screen: 0, square: Some(pack([x, 0, 0])) };
        Step { from, came_by: RIGHT, gait: Gait(Side(side), None), is_leap: false }
    }

    #[test]
    fn a_sort_of_step_that_finds_nothing_is_seldom_tried_but_a_known_way_always() {
        let mut gaits = Gaits::default();
        for x in 0..100 {
            gaits.note(step(x, 1), step(x + 1, 1).from, true, RIGHT);
            gaits.note(step(x, 3), step(x, 3).from, false, [0.0; 3]);
        }
        let turning = step(200, 3).from.beside(Side(3));
        gaits.note(step(200, 3), turning, false, [0.0, 1.0, 0.0]);
        let chance = |step: Step| gaits.chance(step, |spot| spot == step.from);
        assert_eq!([step(300, 1), step(300, 3), step(200, 3)].map(chance), [1.0, LEAST_CHANCE, 1.0]);
    }

    #[test]
    fn steps_that_pass_a_square_are_cut_short_but_leaps_are_not() {
        let (mut gaits, far) = (Gaits::default(), [2.0, 0.0, 0.0]);
        gaits.note(Step { is_leap: true, ..step(0, 1) }, step(2, 1).from, true, far);
        assert_eq!(gaits.restraint(), 0.0);
        gaits.note(step(0, 1), step(2, 1).from, true, far);
        assert!(gaits.restraint() > 0.0);
    }
}
