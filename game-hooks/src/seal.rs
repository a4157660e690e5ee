//! Keeps the machine's clock, threads, clipboard and network from a game under test. docs/architecture.md says how.
//!
//! In ordinary play, and on systems that it does not know, all of this does nothing.

#[cfg(web)]
mod browser;
#[cfg(any(seals, patches_imports))]
mod clock;
#[cfg(seals)]
mod linux;
#[cfg(patches_imports)]
mod windows;

use std::time::Duration;

use retake_protocol::{Packet, Traffic};

#[cfg(all(seals, engine, feature = "audio"))]
pub(crate) use self::linux::hide_sound_cards;
#[cfg(seals)]
pub(crate) use self::linux::{across_fork, futex};
#[cfg(all(seals, engine))]
pub(crate) use self::linux::{
    dismiss_referee, hand_over_chores, has_kept_to_itself, holds_threads, pass_turn,
};
#[cfg(all(patches_imports, engine))]
pub(crate) use self::windows::{Hold, work_while_parked};
#[cfg(all(patches_imports, pins_entropy))]
pub(crate) use self::windows::{is_main_thread, is_own_code};

/// Whose code a thread is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(engine), allow(dead_code, reason = "only an engine or the seal tells all three apart"))]
pub(crate) enum Mode {
    /// It has the replay's clock, and takes turns with the game's other threads.
    Game,
    /// The renderer's or the window's. It has the real clock, but may wait for a task.
    Engine,
    /// Retake's or a driver's. It has the real clock, and nothing of the game's runs while it waits.
    Own,
}

/// An engine's background tasks, which get a round when they are asked to, and when the game cannot go on without them.
#[cfg(seals)]
#[derive(Clone, Copy)]
pub(crate) struct Chores {
    pub(crate) thread_name: &'static str,
    /// Polls each that is ready.
    pub(crate) round: fn(),
    /// Whether a round has work in hand that must be done before the next frame.
    pub(crate) is_loading: fn() -> bool,
}

#[cfg(all(engine, not(seals)))]
pub(crate) fn holds_threads() -> bool {
    false
}

impl Mode {
    /// Gives this thread the mode until further notice, and returns the one that it had.
    pub(crate) fn enter(self) -> Self {
        cfg_select! { seals => linux::enter(self), patches_imports => windows::enter(self), _ => self }
    }

    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Mode);
        impl Drop for Restore {
            fn drop(&mut self) {
                self.0.enter();
            }
        }
        let _restore = Restore(self.enter());
        work()
    }
}

/// Moves the clock on to the next frame. Threads whose sleep ends on the way have their turns.
#[cfg_attr(
    not(any(seals, web, patches_imports)),
    expect(unused_variables, reason = "the clock is the real one")
)]
pub(crate) fn pass(step: Duration) {
    cfg_select! { seals => linux::pass(step), patches_imports => windows::pass(step), web => browser::pass(step), _ => {} }
}

/// Returns when the chores have had a round, and each of the game's threads waits for something.
pub(crate) fn rest() {
    #[cfg(seals)]
    linux::rest();
}

/// By the replay's clock, since the process began. It is zero where the game has the real one.
pub(crate) fn elapsed() -> Duration {
    cfg_select! { any(seals, patches_imports) => clock::elapsed(), web => browser::elapsed(), _ => Duration::ZERO }
}

/// Has the game's sleeps take real time too, for a person who watches a game that paces itself by them.
pub(crate) fn keep_pace() {
    #[cfg(any(seals, patches_imports))]
    clock::keep_pace();
}

/// Whether the game's UDP and TCP go through the harness.
pub(crate) fn has_virtual_network() -> bool {
    cfg_select! { seals => linux::lan::is_on(), _ => false }
}

/// What the game's sockets have done on that network, since this was last asked.
pub(crate) fn take_traffic() -> Vec<Traffic> {
    cfg_select! { seals => linux::lan::take_traffic(), _ => Vec::new() }
}

/// Gives the game's sockets what has come for them.
pub(crate) fn deliver(packets: Vec<Packet>) {
    cfg_select! { seals => linux::lan::deliver(packets), _ => drop(packets) }
}

/// The game has its window, if it needs one. What it opens on the display from now on reaches the test's own clipboard.
pub(crate) fn hide_display() {
    #[cfg(seals)]
    linux::display::hide();
}

/// Returns when the test's clipboard has the text that the game has last given to the system's.
pub(crate) fn finish_copying() {
    #[cfg(seals)]
    linux::display::finish_copying();
}

/// The game no longer owns the system's clipboard, and so asks for the text when it next pastes.
pub(crate) fn take_clipboard() {
    #[cfg(seals)]
    linux::display::take_clipboard();
}
