//! The game's threads take turns: one runs until it waits, and then the next. So what they do, and on which frame, does not
//! depend on the machine. The first, which plays the frames, gives up its turn between them and when it waits.

mod cores;
mod table;

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use self::table::Role;
pub(super) use self::table::{Seat, State, Table};
use super::calls::{wait_really, wake_really};
use super::{MODE, clock, enter, referee};
use crate::seal::{Chores, Mode};
use crate::thread_state::{self, Activity};

static TABLE: Mutex<Table> = Mutex::new(Table::EMPTY);

thread_local! {
    /// `None` in a thread that does not take turns.
    static GATE: Cell<Option<&'static Gate>> = const { Cell::new(None) };
    /// The table's own lock is a futex too.
    static HAS_TABLE: Cell<bool> = const { Cell::new(false) };
    static IS_MAIN: Cell<bool> = const { Cell::new(false) };
}

/// What a thread waits for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    /// Only for the others that are ready.
    Turn,
    Sleep,
    /// By its address.
    Futex(usize),
    Join(libc::pthread_t),
    /// For descriptors, at which it looks whenever another thread has done something.
    Poll {
        is_retry: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Woken {
    ByAnother = 1,
    ByTime,
}

/// Where one thread waits for its turn.
#[derive(Default)]
pub(crate) struct Gate {
    /// 0 while it is shut, and else a [`Woken`].
    word: AtomicU32,
    /// The kernel's number of the thread.
    pub(super) thread: AtomicI32,
    pub(super) is_in_game: AtomicBool,
    /// Whether the thread is held on the main thread's core.
    is_held: AtomicBool,
}

impl Gate {
    /// It is never freed, so that it can be opened with no lock held.
    pub(super) fn new() -> &'static Self {
        Box::leak(Box::default())
    }

    fn pass(&self) -> Woken {
        // This sleep may last into its turn, and is no reason to take that away.
        let was_in_game = self.is_in_game.swap(false, Ordering::Relaxed);
        let woken = loop {
            match self.word.swap(0, Ordering::Acquire) {
                0 => _ = wait_really(&self.word, 0, None),
                word if word == Woken::ByTime as u32 => break Woken::ByTime,
                _ => break Woken::ByAnother,
            }
        };
        self.is_in_game.store(was_in_game, Ordering::Relaxed);
        woken
    }

    fn claim(&'static self) {
        GATE.set(Some(self));
        self.thread.store(thread_state::own_number(), Ordering::Relaxed);
    }

    pub(super) fn activity(&self) -> Activity {
        thread_state::activity(self.thread.load(Ordering::Relaxed))
    }
}

/// Changes the table, and then gives the turn to a thread if none has it. `None` if this thread is doing so already.
pub(super) fn with_table<R>(change: impl FnOnce(&mut Table) -> R) -> Option<R> {
    if HAS_TABLE.replace(true) {
        return None;
    }
    let mode = enter(Mode::Own);
    let mut table = TABLE.lock().unwrap_or_else(PoisonError::into_inner);
    let result = change(&mut table);
    let (next, is_vacant) = (table.give_turn(), table.holder.is_none());
    drop(table);
    if let Some((gate, woken)) = next {
        gate.word.store(woken as u32, Ordering::Release);
        if GATE.get().is_none_or(|own| !std::ptr::eq(own, gate)) {
            wake_really(&gate.word);
        }
    } else if is_vacant {
        referee::ring();
    }
    enter(mode);
    HAS_TABLE.set(false);
    Some(result)
}

pub(super) fn is_seated() -> bool {
    GATE.get().is_some()
}

pub(super) fn is_main_thread() -> bool {
    IS_MAIN.get()
}

pub(super) fn show_mode(mode: Mode) {
    if let Some(gate) = GATE.get() {
        gate.is_in_game.store(mode == Mode::Game, Ordering::Relaxed);
    }
}

pub(super) fn show_name(name: &str) {
    if let Some(gate) = GATE.get() {
        with_table(|table| table.seat_of(gate).map(|seat| name.clone_into(&mut seat.name)));
    }
}

pub(super) fn seat_main_thread() {
    let gate = Gate::new();
    gate.claim();
    IS_MAIN.set(true);
    with_table(|table| table.add(gate, 0, Role::Game));
    gate.pass();
}

