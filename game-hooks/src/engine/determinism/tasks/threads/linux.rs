//! Threads as `/proc` shows them.

use std::fs;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use super::Activity;

/// Threads that never wake the game's: Retake's own, the sound card's and the file watcher's.
const BYSTANDERS: [&str; 3] = ["retake ", "cpal_", "notify-rs"];

pub(crate) struct Thread {
    id: libc::pid_t,
    /// The addresses on which this thread waits when it is in `block_on`.
    parker: Range<usize>,
}

impl Thread {
    pub(crate) fn current() -> Self {
        // SAFETY: the call takes no argument and touches no memory.
        Self { id: unsafe { libc::syscall(libc::SYS_gettid) } as libc::pid_t, parker: 0..0 }
    }

    /// Learns to tell `block_on` from other waits.
    pub(crate) fn with_block_on(self) -> Self {
        Self { parker: super::parker(), ..self }
    }

    pub(in super::super) fn activity(&self) -> Activity {
        let Ok(call) = fs::read_to_string(format!("/proc/self/task/{}/syscall", self.id)) else {
            return Activity::Sleeping;
        };
        let mut words = call.split_whitespace();
        // "running", or -1 in a page fault.
        let Some(number @ 0..) = words.next().and_then(|word| word.parse::<libc::c_long>().ok()) else {
            return Activity::Running;
        };
        let arguments = words.map(|word| usize::from_str_radix(word.trim_start_matches("0x"), 16).ok());
        match Vec::from_iter(arguments)[..] {
            [Some(address), _, _, Some(0), ..] if number == libc::SYS_futex => {
                if self.parker.contains(&address) { Activity::InBlockOn } else { Activity::Parked }
            }
            _ => Activity::Sleeping,
        }
    }

    /// Holds the thread where it is until the result is dropped.
    pub(crate) fn pause(&self) -> Paused {
        PAUSE.store(ASKED, Ordering::SeqCst);
        // SAFETY: all zeros is a valid `sigaction`. The handler only uses atomics and a system call, which is
        // allowed in one. SIGURG is ignored by default, and debuggers let it pass.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) = (hold as extern "C" fn(_) as usize, libc::SA_RESTART);
            libc::sigaction(libc::SIGURG, &action, std::ptr::null_mut());
            libc::syscall(libc::SYS_tgkill, libc::getpid(), self.id, libc::SIGURG);
        }
        // A pending signal is handled before the thread runs any more of its own code, so this wait only
        // keeps two pauses apart. It is bounded, since the game may have blocked the signal.
        let began = Instant::now();
        while PAUSE.load(Ordering::SeqCst) == ASKED && began.elapsed() < Duration::from_secs(1) {
            std::thread::yield_now();
        }
        Paused(())
    }
}

static PAUSE: AtomicU32 = AtomicU32::new(FREE);
const FREE: u32 = 0;
const ASKED: u32 = 1;
const HELD: u32 = 2;

fn futex(operation: libc::c_int, value: u32) {
    // SAFETY: the address is that of a static, and there is no timeout to read.
    unsafe {
        libc::syscall(libc::SYS_futex, PAUSE.as_ptr(), operation | libc::FUTEX_PRIVATE_FLAG, value, 0_usize)
    };
}

extern "C" fn hold(_: libc::c_int) {
    // SAFETY: the C library gives the address of this thread's `errno`, which a handler must leave as it was.
    let errno = unsafe { &mut *libc::__errno_location() };
    let before = *errno;
    let _ = PAUSE.compare_exchange(ASKED, HELD, Ordering::SeqCst, Ordering::SeqCst);
    while PAUSE.load(Ordering::SeqCst) == HELD {
        futex(libc::FUTEX_WAIT, HELD);
    }
    *errno = before;
}

pub(crate) struct Paused(());

impl Drop for Paused {
    fn drop(&mut self) {
        PAUSE.store(FREE, Ordering::SeqCst);
        futex(libc::FUTEX_WAKE, 1);
    }
}

/// Each other thread that could wake one of the game's, with how often it has been switched out.
fn others() -> Vec<(libc::pid_t, Activity, String)> {
    let own = Thread::current().id;
    let entries = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).filter(|&id| id != own);
    let describe = |id: libc::pid_t| {
        let status = fs::read_to_string(format!("/proc/self/task/{id}/status")).unwrap_or_default();
        let name = status.strip_prefix("Name:").unwrap_or_default().trim_start();
        let switches = status.lines().filter(|line| line.contains("ctxt_switches")).collect();
        let is_bystander = BYSTANDERS.iter().any(|bystander| name.starts_with(bystander));
        (!is_bystander).then(|| (id, Thread { id, parker: 0..0 }.activity(), switches))
    };
    ids.filter_map(describe).collect()
}

/// Whether no other thread can ever go on. They are read one by one, so it takes two readings between
/// which none has run.
pub(crate) fn all_are_parked() -> bool {
    let first = others();
    !first.is_empty()
        && first.iter().all(|(_, activity, _)| *activity == Activity::Parked)
        && first == others()
}

pub(crate) fn any_is_running() -> bool {
    others().iter().any(|(_, activity, _)| *activity == Activity::Running)
}
