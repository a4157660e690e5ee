//! Copies of the paused game, which only Linux makes.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_COPY: AtomicBool = AtomicBool::new(false);

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux forks"))]
pub(crate) enum Fork {
    InCopy,
    /// With its status, as `waitpid` gives it.
    CopyHasEnded(i32),
}

pub(crate) fn is_copy() -> bool {
    IS_COPY.load(Ordering::Relaxed)
}

/// A copy has nothing to do once its replay has ended. It cannot shut down either, since it lacks the threads that
/// the game would wait for.
pub(crate) fn end_if_copy(code: i32) {
    if is_copy() {
        leave(code);
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) use self::elsewhere::{fork_and_wait, is_safe, leave};
#[cfg(target_os = "linux")]
pub(crate) use self::linux::{fork_and_wait, is_safe, leave};

#[cfg(target_os = "linux")]
mod linux {
    use std::{fs, io};

    use super::{Fork, IS_COPY, Ordering};

    /// Threads that a copy starts again, or does without: Retake's own, and those that only wait for a device, a
    /// file or a signal, which a test never takes from them.
    const DISPENSABLE: [&str; 5] = ["retake ", "ctrl-c", "gilrs", "cpal_", "notify-rs"];
    /// There is a second only if a task has kept the first.
    const RUNNER: &str = "task runner";

    /// A copy has only the thread that made it, so no other may matter.
    pub(crate) fn is_safe() -> bool {
        let Ok(threads) = fs::read_dir("/proc/self/task") else { return false };
        let own = fs::read_link("/proc/thread-self").ok();
        let others =
            threads.flatten().filter(|it| own.as_ref().is_none_or(|own| !own.ends_with(it.file_name())));
        let names = others.map(|thread| fs::read_to_string(thread.path().join("comm")).unwrap_or_default());
        let needed = Vec::from_iter(names.filter(|name| !DISPENSABLE.iter().any(|it| name.starts_with(it))));
        needed.len() <= 1 && needed.iter().all(|name| name.starts_with(RUNNER))
    }

    /// `None` if the system refuses. Call it only where [`is_safe`].
    pub(crate) fn fork_and_wait() -> Option<Fork> {
        // SAFETY: the other threads are idle and hold no lock that the copy takes, apart from the allocator's, which
        // the C library hands over itself.
        let copy = unsafe { libc::fork() };
        if copy == 0 {
            IS_COPY.store(true, Ordering::Relaxed);
            return Some(Fork::InCopy);
        }
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        while copy > 0 && unsafe { libc::waitpid(copy, &raw mut status, 0) } < 0 {
            if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
                break;
            }
        }
        (copy > 0).then_some(Fork::CopyHasEnded(status))
    }

    /// Ends the process without running anything of the game's.
    pub(crate) fn leave(code: i32) -> ! {
        // SAFETY: it takes a number, and does not return.
        unsafe { libc::_exit(code) }
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub(crate) fn is_safe() -> bool {
        false
    }

    pub(crate) fn fork_and_wait() -> Option<super::Fork> {
        None
    }

    pub(crate) fn leave(code: i32) -> ! {
        std::process::exit(code)
    }
}