/// Call it before starting a thread, which would else run beside one that has lost its turn.
pub(super) fn regain_turn() {
    let is_away =
        |gate| with_table(|table| table.seat_of(gate).is_some_and(|seat| seat.state == State::Away));
    if GATE.get().and_then(is_away) == Some(true) {
        wait(Wait::Turn, None, || true);
    }
}

/// Gives a thread that this one has started a place in the queue.
pub(super) fn seat(gate: &'static Gate, handle: libc::pthread_t) {
    with_table(|table| {
        let starter = GATE.get().and_then(|own| table.seat_of(own));
        let role =
            if starter.is_some_and(|seat| seat.role != Role::Game) { Role::Helper } else { Role::Game };
        table.add(gate, handle, role);
    });
}

/// Returns on the new thread's first turn.
pub(super) fn take_seat(gate: &'static Gate) {
    gate.claim();
    gate.pass();
}

/// This thread ends, or goes on by itself.
pub(super) fn leave() {
    if let Some(gate) = GATE.take() {
        with_table(|table| table.remove(gate));
    }
}

/// Gives up the turn, unless `is_needed` says otherwise with the table locked. `end` is by the replay's clock. `None` for a
/// thread that does not take turns.
pub(super) fn wait(wait: Wait, end: Option<u64>, is_needed: impl FnOnce() -> bool) -> Option<Woken> {
    let (gate, mode) = (GATE.get()?, MODE.get());
    if end.is_some_and(|end| !clock::is_near(end)) {
        referee::start();
    }
    let is_waiting = with_table(|table| is_needed() && table.begin_wait(gate, wait, end, mode))?;
    Some(if is_waiting { gate.pass() } else { Woken::ByAnother })
}

/// Makes up to so many of the threads that wait on this futex ready, and says how many.
pub(super) fn wake(address: usize, most: u32) -> u32 {
    let wake = |table: &mut Table| {
        is_main_thread().then(|| table.return_free_turn());
        table.wake(address, most)
    };
    super::holds_threads().then(|| with_table(wake)).flatten().unwrap_or(0)
}

/// Returns once no other thread has anything to do before this time.
pub(super) fn rest(until: u64, with_chores: bool) {
    if let Some(gate) = GATE.get().filter(|_| is_main_thread()) {
        let idle_server = || {
            let server = with_table(|table| {
                table.seats.iter().find(|seat| seat.state == State::Idle).map(|seat| seat.gate)
            });
            server.flatten().map(|server| (server.thread.load(Ordering::Relaxed), &server.is_held))
        };
        let own_cores = with_chores.then(|| cores::hold_together(idle_server)).flatten();
        with_table(|table| table.begin_rest(until, with_chores));
        gate.pass();
        own_cores.into_iter().for_each(|cores| cores.give_to(0));
    }
}

#[cfg(engine)]
pub(crate) fn hand_over_chores(chores: Chores) {
    referee::start();
    with_table(|table| table.chores = Some(chores));
}

/// Starts a thread for the chores. The one before it may be stuck in a task, and then keeps that.
pub(super) fn start_server(chores: Chores) {
    let serve = move || {
        let (gate, own_cores) = (Gate::new(), cores::Cores::of_this_thread());
        gate.claim();
        crate::entropy::pin_thread();
        with_table(|table| table.add_server(gate, chores.thread_name));
        enter(Mode::Game);
        loop {
            gate.pass();
            cores::begin_round(&gate.is_held, own_cores.as_ref());
            clock::forgive();
            (chores.round)();
            with_table(|table| table.end_round(gate));
        }
    };
    let thread = std::thread::Builder::new().name(chores.thread_name.to_owned()).stack_size(8 << 20);
    thread.spawn(serve).expect("the system refused to start a thread");
}

/// Runs `fork`, which gives 0 in the copy. That has only the thread that made it.
pub(crate) fn across_fork(fork: impl FnOnce() -> libc::pid_t) -> libc::pid_t {
    let Some(gate) = GATE.get() else { return fork() };
    let copy = with_table(|table| {
        let copy = fork();
        if copy == 0 {
            gate.claim();
            table.forget_others();
        }
        copy
    });
    if copy == Some(0) {
        referee::restart();
    }
    copy.unwrap_or(-1)
}
