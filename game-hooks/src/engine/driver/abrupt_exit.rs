//! A last look at a game that calls `process::exit` in the middle of an Update.
//!
//! The checks that last to the end must see what that Update has done, as they do after an `AppExit`.

use std::cell::Cell;
use std::sync::Once;
use std::{ptr, thread};

use bevy::prelude::World;

use super::Driver;

/// What the Update that runs on this thread has borrowed.
#[derive(Clone, Copy)]
struct Borrowed(*mut Driver, *mut World);

// SAFETY: it is handed to another thread only while its own waits for that one.
unsafe impl Send for Borrowed {}

thread_local! {
    /// It has no destructor, so it outlives the thread's other variables.
    static UPDATING: Cell<Option<Borrowed>> = const { Cell::new(None) };
}

/// Ends the watch, also in a panic.
struct Watch;

impl Drop for Watch {
    fn drop(&mut self) {
        UPDATING.set(None);
    }
}

/// Runs an Update, and closes the run if the process ends in it.
pub(super) fn watch<R>(
    driver: &mut Driver,
    world: &mut World,
    update: impl FnOnce(&mut Driver, &mut World) -> R,
) -> R {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(close_run_on_exit);
    let (driver, world, _watch) = (ptr::from_mut(driver), ptr::from_mut(world), Watch);
    UPDATING.set(Some(Borrowed(driver, world)));
    // SAFETY: both come from the references above, which are not used again.
    unsafe { update(&mut *driver, &mut *world) }
}

#[cfg(unix)]
fn close_run_on_exit() {
    // SAFETY: the handler is a function of this program, and takes nothing.
    unsafe { libc::atexit(close_run) };
}

/// There `process::exit` goes past the C library.
#[cfg(windows)]
fn close_run_on_exit() {
    crate::imports::replacement! {
        static EXIT = c"ExitProcess" |real| (code: u32) -> () {
            close_run();
            // SAFETY: it is the caller's own argument.
            unsafe { real(code) }
        }
    }
    crate::imports::replace(&[&EXIT]);
}

extern "C" fn close_run() {
    let Some(borrowed) = UPDATING.take().filter(|_| !thread::panicking()) else { return };
    // The C library may have destroyed this thread's variables by now, and a new thread has its own.
    if let Ok(closing) = thread::Builder::new().spawn(move || borrowed.close_run()) {
        let _ = closing.join();
    }
}

impl Borrowed {
    fn close_run(self) {
        // SAFETY: both outlive the Update, which is still on the stack of the thread that has called `exit`. Systems
        // run on that thread alone and `exit` never returns, so no other reference to either is ever used again.
        let (driver, world) = unsafe { (&mut *self.0, &mut *self.1) };
        driver.effects.audible.catch_up(world);
        let (run, mut stage) = driver.stage(world);
        run.game_exits(&mut stage);
    }
}
