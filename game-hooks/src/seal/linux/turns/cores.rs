//! Keeping the main thread and the server of the chores on one core while the turn goes there and back.
//!
//! The kernel likes to wake a thread on an idle core, and on a virtual machine that takes a third of a small game's frame.
//! Holding them together costs time too, so it is done only where they have been seen apart. No code of the game's ever
//! runs so held, since it could count its cores.

use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};

use libc::cpu_set_t;

/// For so many rounds after they were seen apart.
const HELD_ROUNDS: u32 = 256;

static ROUNDS_LEFT: AtomicU32 = AtomicU32::new(0);
/// On which the main thread has last asked for a round.
static MAIN_CORE: AtomicI32 = AtomicI32::new(-1);

/// The cores that a thread may run on.
pub(super) struct Cores(cpu_set_t);

impl Cores {
    pub(super) fn of_this_thread() -> Option<Self> {
        // SAFETY: all zeros are the empty set, which outlives the call.
        unsafe {
            let mut set: cpu_set_t = std::mem::zeroed();
            (libc::sched_getaffinity(0, size_of_val(&set), &raw mut set) == 0).then_some(Self(set))
        }
    }

    fn only(core: usize) -> Self {
        // SAFETY: all zeros are the empty set. A core beyond it makes `of_this_thread` fail first.
        unsafe {
            let mut set: cpu_set_t = std::mem::zeroed();
            libc::CPU_SET(core, &mut set);
            Self(set)
        }
    }

    /// 0 stands for this thread.
    pub(super) fn give_to(&self, thread: libc::pid_t) {
        // SAFETY: the set outlives the call.
        unsafe { libc::sched_setaffinity(thread, size_of_val(&self.0), &raw const self.0) };
    }
}

fn present_core() -> i32 {
    // SAFETY: it takes nothing.
    unsafe { libc::sched_getcpu() }
}

/// The main thread calls it before a round. Gives the cores that it is to have again afterwards, if it is held.
/// `idle_server` gives that thread's number and its flag.
pub(super) fn hold_together(
    idle_server: impl FnOnce() -> Option<(libc::pid_t, &'static AtomicBool)>,
) -> Option<Cores> {
    let core = present_core();
    MAIN_CORE.store(core, Ordering::Relaxed);
    ROUNDS_LEFT.store(ROUNDS_LEFT.load(Ordering::Relaxed).checked_sub(1)?, Ordering::Relaxed);
    let (own, (server, is_held)) = (Cores::of_this_thread()?, idle_server()?);
    let one = Cores::only(core.try_into().ok()?);
    is_held.store(true, Ordering::Relaxed);
    one.give_to(server);
    one.give_to(0);
    Some(own)
}

/// The server calls it as a round begins, with the cores that it has had from its start.
pub(super) fn begin_round(is_held: &AtomicBool, own: Option<&Cores>) {
    match own {
        Some(own) if is_held.swap(false, Ordering::Relaxed) => own.give_to(0),
        Some(_) if present_core() != MAIN_CORE.load(Ordering::Relaxed) => {
            ROUNDS_LEFT.store(HELD_ROUNDS, Ordering::Relaxed)
        }
        _ => {}
    }
}
