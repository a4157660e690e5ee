//! How far a variant has come, so that two which both fail can be compared.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use retake_format::model::{Action, Replay};
use retake_format::source::Place;
use retake_protocol::Problem;

use super::ghost::{Ghost, Trail};
use crate::judge::verdict::Cause;
use crate::tools::search::Attempt;

#[derive(Clone, Copy, Debug)]
pub(super) struct Score {
    /// The checks, and the clicks that look for their object, which it has got past.
    hurdles: usize,
    pub(super) trail: Trail,
    /// How far it is from the ghost's next point, or else from what the failed check asks.
    distance: f64,
    /// The frame by which it has gone wrong.
    pub(super) frontier: u64,
}

impl Score {
    pub(super) fn section(&self) -> (usize, usize) {
        (self.hurdles, self.trail.passed)
    }

    /// The greater has come further.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        self.section().cmp(&other.section()).then(other.distance.total_cmp(&self.distance))
    }
}

pub(super) struct Referee {
    pub(super) ghost: Option<Ghost>,
    hurdles: BTreeSet<Place>,
    /// The checks that go on to the replay's end, and so can fail long after they have begun.
    lasting: BTreeSet<Place>,
}

impl Referee {
    pub(super) fn new(replay: &Replay, ghost: Option<Ghost>) -> Self {
        let places = |is_wanted: fn(&Action) -> bool| {
            replay.events().filter(|event| is_wanted(&event.action)).map(|event| event.place).collect()
        };
        Self {
            ghost,
            hurdles: places(|action| action.is_check() || action.within() > 0),
            lasting: places(|action| matches!(action, Action::Check(check) if check.hold.lasts_to_the_end())),
        }
    }

    pub(super) fn trail(&self, attempt: &Attempt, due: impl Fn(u64) -> u64) -> Trail {
        let followed = self.ghost.as_ref().zip(attempt.playback.samples());
        followed.map_or_else(Trail::default, |(ghost, samples)| ghost.trail(&samples.history, due))
    }

    pub(super) fn score(&self, attempt: &Attempt, cause: &Cause, trail: Trail) -> Score {
        let failed = cause.place().zip(cause.problem()).filter(|(place, _)| !self.lasting.contains(place));
        let at = failed.and_then(|(place, _)| attempt.began.iter().rposition(|(began, _)| *began == place));
        let before = &attempt.began[..at.unwrap_or(attempt.began.len())];
        let hurdles = before.iter().filter(|(place, _)| self.hurdles.contains(place)).count();
        let (distance, frontier) = match (trail.nearest, failed.filter(|_| at.is_some())) {
            (Some((distance, frame)), _) => (f64::from(distance), frame),
            (None, Some((_, problem))) => (shortfall(problem), cause.frame()),
            (None, None) => (1.0 / (1 + before.len()) as f64, cause.frame()),
        };
        Score { hurdles, trail, distance, frontier }
    }
}

/// How far the numbers in a failed check are from those that it wants, or 0 if it has none.
fn shortfall(problem: &Problem) -> f64 {
    let Problem::Mismatch { expected, actual } = problem else { return 0.0 };
    let numbers =
        |text: &str| Vec::from_iter(text.split([' ', ',']).filter_map(|word| word.parse::<f64>().ok()));
    let squares =
        numbers(expected).into_iter().zip(numbers(actual)).map(|(wanted, found)| (wanted - found).powi(2));
    squares.fold(0.0, |sum, square| sum + square).sqrt()
}
