//! Shares the time of the game's thread out among the work that is done on it.

use std::cell::RefCell;
use std::time::Duration;

use retake_protocol::Work;

use crate::host;

thread_local! {
    /// Only in a profile.
    static STOPWATCH: RefCell<Option<Stopwatch>> = const { RefCell::new(None) };
}

/// The number of some [`Work`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Account(usize);

/// The work that every game has, by its number.
const USUAL_WORK: [Work; 4] = [Work::Game, Work::Replay, Work::Tasks, Work::Renderer];

impl Account {
    pub(crate) const REPLAY: Self = Self(1);
    #[cfg(engine)]
    pub(crate) const TASKS: Self = Self(2);
    #[cfg(all(engine, feature = "render"))]
    pub(crate) const RENDERER: Self = Self(3);

    /// `None` outside a profile.
    #[cfg(engine)]
    pub(crate) fn open(work: Work) -> Option<Self> {
        with(|stopwatch| {
            stopwatch.new_work.push(work);
            stopwatch.lap.push(Duration::ZERO);
            Self(stopwatch.lap.len() - 1)
        })
    }

    /// Charges it with the time of `work`, less what other accounts are charged meanwhile.
    pub(crate) fn charge<R>(self, work: impl FnOnce() -> R) -> R {
        let outer = with(|stopwatch| stopwatch.switch_to(self));
        let result = work();
        if let Some(outer) = outer {
            with(|stopwatch| stopwatch.switch_to(outer));
        }
        result
    }
}

struct Stopwatch {
    new_work: Vec<Work>,
    /// By account.
    lap: Vec<Duration>,
    current: Account,
    since: Duration,
}

impl Stopwatch {
    fn switch_to(&mut self, account: Account) -> Account {
        let now = host::now();
        self.lap[self.current.0] += now - std::mem::replace(&mut self.since, now);
        std::mem::replace(&mut self.current, account)
    }
}

fn with<R>(change: impl FnOnce(&mut Stopwatch) -> R) -> Option<R> {
    STOPWATCH.with_borrow_mut(|stopwatch| stopwatch.as_mut().map(change))
}

pub(crate) fn start() {
    let lap = vec![Duration::ZERO; USUAL_WORK.len()];
    STOPWATCH.set(Some(Stopwatch {
        new_work: USUAL_WORK.into(),
        lap,
        current: Account(0),
        since: host::now(),
    }));
}

#[cfg(engine)]
pub(crate) fn is_running() -> bool {
    with(|_| ()).is_some()
}

/// Charges no account with the time of `pause`.
pub(crate) fn leave_out(pause: impl FnOnce()) {
    with(|stopwatch| stopwatch.switch_to(stopwatch.current));
    pause();
    with(|stopwatch| stopwatch.since = host::now());
}

/// Gives the accounts that have been opened since the last lap, and what each has been charged in this one.
pub(crate) fn end_lap() -> (Vec<Work>, Vec<Duration>) {
    let end = |stopwatch: &mut Stopwatch| {
        let next = vec![Duration::ZERO; stopwatch.lap.len()];
        (std::mem::take(&mut stopwatch.new_work), std::mem::replace(&mut stopwatch.lap, next))
    };
    with(end).unwrap_or_default()
}
