//! Copies of the paused game, which only Linux makes.

#[cfg(target_os = "linux")]
mod sharing;
#[cfg(all(seals, engine))]
mod standby;

use std::sync::atomic::{AtomicBool, Ordering};

static IS_COPY: AtomicBool = AtomicBool::new(false);

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux forks"))]
pub(crate) enum Fork {
    InCopy,
    CopyHasEnded {
        /// As `waitpid` gives it.
        status: i32,
        /// Whether it has changed the test's files. This process can then not go on.
        has_changed_files: bool,
    },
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
pub(crate) use self::elsewhere::*;
#[cfg(all(seals, engine))]
pub(crate) use self::standby::stand_by;
#[cfg(target_os = "linux")]
pub(crate) use self::{linux::*, sharing::open_link};

#[cfg(all(engine, not(seals)))]
pub(crate) fn stand_by(request: retake_protocol::Request) -> retake_protocol::Request {
    request
}

#[cfg(target_os = "linux")]
mod linux {
    use std::time::{Duration, Instant};
    use std::{fs, io};

    use super::sharing::Shared;
    use super::{Fork, IS_COPY, Ordering};
    use crate::seal::Mode;

    /// How long a thread may take to finish what it was last asked for.
    const PATIENCE: Duration = Duration::from_millis(200);

    /// A process that can be copied as it is now.
    pub(crate) struct Original(Shared);

    /// The error says what is in the way, in words that follow "while".
    pub(crate) fn original(dispensable: &[&str]) -> Result<Original, String> {
        match Mode::Own.run(|| needed_thread(dispensable)) {
            Some(name) => Err(format!("its thread `{name}` runs")),
            None => Shared::now().map(Original),
        }
    }

    /// A copy has only the thread that made it. So any other must have a name that begins with one of `dispensable`,
    /// and be asleep. Gives the name of one that is not.
    pub(super) fn needed_thread(dispensable: &[&str]) -> Option<String> {
        let (Ok(threads), Ok(own)) = (fs::read_dir("/proc/self/task"), fs::read_link("/proc/thread-self"))
        else {
            return Some("unknown".to_owned());
        };
        let (began, inherited) =
            (Instant::now(), fs::read_to_string("/proc/thread-self/comm").unwrap_or_default());
        threads.flatten().filter(|thread| !own.ends_with(thread.file_name())).find_map(|thread| {
            loop {
                let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
                let (name, state) = stat.split_once('(')?.1.rsplit_once(") ")?;
                let is_dispensable = dispensable.iter().any(|start| name.starts_with(start));
                if is_dispensable && state.starts_with('S') {
                    return None;
                }
                // A thread takes its name as it begins to run.
                let is_new = name == inherited.trim_end() && !state.starts_with('S');
                if !(is_dispensable || is_new) || began.elapsed() > PATIENCE {
                    return Some(name.to_owned());
                }
                std::thread::yield_now();
            }
        })
    }

    /// `None` if the system refuses.
    pub(crate) fn fork_and_wait(Original(shared): &Original) -> Option<Fork> {
        // SAFETY: the other threads are idle and hold no lock that the copy takes, apart from the allocator's, which
        // the C library hands over itself.
        let fork = || unsafe { libc::fork() };
        let copy = cfg_select! { seals => crate::seal::across_fork(fork), _ => fork() };
        if copy == 0 {
            IS_COPY.store(true, Ordering::Relaxed);
            return Some(Fork::InCopy);
        }
        (copy > 0)
            .then(|| Fork::CopyHasEnded { status: wait_for(copy), has_changed_files: !shared.restore() })
    }

    /// Gives the status as `waitpid` does.
    pub(super) fn wait_for(copy: libc::pid_t) -> i32 {
        let mut status = 0;
        // SAFETY: `status` outlives the call.
        let mut wait = || unsafe { libc::waitpid(copy, &raw mut status, 0) };
        while Mode::Own.run(&mut wait) < 0 && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {
        }
        status
    }

    /// Ends the process without running anything of the game's.
    pub(crate) fn leave(code: i32) -> ! {
        // SAFETY: it takes a number, and does not return.
        unsafe { libc::_exit(code) }
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub(crate) enum Original {}

    pub(crate) fn original(_: &[&str]) -> Result<Original, String> {
        Err("it runs on this system".to_owned())
    }

    pub(crate) fn fork_and_wait(original: &Original) -> Option<super::Fork> {
        match *original {}
    }

    #[cfg(not(web))]
    pub(crate) fn open_link<T>(open: impl FnOnce() -> T) -> T {
        open()
    }

    pub(crate) fn leave(code: i32) -> ! {
        std::process::exit(code)
    }
}
