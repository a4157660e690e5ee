//! Standing by: playing each test in a copy of the process, so that the game's plugins are built once for many.
//!
//! A copy must not differ from a game that has just been started. So a game stands by only if it holds nothing but
//! memory, and the harness sees to its files.

use std::error::Error;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::{env, io};

use retake_protocol::{Command, CopyEnd, Report, Request};

use super::linux::{leave, needed_thread, wait_for};
use super::sharing::{has_children, holds_only_memory};
use crate::link::{Link, NO_HARNESS};
use crate::seal::{self, Mode};

/// No test needs these, and nothing joins them.
const DISPENSABLE: [&str; 2] = ["retake ", "ctrl-c"];
const OUTPUTS: [libc::c_int; 2] = [libc::STDOUT_FILENO, libc::STDERR_FILENO];

/// Gives the request that this process is to play. In a game that stands by, it returns only in the copies.
pub(crate) fn stand_by(first: Request) -> Request {
    let Some(output) = first.standby_output.clone() else { return first };
    let link = Link::of_process();
    Mode::Own.run(|| {
        if !can_be_copied(&output) {
            return first;
        }
        link.send(&Report::StandsBy);
        if link.command(None) != Some(Command::Resume) {
            return first;
        }
        serve(&link, first).unwrap_or_else(|error| {
            eprintln!("retake: no copy of the game could be made for this test: {error}");
            leave(NO_HARNESS)
        })
    })
}

fn can_be_copied(output: &Path) -> bool {
    let is_unchanged = |fd| {
        let (present, given) = (fs::canonicalize(format!("/proc/self/fd/{fd}")), fs::canonicalize(output));
        present.is_ok_and(|present| given.is_ok_and(|given| present == given))
    };
    seal::has_kept_to_itself()
        && OUTPUTS.into_iter().all(is_unchanged)
        && holds_only_memory()
        && !has_had_children()
        && needed_thread(&DISPENSABLE).is_none()
}

/// One may have left a server running, which the copies would share.
fn has_had_children() -> bool {
    // SAFETY: all zeros are a valid `rusage`, which outlives the call.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage.ru_maxrss > 0
    }
}

fn serve(link: &Link, mut request: Request) -> Result<Request, Box<dyn Error>> {
    let (folder, opening) = (env::current_dir()?, request.opening());
    // SAFETY: it takes only numbers. What a copy leaves running then becomes this process's child.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    seal::dismiss_referee();
    loop {
        // SAFETY: the other threads are idle and hold no lock that the copy takes, apart from the allocator's, which
        // the C library hands over itself.
        let status = match seal::across_fork(|| unsafe { libc::fork() }) {
            0 => break,
            ..0 => return Err(io::Error::last_os_error().into()),
            copy => wait_for(copy),
        };
        link.end_copy(CopyEnd { status, is_clean: !has_children() });
        // The run may be over.
        request = link.next_request().unwrap_or_else(|_| leave(NO_HARNESS));
        print_to(request.standby_output.as_ref().ok_or("it has no file for its output")?)?;
        // The folder has been made anew, if the last test removed it.
        env::set_current_dir(&folder)?;
        if request.opening() != opening {
            return Err("the game was started for another".into());
        }
    }
    // SAFETY: it takes only numbers. The harness ends a test by ending the game that stands by.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
    Ok(request)
}

fn print_to(output: &Path) -> io::Result<()> {
    let output = File::options().append(true).open(output)?;
    for fd in OUTPUTS {
        // SAFETY: both are open, and the second stays so.
        unsafe { libc::dup2(output.as_raw_fd(), fd) };
    }
    Ok(())
}
