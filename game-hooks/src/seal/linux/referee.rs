//! A thread that keeps the turns going where the game waits in a way that the seal cannot see, as for a socket or a pipe.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use super::calls::{wait_really, wake_really};
use super::turns::{self, Seat, State, Table};
use super::{display, lan, reactor};
use crate::log::hint;
use crate::seal::Mode;
use crate::thread_state::{Activity, UNTOLD_CALL};

const LOOK_EVERY: Duration = Duration::from_millis(5);
/// While no thread has the turn.
const LOOK_EAGERLY: Duration = Duration::from_micros(500);
/// How long a thread keeps the turn in a sleep that is mostly short, as for a lock of the C library's.
const LONGEST_NAP: Duration = Duration::from_millis(250);
/// After so long, the threads that keep the next frame waiting are named. That only matters if the test then fails.
const SUSPICIOUS: Duration = Duration::from_secs(5);
/// Nothing tells a loop that spins from any other work. It is half of the time after which the harness calls a frame hung.
const LONGEST_SPIN: Duration = Duration::from_secs(30);

static IS_STARTED: AtomicBool = AtomicBool::new(false);
static IS_DISMISSED: AtomicBool = AtomicBool::new(false);
/// 1 if the turn has been left vacant since the last look.
static BELL: AtomicU32 = AtomicU32::new(0);

pub(super) fn start() {
    if !IS_STARTED.swap(true, Ordering::Relaxed) {
        let thread = std::thread::Builder::new().name("retake referee".to_owned());
        Mode::Own.run(|| thread.spawn(watch)).expect("the system refused to start a thread");
    }
}

/// In a process that will play no more frames.
#[cfg(engine)]
pub(crate) fn dismiss_referee() {
    IS_DISMISSED.store(true, Ordering::Relaxed);
}

/// In a copy of the process.
pub(super) fn restart() {
    IS_DISMISSED.store(false, Ordering::Relaxed);
    IS_STARTED.swap(false, Ordering::Relaxed).then(start);
}

pub(super) fn ring() {
    if BELL.swap(1, Ordering::Relaxed) == 0 {
        wake_really(&BELL);
    }
}

/// Time is counted in looks and not by the clock, so that a paused machine uses none of it up.
#[derive(Default)]
struct Referee {
    turns: u64,
    /// Of the thread that has the turn.
    asleep: Duration,
    awake: Duration,
    /// How long the main thread has been stuck where the replay's clock cannot help it.
    main_stuck: Duration,
    /// How long other threads have run since it last did.
    main_kept_waiting: Duration,
    hints: Vec<String>,
}

fn watch() {
    let (mut referee, mut interval) = (Referee::default(), LOOK_EVERY);
    loop {
        // A thread that ends takes locks, and a copy that was made meanwhile would never get them.
        while IS_DISMISSED.load(Ordering::Relaxed) {
            wait_really(&AtomicU32::new(0), 0, None);
        }
        // While the bell stays rung, ringing it costs nothing.
        let rung = u32::from(interval == LOOK_EAGERLY);
        BELL.store(rung, Ordering::Relaxed);
        let has_waited = wait_really(&BELL, rung, Some(interval)) == turns::Woken::ByTime;
        display::catch_up();
        // A thread that the clipboard has answered since the last look may be waiting for it again.
        if display::take_was_asked() {
            referee.asleep = Duration::ZERO;
        }
        let has_stalled = lan::is_in_use() && lan::let_others_play_if_stalled();
        if !lan::is_in_use() {
            reactor::step_if_stalled();
        }
        let looked = turns::with_table(|table| {
            referee.look(table, if has_waited { interval } else { Duration::ZERO });
            (table.holder.is_none(), table.take_wish_for_server())
        });
        let (is_vacant, chores) = looked.unwrap_or_default();
        chores.into_iter().for_each(turns::start_server);
        referee.hints.drain(..).for_each(hint);
        interval = if is_vacant || has_stalled { LOOK_EAGERLY } else { LOOK_EVERY };
    }
}

