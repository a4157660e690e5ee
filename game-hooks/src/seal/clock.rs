//! The replay's clock, in nanoseconds since the process began.
//!
//! It stands still within a frame. But a thread that keeps asking is waiting for it, or works for a budget of it, and so
//! gets a time of its own that runs ahead.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use retake_protocol::{CONNECT_VARIABLE, SEAL_VARIABLE, Seal};

/// What `Instant` reads at first. A game may well subtract a few days from it.
pub(super) const UPTIME: Duration = Duration::from_secs(1_000_000);
/// So often a thread may read the clock or yield, in a frame or between two waits, before that takes time.
const FREE_READS: u64 = 1000;
/// Then each takes this long, and twice as long after each [`READS_TO_DOUBLE`], so that a long budget ends too.
const FIRST_COST: u64 = 1000;
const READS_TO_DOUBLE: u64 = 10_000;
const MOST_DOUBLINGS: u64 = 7;
/// A thread that is this far ahead sleeps until the others have caught up.
#[cfg(seals)]
const LONGEST_LEAD: u64 = 1_000_000;
/// As Linux's own timer slack. It bounds how often a thread wakes in a frame.
const SHORTEST_WAIT: u64 = 50_000;
/// A frame that waits for longer has frozen. The rest of its waits take real time, so that it counts as hung.
const LONGEST_FRAME: u64 = 10_000_000_000;

/// A peer may sleep so far into a frame by itself. Beyond that, time must pass for the others too.
#[cfg(seals)]
const LONGEST_FRAME_OF_PEER: u64 = 50_000_000;

/// Holds the id of the game's process. If the game starts its own executable, as for a server, no frames would move that
/// one's clock on.
const OWNER_VARIABLE: &str = "RETAKE_SEALED_PROCESS";

static SHARED: AtomicU64 = AtomicU64::new(0);
static FRAME_BEGAN: AtomicU64 = AtomicU64::new(0);
/// How long a peer has been blocked, and has not yet made up for with frames.
static ARREARS: AtomicU64 = AtomicU64::new(0);
static KEEPS_PACE: AtomicBool = AtomicBool::new(false);

thread_local! {
    static OWN: Cell<u64> = const { Cell::new(0) };
    static READS: Cell<u64> = const { Cell::new(0) };
    static MAY_LEAD: Cell<bool> = const { Cell::new(true) };
}

/// What the harness asks for. `None` in ordinary play.
///
/// # Safety
///
/// The process must have no other thread yet.
pub(super) unsafe fn asked_for() -> Option<Seal> {
    let asked = std::env::var_os(CONNECT_VARIABLE).and_then(|_| std::env::var(SEAL_VARIABLE).ok());
    let (mut seal, own) = (Seal::parse(&asked?)?, std::process::id().to_string());
    match std::env::var(OWNER_VARIABLE) {
        Ok(owner) if owner != own => {
            (seal.date, seal.holds_threads, seal.has_virtual_network) = (None, false, false)
        }
        // SAFETY: the caller vouches that no other thread reads the variables.
        _ => unsafe { std::env::set_var(OWNER_VARIABLE, own) },
    }
    Some(seal)
}

/// The time of a thread that is not ahead.
pub(super) fn shared() -> u64 {
    SHARED.load(Ordering::Relaxed)
}

pub(super) fn advance(time: u64) {
    SHARED.fetch_max(time, Ordering::Relaxed);
}

/// This thread's time.
pub(super) fn now() -> u64 {
    shared().max(OWN.get())
}

pub(super) fn elapsed() -> Duration {
    Duration::from_nanos(now())
}

pub(super) fn keep_pace() {
    KEEPS_PACE.store(true, Ordering::Relaxed);
}

/// Whether the first thread's sleeps take real time too.
pub(super) fn keeps_pace() -> bool {
    KEEPS_PACE.load(Ordering::Relaxed)
}

/// Puts this thread's time on to the end of a wait, so that it does not wait again.
pub(super) fn reach(time: u64) {
    if MAY_LEAD.get() {
        OWN.set(now().max(time));
    }
}

/// Keeps this thread's time from ever running ahead.
#[cfg(seals)]
pub(super) fn forbid_lead() {
    MAY_LEAD.set(false);
    OWN.set(0);
}

/// When a wait of this length ends.
pub(super) fn after(span: Duration) -> u64 {
    now().saturating_add(u64::try_from(span.as_nanos()).unwrap_or(u64::MAX).max(SHORTEST_WAIT))
}

/// When the next frame begins. What the game has slept in this one is part of it, as under a frame limiter.
pub(super) fn next_frame(step: Duration) -> u64 {
    let step = step.as_nanos() as u64;
    let made_up = ARREARS.load(Ordering::Relaxed).min(step);
    ARREARS.fetch_sub(made_up, Ordering::Relaxed);
    let next = now().max(FRAME_BEGAN.load(Ordering::Relaxed).saturating_add(step - made_up));
    FRAME_BEGAN.store(next, Ordering::Relaxed);
    forgive();
    next
}

/// Whether the present frame may get to this time at once.
pub(super) fn is_near(time: u64) -> bool {
    time.saturating_sub(FRAME_BEGAN.load(Ordering::Relaxed)) <= LONGEST_FRAME
}

/// The same, for a peer.
#[cfg(seals)]
pub(super) fn is_near_for_peer(time: u64) -> bool {
    time.saturating_sub(FRAME_BEGAN.load(Ordering::Relaxed)) <= LONGEST_FRAME_OF_PEER
}

/// The other peers have played a frame while this one was blocked. It plays that later, in no time.
#[cfg(seals)]
pub(super) fn miss_frame(step: Duration) {
    let step = step.as_nanos() as u64;
    ARREARS.fetch_add(step, Ordering::Relaxed);
    advance(FRAME_BEGAN.fetch_add(step, Ordering::Relaxed) + step);
}

/// This thread has waited, and so is not spinning.
pub(super) fn forgive() {
    READS.set(0);
}

/// Counts a read or a yield.
pub(super) fn spend() {
    let Some(excess) = READS.replace(READS.get() + 1).checked_sub(FREE_READS) else { return };
    reach(now().saturating_add(FIRST_COST << (excess / READS_TO_DOUBLE).min(MOST_DOUBLINGS)));
    #[cfg(seals)]
    if now() - shared().min(now()) >= LONGEST_LEAD {
        super::linux::sleep_until(now());
    }
}
