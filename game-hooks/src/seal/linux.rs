//! The seal on Linux. A function in the executable comes before the C library's of the same name, so [`calls`],
//! [`display`], [`network`] and [`lan`] stand between the game and the system.

mod calls;
pub(super) mod display;
pub(super) mod lan;
mod network;
mod objects;
mod reactor;
mod referee;
mod refusal;
mod sound_cards;
mod spawning;
mod turns;

use std::cell::Cell;
use std::sync::OnceLock;
use std::time::Duration;

use retake_protocol::Seal;

pub(crate) use self::calls::futex;
#[cfg(engine)]
pub(crate) use self::referee::dismiss_referee;
#[cfg(all(engine, feature = "audio"))]
pub(crate) use self::sound_cards::hide_sound_cards;
pub(crate) use self::turns::across_fork;
#[cfg(engine)]
pub(crate) use self::turns::hand_over_chores;
use super::{Mode, clock};

/// Empty in ordinary play.
static SEAL: OnceLock<Seal> = OnceLock::new();

thread_local! {
    /// A thread that the game has not started is a driver's or Retake's. No variable of the seal's has a destructor, so
    /// all can be used while a thread starts and ends.
    static MODE: Cell<Mode> = const { Cell::new(Mode::Own) };
}

/// The C library runs this before `main`, which may read the clock or start a thread before it reaches the hooks.
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn close() {
        calls::find_real_clock();
        display::find_real_getenv();
        // SAFETY: before `main` there is no other thread.
        let Some(seal) = (unsafe { clock::asked_for() }) else { return };
        objects::find();
        SEAL.get_or_init(|| seal);
        if !seal.has_window {
            display::hide();
        }
        if seal.holds_threads {
            turns::seat_main_thread();
        }
        enter(Mode::Game);
    }
    close
};

pub(super) fn enter(mode: Mode) -> Mode {
    turns::show_mode(mode);
    MODE.replace(mode)
}

/// The date on which the replay's clock began, if this thread is to read that clock.
#[inline]
fn first_date() -> Option<Duration> {
    SEAL.get()?.date.filter(|_| MODE.get() == Mode::Game)
}

/// Whether the game's threads take turns.
pub(crate) fn holds_threads() -> bool {
    SEAL.get().is_some_and(|seal| seal.holds_threads)
}

/// Whether the game has talked to no other program so far, and none of its threads can be running.
#[cfg(engine)]
pub(crate) fn has_kept_to_itself() -> bool {
    holds_threads() && !network::is_used()
}

/// Returns when each thread that is ready has had a turn.
#[cfg(engine)]
pub(crate) fn pass_turn() {
    turns::wait(turns::Wait::Turn, None, || true);
}

pub(super) fn pass(step: Duration) {
    if SEAL.get().is_some_and(|seal| seal.date.is_some()) {
        let until = clock::next_frame(step);
        turns::rest(until, false);
        clock::advance(until);
        if reactor::show_time() {
            turns::rest(until, false);
        }
    }
}

pub(super) fn sleep_until(time: u64) {
    turns::wait(turns::Wait::Sleep, Some(time), || true);
}

pub(super) fn rest() {
    display::expect_no_thread();
    reactor::show_time();
    turns::rest(clock::shared(), true);
}