/// Adds to a count, and says whether that has just reached the limit.
fn reaches(count: &mut Duration, more: Duration, limit: Duration) -> bool {
    std::mem::replace(count, *count + more) < limit && *count >= limit
}

impl Referee {
    fn look(&mut self, table: &mut Table, since_last: Duration) {
        let is_same_turn = std::mem::replace(&mut self.turns, table.turns) == table.turns;
        if !is_same_turn {
            (self.asleep, self.awake) = Default::default();
        }
        self.look_at_main_thread(table, since_last);
        match table.holder {
            Some(holder) if is_same_turn && holder.is_in_game.load(Ordering::Relaxed) => {
                self.look_at_holder(table, holder, since_last)
            }
            Some(_) => {}
            // A task may have yielded, or a descriptor have become ready.
            None => table.note_news(),
        }
    }

    fn look_at_holder(&mut self, table: &mut Table, holder: &'static turns::Gate, since_last: Duration) {
        let is_main = std::ptr::eq(table.seats[0].gate, holder);
        let Activity::Asleep(call) = holder.activity() else {
            self.asleep = Duration::ZERO;
            if reaches(&mut self.awake, since_last, LONGEST_SPIN) && is_main {
                table.set(holder, State::Away);
                table.seats[0].spins = true;
                self.run_chores(table);
            }
            return;
        };
        self.asleep += since_last;
        let patience = match call {
            // The harness may be looking at the address. No thread of the game's has to run for it, unless a queue is full.
            libc::SYS_connect => SUSPICIOUS,
            libc::SYS_futex | libc::SYS_wait4 | libc::SYS_waitid | UNTOLD_CALL => LONGEST_NAP,
            _ => 2 * LOOK_EVERY,
        };
        if self.asleep >= patience {
            table.set(holder, State::Away);
        }
    }

    fn look_at_main_thread(&mut self, table: &mut Table, since_last: Duration) {
        let main = &table.seats[0];
        let is_stuck = match main.state {
            State::Away => main.gate.is_in_game.load(Ordering::Relaxed) && !main.runs_by_itself(),
            State::Waiting(_, mode) => mode == Mode::Engine,
            State::Running | State::Ready(_) | State::Resting(_) | State::Idle => false,
        };
        let is_kept_waiting = matches!(main.state, State::Resting(_) | State::Waiting(..) | State::Ready(_));
        let is_away = main.state == State::Away;
        if !is_stuck {
            self.main_stuck = Duration::ZERO;
        } else if reaches(&mut self.main_stuck, since_last, SUSPICIOUS) && is_away {
            self.run_chores(table);
        } else if self.main_stuck >= LONGEST_NAP && table.holder.is_none() {
            table.wake_overdue();
        }
        if !is_kept_waiting || table.take_main_has_run() {
            self.main_kept_waiting = Duration::ZERO;
        } else if let Some(busy) =
            table.seats[1..].iter().find(|seat| seat.state == State::Running || seat.runs_by_itself())
            && reaches(&mut self.main_kept_waiting, since_last, SUSPICIOUS)
        {
            self.hints.push(restless(busy, table));
        }
    }

    fn run_chores(&mut self, table: &mut Table) {
        table.ask_for_round();
        self.hints.push(
            "one frame took so long that Retake ran the game's threads and tasks in the middle of it, in case the game was \
             waiting for one. Wait with `block_on`, a channel, a lock or a join, or set tasks=\"threads\" in the suite"
                .to_owned(),
        );
    }
}

fn restless(Seat { name, .. }: &Seat, table: &Table) -> String {
    let who = match name.as_str() {
        "" => "a thread of the game's that has no name".to_owned(),
        name if table.chores.is_some_and(|chores| chores.thread_name == name) => {
            "a background task".to_owned()
        }
        name => format!("the thread `{name}`"),
    };
    format!(
        "{who} has kept the next frame waiting for {} s. A frame begins only when all other threads rest, so one that works \
         for ever must sleep, yield, or wait for a channel or a lock. Or set tasks=\"threads\" in the suite, and lose the \
         fixed frame",
        SUSPICIOUS.as_secs()
    )
}
