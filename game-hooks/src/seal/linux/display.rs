//! The display that a game's clipboard library finds. Those for Linux, such as `arboard` under Bevy's, speak X11 themselves
//! and take its address from `DISPLAY`. Rust code gets one that [`server`] answers. Window libraries and drivers are C, and
//! keep the real one.

mod persons;
mod server;
mod wire;

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;
use std::{io, ptr, thread};

use self::server::Server;
use super::calls::{real, with_caller};
use super::{SEAL, objects, sound_cards};
use crate::host;
use crate::seal::Mode;
use crate::thread_state::{self, Activity};

/// No real one has such a number. The protocol in front keeps a library from trying TCP.
const DISPLAY: &CStr = c"unix/:59000";
const SOCKET: &[u8] = b"/tmp/.X11-unix/X59000";
/// For a library that has said that it has new text, and does not give it.
const PATIENCE: Duration = Duration::from_secs(5);

static IS_HIDDEN: AtomicBool = AtomicBool::new(false);
static REAL_GETENV: OnceLock<unsafe extern "C" fn(*const c_char) -> *const c_char> = OnceLock::new();
static HAS_CLIENTS: AtomicBool = AtomicBool::new(false);
static SERVER: Mutex<Server> = Mutex::new(Server::NEW);
/// The thread on which the library answers the server, or 0. It takes no turns, so that it can answer at any time.
static LIBRARYS_THREAD: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static SEES_REAL: Cell<bool> = const { Cell::new(false) };
    /// A library starts that thread just after its first connection.
    static EXPECTS_THREAD: Cell<bool> = const { Cell::new(false) };
}

pub(in crate::seal) fn hide() {
    IS_HIDDEN.store(SEAL.get().is_some(), Ordering::Relaxed);
}

with_caller!(getenv => variable);

/// It is not left to the first use, since looking allocates, and an allocator may read a variable as it starts.
pub(super) fn find_real_getenv() {
    REAL_GETENV.get_or_init(|| real!(getenv: fn(*const c_char) -> *const c_char));
}

/// # Safety
///
/// As for `getenv`.
unsafe extern "C" fn variable(
    name: *const c_char,
    _: usize,
    _: usize,
    _: usize,
    caller: usize,
) -> *const c_char {
    unsafe extern "C" {
        fn secure_getenv(name: *const c_char) -> *const c_char;
    }
    let is_hidden = IS_HIDDEN.load(Ordering::Relaxed) && !SEES_REAL.get() && objects::is_games(caller);
    // SAFETY: the caller vouches for the name.
    unsafe {
        match is_hidden.then(|| CStr::from_ptr(name).to_bytes()) {
            Some(b"DISPLAY") => DISPLAY.as_ptr(),
            Some(b"WAYLAND_DISPLAY") => ptr::null(),
            _ => sound_cards::variable(name)
                .unwrap_or_else(|| REAL_GETENV.get().map_or_else(|| secure_getenv(name), |real| real(name))),
        }
    }
}

fn real_display() -> Option<String> {
    SEES_REAL.set(true);
    let display = std::env::var("DISPLAY").ok();
    SEES_REAL.set(false);
    display
}

/// Connects the socket if the address is the server's, and then gives the result of the C library's `connect`.
///
/// # Safety
///
/// The address must be null, or point to so many bytes.
pub(super) unsafe fn connect(
    socket: c_int,
    address: *const libc::sockaddr,
    length: libc::socklen_t,
) -> Option<c_int> {
    (IS_HIDDEN.load(Ordering::Relaxed) && !address.is_null()).then_some(())?;
    // SAFETY: the caller vouches for the length.
    let address = unsafe { std::slice::from_raw_parts(address.cast::<u8>(), length as usize) };
    let path = address.strip_prefix(&(libc::AF_UNIX as libc::sa_family_t).to_ne_bytes())?;
    (path.split(|byte| *byte == 0).next() == Some(SOCKET)).then_some(())?;
    Some(if Mode::Own.run(|| accept(socket)).is_ok() { 0 } else { -1 })
}

fn accept(socket: RawFd) -> io::Result<()> {
    let (own, games) = UnixStream::pair()?;
    // SAFETY: both are open, and the game has asked for its own to be connected.
    if unsafe { libc::dup3(games.as_raw_fd(), socket, libc::O_CLOEXEC) } < 0 {
        return Err(io::Error::last_os_error());
    }
    own.set_write_timeout(Some(PATIENCE))?;
    let watched = own.try_clone()?;
    with_server(|server| {
        server.pump();
        EXPECTS_THREAD.set(EXPECTS_THREAD.get() || server.is_empty());
        server.add(own);
    });
    thread::Builder::new().name("test's clipboard".to_owned()).spawn(move || serve(&watched)).map(drop)
}

/// Returns when this client has gone.
fn serve(client: &UnixStream) {
    let mut watch = libc::pollfd { fd: client.as_raw_fd(), events: libc::POLLIN, revents: 0 };
    while watch.revents & !libc::POLLIN == 0 {
        // SAFETY: it is one record, which outlives the call.
        unsafe { libc::poll(&raw mut watch, 1, -1) };
        with_server(Server::pump);
    }
}

fn with_server<R>(work: impl FnOnce(&mut Server) -> R) -> R {
    Mode::Own.run(|| {
        let mut server = SERVER.lock().unwrap_or_else(PoisonError::into_inner);
        let result = work(&mut server);
        HAS_CLIENTS.store(!server.is_empty(), Ordering::Relaxed);
        result
    })
}

/// Whether the thread that this one is starting is the library's.
pub(super) fn claims_thread() -> bool {
    let is_claimed = EXPECTS_THREAD.replace(false);
    if is_claimed {
        LIBRARYS_THREAD.store(0, Ordering::Relaxed);
    }
    is_claimed
}

pub(super) fn expect_no_thread() {
    EXPECTS_THREAD.set(false);
}

pub(super) fn introduce_thread() {
    LIBRARYS_THREAD.store(thread_state::own_number(), Ordering::Relaxed);
}

pub(super) fn await_thread() {
    while LIBRARYS_THREAD.load(Ordering::Relaxed) == 0 {
        Mode::Own.run(thread::yield_now);
    }
}

/// Returns when neither the server nor the library's thread has anything to do, and `is_done` agrees.
fn quiet_down(is_done: fn(&Server) -> bool) {
    if !HAS_CLIENTS.load(Ordering::Relaxed) {
        return;
    }
    // With the server locked, nothing wakes the thread between the two looks.
    let is_quiet = |server: &mut Server| {
        let is_busy = thread_state::activity(LIBRARYS_THREAD.load(Ordering::Relaxed)) == Activity::Busy;
        !server.pump() && !is_busy && is_done(server)
    };
    let began = host::now();
    while !with_server(is_quiet) && host::now() - began < PATIENCE {
        Mode::Own.run(thread::yield_now);
    }
}

/// Has all answered that the game has asked so far, however slow the machine is to run the threads that do so.
pub(super) fn catch_up() {
    quiet_down(|_| true);
}

/// Whether the server has had anything to do since the last call.
pub(super) fn take_was_asked() -> bool {
    HAS_CLIENTS.load(Ordering::Relaxed) && with_server(|server| std::mem::take(&mut server.was_asked))
}

pub(in crate::seal) fn finish_copying() {
    quiet_down(|server| !server.awaits_text());
}

pub(in crate::seal) fn take_clipboard() {
    finish_copying();
    with_server(Server::take_clipboard);
}
