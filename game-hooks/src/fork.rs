//! Copies of the paused game, which only Linux makes.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_COPY: AtomicBool = AtomicBool::new(false);

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux forks"))]
pub(crate) enum Fork {
    InCopy,
    /// With its status, as `waitpid` gives it.
    CopyHasEnded(i32),
}

/// An engine's threads, which a copy of the game does not have.
#[derive(Clone, Copy)]
pub(crate) struct Threads {
    /// How the names begin of those that a copy starts again, or does without.
    pub(crate) dispensable: &'static [&'static str],
    /// Runs something that may fork, and that says whether it has come back in a copy.
    pub(crate) keep: fn(&mut dyn FnMut() -> bool),
}

impl Threads {
    /// Those of a game with its own loop.
    pub(crate) const NONE: Self = Self { dispensable: &[], keep: |rest| _ = rest() };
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
pub(crate) use self::elsewhere::{fork_and_wait, leave, obstacle};
#[cfg(target_os = "linux")]
pub(crate) use self::linux::{fork_and_wait, leave, obstacle};

#[cfg(target_os = "linux")]
mod linux {
    use std::time::{Duration, Instant};
    use std::{fs, io};

    use super::{Fork, IS_COPY, Ordering};

    /// How long a thread may take to finish what it was last asked for.
    const PATIENCE: Duration = Duration::from_millis(200);

    /// A copy has only the thread that made it. So any other must have a name that begins with one of `dispensable`,
    /// and be asleep. Gives the name of one that is not.
    pub(crate) fn obstacle(dispensable: &[&str]) -> Option<String> {
        let (Ok(threads), Ok(own)) = (fs::read_dir("/proc/self/task"), fs::read_link("/proc/thread-self"))
        else {
            return Some("unknown".to_owned());
        };
        let began = Instant::now();
        threads.flatten().filter(|thread| !own.ends_with(thread.file_name())).find_map(|thread| {
            loop {
                let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
                let (name, state) = stat.split_once('(')?.1.rsplit_once(") ")?;
                let is_dispensable = dispensable.iter().any(|it| name.starts_with(it));
                if is_dispensable && state.starts_with('S') {
                    return None;
                }
                if !is_dispensable || began.elapsed() > PATIENCE {
                    return Some(name.to_owned());
                }
                std::thread::yield_now();
            }
        })
    }

    /// `None` if the system refuses. Call it only where there is no [`obstacle`].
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
    pub(crate) fn obstacle(_: &[&str]) -> Option<String> {
        Some("unknown".to_owned())
    }

    pub(crate) fn fork_and_wait() -> Option<super::Fork> {
        None
    }

    pub(crate) fn leave(code: i32) -> ! {
        std::process::exit(code)
    }
}
