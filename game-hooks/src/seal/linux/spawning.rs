//! The beginning and the end of the game's threads.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use libc::{pthread_attr_t, pthread_t};

use super::calls::real;
use super::turns::{self, Gate, Wait};
use super::{MODE, display, enter, first_date, reactor, referee};
use crate::seal::Mode;
use crate::system_call::raw;

/// How the names begin of threads that serve a device. They keep the real clock.
const OF_DEVICES: [&str; 4] = ["cpal_", "notify-rs", "ctrl-c", "gilrs"];
/// These wait past the C library, and so cannot take turns. They share times with the game, and so read its clock.
const UNHELD: [&str; 2] = [reactor::THREAD_NAME, "async-process"];
/// These come and go as the machine's files need them.
const OF_FILES: &str = "blocking-";

type Routine = extern "C" fn(*mut c_void) -> *mut c_void;

/// That with which all threads of Rust's standard library begin. Other threads wait in ways that the seal cannot see.
static OF_RUST: OnceLock<usize> = OnceLock::new();

thread_local! {
    static IS_LEARNING: Cell<bool> = const { Cell::new(false) };
    static IS_NEW: Cell<bool> = const { Cell::new(false) };
}

struct Start {
    routine: Routine,
    argument: *mut c_void,
    gate: Option<&'static Gate>,
    serves_clipboard: bool,
}

fn is_rusts(routine: Routine) -> bool {
    if OF_RUST.get().is_none() {
        IS_LEARNING.set(true);
        // It is refused once its routine has been seen.
        _ = Mode::Own.run(|| std::thread::Builder::new().stack_size(1).spawn(|| {}));
    }
    OF_RUST.get() == Some(&(routine as usize))
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(
    handle: *mut pthread_t,
    attributes: *const pthread_attr_t,
    routine: Routine,
    argument: *mut c_void,
) -> c_int {
    let real =
        real!(pthread_create: fn(*mut pthread_t, *const pthread_attr_t, Routine, *mut c_void) -> c_int);
    if IS_LEARNING.replace(false) {
        OF_RUST.get_or_init(|| routine as usize);
        return libc::EAGAIN;
    } else if first_date().is_none() || !is_rusts(routine) {
        // SAFETY: the caller vouches for the arguments.
        return unsafe { real(handle, attributes, routine, argument) };
    }
    turns::regain_turn();
    let serves_clipboard = display::claims_thread();
    let gate = (turns::is_seated() && !serves_clipboard).then(Gate::new);
    let start = Box::into_raw(Box::new(Start { routine, argument, gate, serves_clipboard }));
    // SAFETY: the same. `begin` takes the box.
    let error = unsafe { real(handle, attributes, begin, start.cast()) };
    if error != 0 {
        // SAFETY: no thread has got it.
        drop(unsafe { Box::from_raw(start) });
    } else if serves_clipboard {
        display::await_thread();
    } else if let Some(gate) = gate {
        referee::start();
        // SAFETY: the C library has written the handle.
        turns::seat(gate, unsafe { handle.read() });
    }
    error
}

extern "C" fn begin(start: *mut c_void) -> *mut c_void {
    // SAFETY: `pthread_create` has made the box for this thread.
    let Start { routine, argument, gate, serves_clipboard } =
        *unsafe { Box::from_raw(start.cast::<Start>()) };
    if serves_clipboard {
        display::introduce_thread();
        return routine(argument);
    } else if let Some(gate) = gate {
        leave_at_the_end();
        turns::take_seat(gate);
    }
    IS_NEW.set(true);
    enter(Mode::Game);
    routine(argument)
}

/// The C library runs a key's destructor after those of Rust's variables, which may still wake or wait.
fn leave_at_the_end() {
    static KEY: OnceLock<libc::pthread_key_t> = OnceLock::new();
    unsafe extern "C" fn leave(_: *mut c_void) {
        turns::leave();
    }
    let key = *KEY.get_or_init(|| {
        let mut key = 0;
        // SAFETY: the key outlives the call.
        let error = unsafe { libc::pthread_key_create(&raw mut key, Some(leave)) };
        assert_eq!(error, 0, "the system has no key left");
        key
    });
    // SAFETY: the key is valid, and nobody reads the value.
    unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
}

/// The standard library calls this in each new thread, once that has its name and before it runs the game's code. No
/// earlier point will do, since a thread whose identity has been asked for before then aborts.
///
/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn sigaltstack(new: *const libc::stack_t, old: *mut libc::stack_t) -> c_int {
    if IS_NEW.replace(false) {
        introduce(std::thread::current().name().unwrap_or_default());
    }
    // SAFETY: the caller vouches for the arguments.
    unsafe {
        raw(libc::SYS_sigaltstack, [new.expose_provenance(), old.expose_provenance(), 0, 0, 0, 0]) as c_int
    }
}

fn introduce(name: &str) {
    let is_among = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    if is_among(&OF_DEVICES) {
        enter(Mode::Own);
        turns::leave();
    } else if is_among(&UNHELD) {
        (name == reactor::THREAD_NAME).then(reactor::introduce);
        turns::leave();
    } else if !name.starts_with(OF_FILES) {
        #[cfg(pins_entropy)]
        crate::entropy::pin_games_thread();
    }
    turns::show_name(name);
}

/// # Safety
///
/// As for the C library's.
#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_join(handle: pthread_t, result: *mut *mut c_void) -> c_int {
    let real = real!(pthread_join: fn(pthread_t, *mut *mut c_void) -> c_int);
    if MODE.get() != Mode::Own {
        turns::wait(Wait::Join(handle), None, || true);
    }
    // SAFETY: the caller vouches for the arguments.
    unsafe { real(handle, result) }
}
