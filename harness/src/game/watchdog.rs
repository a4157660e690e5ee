//! When to give up on a game.

use std::time::{Duration, Instant};

use super::ending::Ending;

/// How often the limits and Ctrl-C are looked at. Messages and the game's exit are seen at once.
pub(super) const TICK: Duration = Duration::from_millis(50);

/// A game that finishes no frame for this long has hung.
pub(super) const STALL: Duration = Duration::from_secs(60);

/// Start-up and the first frame do much more than any other, so a shorter limit does not apply to them.
const LEAST_START_UP_STALL: Duration = Duration::from_secs(15);

/// Time for a game that has panicked to print its backtrace and end.
const AFTER_PANIC: Duration = Duration::from_secs(5);

/// A limit below this says nothing about whether the game would ever connect.
const LEAST_CONNECT_TIME: Duration = Duration::from_secs(1);

/// What can be seen of a running game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct GameStatus {
    pub(super) connected: bool,
    pub(super) frame: Option<u64>,
    pub(super) panicked: bool,
}

pub(super) struct Watchdog {
    started: Instant,
    timeout: Option<Duration>,
    connect_timeout: Duration,
    pub(super) stall: Duration,
    /// What earlier starts of the same test have taken of the timeout.
    pub(super) spent: Duration,
    /// A person may pause the game.
    attended: bool,
    last_status: GameStatus,
    last_change: Instant,
    panicked_at: Option<Instant>,
}

impl Watchdog {
    pub(super) fn new(
        started: Instant,
        timeout: Option<Duration>,
        connect_timeout: Duration,
        attended: bool,
    ) -> Self {
        let last_status = GameStatus::default();
        Self {
            started,
            timeout,
            connect_timeout,
            stall: STALL,
            spent: Duration::ZERO,
            attended,
            last_status,
            last_change: started,
            panicked_at: None,
        }
    }

    /// The game has waited for the harness until now, and has not hung.
    pub(super) fn forget_pause(&mut self, now: Instant) {
        (self.last_change, self.panicked_at) = (now, None);
    }

    /// Why the game must be stopped now, if it must.
    pub(super) fn check(&mut self, now: Instant, status: GameStatus) -> Option<Ending> {
        if status != self.last_status {
            (self.last_status, self.last_change) = (status, now);
        }
        let age = now - self.started;
        let passed_limit = self.timeout.filter(|limit| self.spent + age >= *limit);
        if !status.connected {
            return match passed_limit {
                Some(limit) if limit < LEAST_CONNECT_TIME || !self.spent.is_zero() => {
                    Some(Ending::TimedOut(limit))
                }
                Some(limit) => Some(Ending::NeverConnected(limit)),
                None => (age >= self.connect_timeout).then_some(Ending::NeverConnected(self.connect_timeout)),
            };
        }
        if self.attended {
            return None;
        }
        if status.panicked && now - *self.panicked_at.get_or_insert(now) >= AFTER_PANIC {
            return Some(Ending::OutlivedPanic);
        }
        let stall = if status.frame > Some(0) { self.stall } else { self.stall.max(LEAST_START_UP_STALL) };
        passed_limit
            .map(Ending::TimedOut)
            .or((now - self.last_change >= stall).then_some(Ending::Stalled(stall)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// The second on which a game with this status is stopped, and why.
    fn fate(
        timeout: Option<Duration>,
        attended: bool,
        status: fn(u64) -> GameStatus,
    ) -> Option<(u64, Ending)> {
        let start = Instant::now();
        let mut watchdog = Watchdog::new(start, timeout, seconds(10), attended);
        (0..1000).find_map(|second| Some((second, watchdog.check(start + seconds(second), status(second))?)))
    }

    fn at(frame: u64) -> GameStatus {
        GameStatus { connected: true, frame: Some(frame), panicked: false }
    }

    #[test]
    fn a_game_that_goes_on_is_stopped_only_by_its_timeout() {
        assert_eq!(fate(None, false, |second| at(second / 59)), None);
        assert_eq!(fate(Some(seconds(90)), false, at), Some((90, Ending::TimedOut(seconds(90)))));
    }

    #[test]
    fn a_minute_without_a_frame_always_ends_it() {
        for timeout in [None, Some(seconds(500))] {
            assert_eq!(fate(timeout, false, |second| at(second.min(7))), Some((67, Ending::Stalled(STALL))));
        }
        let starting = |_| GameStatus { connected: true, ..GameStatus::default() };
        assert_eq!(fate(None, false, starting), Some((60, Ending::Stalled(STALL))));
    }

    #[test]
    fn a_short_limit_on_a_frame_leaves_time_to_start_up() {
        for (frame, limit) in [(0, LEAST_START_UP_STALL), (1, seconds(2))] {
            let start = Instant::now();
            let mut watchdog =
                Watchdog { stall: seconds(2), ..Watchdog::new(start, None, seconds(10), false) };
            let ending = (0..100).find_map(|second| watchdog.check(start + seconds(second), at(frame)));
            assert_eq!(ending, Some(Ending::Stalled(limit)));
        }
    }

    #[test]
    fn a_person_may_pause() {
        assert_eq!(fate(None, true, |_| at(3)), None);
    }

    #[test]
    fn a_game_must_connect_in_time() {
        let silent = |_| GameStatus::default();
        assert_eq!(fate(None, true, silent), Some((10, Ending::NeverConnected(seconds(10)))));
        assert_eq!(fate(Some(seconds(2)), false, silent), Some((2, Ending::NeverConnected(seconds(2)))));
        let instant = Duration::from_millis(1);
        assert_eq!(fate(Some(instant), false, silent), Some((1, Ending::TimedOut(instant))));
    }

    #[test]
    fn a_game_does_not_long_outlive_a_panic() {
        let status = |second| GameStatus { panicked: second >= 2, ..at(second) };
        assert_eq!(fate(None, false, status), Some((7, Ending::OutlivedPanic)));
    }
}
