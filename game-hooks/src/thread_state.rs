//! What Linux says that another thread of this process is doing.

use std::fs;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Activity {
    /// It computes, or waits for the disk.
    Busy,
    /// In this system call.
    Asleep(libc::c_long),
    Ended,
}

/// Stands for the call on a kernel that does not tell it.
pub(crate) const UNTOLD_CALL: libc::c_long = libc::c_long::MIN;

pub(crate) fn activity(thread: libc::pid_t) -> Activity {
    let read = |file: &str| fs::read_to_string(format!("/proc/self/task/{thread}/{file}")).ok();
    let Some(stat) = read("stat") else { return Activity::Ended };
    if !stat.rsplit_once(") ").is_some_and(|(_, state)| state.starts_with('S')) {
        return Activity::Busy;
    }
    let call = read("syscall").map_or(Some(UNTOLD_CALL), |call| call.split(' ').next()?.parse().ok());
    call.map_or(Activity::Busy, Activity::Asleep)
}

pub(crate) fn own_number() -> libc::pid_t {
    // SAFETY: it takes no argument.
    unsafe { libc::gettid() }
}
