//! Keeps game time in step with the wall clock.

use std::time::Duration;

use crate::host;

/// The longest that a turn may take, so that the window keeps answering.
const LONGEST_TURN: Duration = Duration::from_millis(100);

pub(super) struct Pacer {
    speed: f64,
    /// When the next Update is due.
    due: Duration,
    turn_began: Duration,
    updates_this_turn: u32,
}

impl Pacer {
    pub(super) fn new(speed: f64) -> Self {
        let now = host::now();
        Self { speed, due: now, turn_began: now, updates_this_turn: 0 }
    }

    /// Sleeps until an Update is due, or for as long as a turn may take.
    pub(super) fn begin_turn(&mut self) {
        host::sleep(self.due.saturating_sub(host::now()).min(LONGEST_TURN));
        (self.turn_began, self.updates_this_turn) = (host::now(), 0);
        // A machine that cannot keep up plays slowly, and does not rush afterwards.
        self.due = self.due.max(self.turn_began.saturating_sub(2 * LONGEST_TURN));
    }

    /// Whether this turn has time for one more Update, due or not.
    pub(super) fn has_time(&self) -> bool {
        self.updates_this_turn == 0 || host::now() - self.turn_began < LONGEST_TURN
    }

    pub(super) fn is_due(&self) -> bool {
        self.due <= self.turn_began && self.has_time()
    }

    /// Counts an Update with this time step.
    pub(super) fn played(&mut self, step: Duration) {
        self.due += step.div_f64(self.speed);
        self.updates_this_turn += 1;
    }

    /// Forgets the time that has passed, as after a pause or a skip. The next Update is due after `rest`.
    pub(super) fn restart(&mut self, rest: Duration) {
        self.due = host::now() + rest;
    }
}
