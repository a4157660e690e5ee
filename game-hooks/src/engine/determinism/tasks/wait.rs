//! Deciding that a thread will not go on by itself.
//!
//! How fast the machine is must not matter. So the first test is a proof, and the second counts only time
//! in which nothing computes. The last resort is for a loop that spins, which looks like any other work.

use std::time::Duration;

use super::threads::{self, Activity, Thread};

pub(super) const LOOK_EVERY: Duration = Duration::from_millis(10);
/// How long every thread may sleep on timers, sockets and the like.
const LONGEST_SLEEP: Duration = Duration::from_secs(5);
/// Half of the time after which the harness calls a frame hung.
const LONGEST_WORK: Duration = Duration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stuck {
    /// It is in `block_on`, or it waits for another thread and so do all the others.
    Certainly,
    Presumably,
}

/// Time is counted in looks and not by the clock, so that a paused machine uses none of it up.
#[derive(Default)]
pub(super) struct Wait {
    asleep: Duration,
    whole: Duration,
    pub(super) was_reported: bool,
}

impl Wait {
    pub(super) fn look(&mut self, thread: &Thread, since_last: Duration) -> Option<Stuck> {
        let is_working = match thread.activity() {
            Activity::Running => true,
            Activity::InBlockOn => return Some(Stuck::Certainly),
            Activity::Parked if threads::all_are_parked() => return Some(Stuck::Certainly),
            Activity::Parked | Activity::Sleeping => threads::any_is_running(),
        };
        self.whole += since_last;
        self.asleep += if is_working { Duration::ZERO } else { since_last };
        (self.asleep > LONGEST_SLEEP || self.whole > LONGEST_WORK).then_some(Stuck::Presumably)
    }
}
