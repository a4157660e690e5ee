//! Choosing the next move, by what has had an effect on each screen.

use std::collections::HashMap;

use fastrand::Rng;

use super::view::{Setting, View};
use super::weighted;

/// Beyond so many, all is forgotten and learnt again.
const MOST_RECORDS: usize = 100_000;
/// What has never had an effect may yet open a door. Against a move that always has one, each such move is tried
/// this often, and all of them together no more often than the second.
const LEAST_PROMISE: [f64; 2] = [0.3, 2.0];

/// A kind of move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Move {
    /// A control, by its index.
    Press(usize),
    /// A button, by its name.
    Click(String),
    /// A stretch of a start.
    Phrase,
    Wait,
}

#[derive(Clone, Copy, Default)]
struct Record {
    tries: f64,
    effect: f64,
    hangs: u32,
}

pub(super) struct Policy {
    records: HashMap<Setting, HashMap<Move, Record>>,
    count: usize,
    /// It takes all moves to be alike, apart from those that hang the game.
    is_blind: bool,
}

impl Policy {
    pub(super) fn new(is_blind: bool) -> Self {
        Self { records: HashMap::new(), count: 0, is_blind }
    }

    /// One of `moves`, or a click if `clicks`. `favour` makes each so many times as likely.
    pub(super) fn choose(
        &self,
        view: &View,
        moves: &[Move],
        clicks: bool,
        favour: &dyn Fn(&Move) -> f64,
        random: &mut Rng,
    ) -> Move {
        let records = self.records.get(&view.setting());
        let buttons = view.usable_buttons().filter(|_| clicks);
        let all = moves.iter().cloned().chain(buttons.map(|button| Move::Click(button.name.clone())));
        let least = LEAST_PROMISE[0].min(LEAST_PROMISE[1] / moves.len() as f64);
        let weigh = |one: Move| {
            let Record { tries, effect, hangs } =
                records.and_then(|records| records.get(&one)).copied().unwrap_or_default();
            let promise = match one {
                _ if self.is_blind => 1.0,
                // A button is there to be pressed, whether or not its effect shows.
                Move::Click(_) => 0.3 + (effect + 4.0) / (tries + 1.0),
                _ => ((effect + 1.0) / (tries + 2.0)).max(least),
            };
            // A hang takes as long as thousands of moves.
            (
                favour(&one) * promise
                    / (1.0 + 1000.0 * (f64::from(hangs) / tries.max(1.0)).min(1.0) * f64::from(hangs)),
                one,
            )
        };
        weighted(random, all.map(weigh).collect()).unwrap_or(Move::Wait)
    }

    /// `effect` is from 0 to 1. `setting` is that before the move.
    pub(super) fn learn(&mut self, setting: Setting, made: Move, effect: f64, has_hung: bool) {
        if self.count >= MOST_RECORDS {
            (self.records, self.count) = Default::default();
        }
        let record = self.records.entry(setting).or_default().entry(made).or_default();
        self.count += usize::from(record.tries == 0.0);
        *record = Record {
            tries: record.tries + 1.0,
            effect: record.effect + effect,
            hangs: record.hangs + u32::from(has_hung),
        };
    }
}
