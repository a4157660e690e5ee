//! Turning the wheel until an object is in view. How far a line scrolls is the game's choice, so the first is a trial.

use retake_format::input::{Input, ScrollUnit};
use retake_protocol::Problem;

use super::error::EventError;
use super::pointer::Hand;
use crate::stage::Scrolling;

/// How long a turn of the wheel may take to show.
const LONGEST_LAG: u64 = 5;
const MOST_LINES: f32 = 1000.0;
/// In logical pixels. Less than this is rounding.
const STILL: f32 = 0.01;

/// What is tried in turn: which of the two spots, whether the wheel for the other axis, and which way round.
const WAYS: [(usize, bool, f32); 4] = [(0, false, -1.0), (1, false, -1.0), (0, true, -1.0), (0, false, 1.0)];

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
        (spot, is_crosswise, sign): (usize, bool, f32),
    ) {
        let Scrolling { spots, axis, distance, .. } = scrolling;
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
        let lines = match self.rate.map(|rate| (distance / rate).clamp(-MOST_LINES, MOST_LINES)) {
            None => sign * distance.signum(),
            // One line would carry it past the list's other end.
            Some(lines) if lines.round() == 0.0 => lines,
            Some(lines) => lines.round(),
        };
        let mut delta = [0.0; 2];
        delta[axis ^ usize::from(is_crosswise)] = lines;
        hand.devices.report(Input::Scroll(delta, ScrollUnit::Lines));
        self.turn = Some(Turn { lines, from: distance, age: 0 });
    }
}
