//! Turning the wheel until an object is in view. How far a line scrolls is the game's choice, so the first is a trial.

use retake_format::input::{Input, ScrollUnit};
use retake_format::model::PointerTarget;
use retake_protocol::Problem;

use super::aim::{Approach, Readiness};
use super::error::EventError;
use super::hand::Hand;
use crate::stage::{Scrolling, Spot};

/// How long a turn of the wheel may take to show.
const LONGEST_LAG: u64 = 5;
const MOST_LINES: f32 = 1000.0;
/// In logical pixels. Less than this is rounding.
const STILL: f32 = 0.01;

/// What is tried in turn: which of the two spots, whether the wheel for the other axis, and how many lines. A game may count on
/// past a list's end, and then one line back does not show.
const WAYS: [(usize, bool, f32); 5] =
    [(0, false, -1.0), (0, false, -3.0), (1, false, -1.0), (0, true, -1.0), (0, false, 5.0)];

#[derive(Clone, Default)]
pub(super) struct Wheel {
    /// The list and the axis that all this is about.
    subject: Option<(u64, usize)>,
    /// Counts into [`WAYS`].
    way: usize,
    /// On the frame before.
    distance: Option<f32>,
    turn: Option<Turn>,
    /// By how much a line brings the object nearer.
    rate: Option<f32>,
}

/// One whose effect has yet to be measured.
#[derive(Clone, Copy)]
struct Turn {
    lines: f32,
    from: f32,
    age: u64,
}

impl Wheel {
    /// One frame of the way to a press, which may be one of scrolling.
    pub(super) fn approach(
        &mut self,
        hand: &mut Hand<'_>,
        target: &PointerTarget,
        approach: &mut Approach,
    ) -> Result<(Spot, Readiness), EventError> {
        match hand.aim(target) {
            Ok(aim) => approach
                .advance(hand.stage, aim, !hand.taps)
                .map_err(|error| self.answer(hand, aim.at, error)),
            Err(spot) => Ok((spot, Readiness::Ready)),
        }
    }

    /// Goes on scrolling, if the error is that the place `at` of an object is out of sight. It gives that error back.
    pub(super) fn answer(&mut self, hand: &mut Hand<'_>, at: [f32; 2], mut error: EventError) -> EventError {
        let may_scroll = !hand.at_once && !hand.taps && !hand.devices.is_wheel_held();
        let object =
            error.object.filter(|_| may_scroll && matches!(*error.problem, Problem::Unreachable { .. }));
        let Some(scrolling) = object.and_then(|object| hand.stage.target(object).ok()?.scrolling(at)) else {
            return error;
        };
        if self.subject != Some((scrolling.list, scrolling.axis)) {
            *self = Self { subject: Some((scrolling.list, scrolling.axis)), ..Self::default() };
        }
        match WAYS.get(self.way) {
            Some(&way) => self.scroll(hand, scrolling, way),
            None => error.notes.push("the wheel was turned over its list, which did not scroll".to_owned()),
        }
        error
    }

    fn scroll(
        &mut self,
        hand: &mut Hand<'_>,
        scrolling: Scrolling,
        (spot, is_crosswise, trial): (usize, bool, f32),
    ) {
        let Scrolling { spots, axis, distance, leeway, room, .. } = scrolling;
        hand.devices.point_at(spots[spot]);
        if self.distance.replace(distance).is_none_or(|before| (before - distance).abs() > STILL) {
            return;
        }
        match self.turn.take() {
            Some(turn) if (turn.from - distance).abs() > STILL => {
                self.rate = Some((turn.from - distance) / turn.lines)
            }
            Some(turn) if turn.age < LONGEST_LAG => {
                return self.turn = Some(Turn { age: turn.age + 1, ..turn });
            }
            Some(_) => return *self = Self { subject: self.subject, way: self.way + 1, ..Self::default() },
            None => {}
        }
        let lines = self.rate.map_or(trial * distance.signum(), |rate| {
            let exact = (distance.clamp(-room, room) / rate).clamp(-MOST_LINES, MOST_LINES);
            // Whole lines, unless they would miss it.
            let is_near = (distance - exact.round() * rate).abs() < leeway;
            if is_near && exact.round() != 0.0 { exact.round() } else { exact }
        });
        let mut delta = [0.0; 2];
        delta[axis ^ usize::from(is_crosswise)] = lines;
        hand.devices.report(Input::Scroll(delta, ScrollUnit::Lines));
        self.turn = Some(Turn { lines, from: distance, age: 0 });
    }
}
