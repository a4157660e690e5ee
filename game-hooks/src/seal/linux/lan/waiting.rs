//! Waiting for a virtual socket. The thread gives up its turn, and its timeout runs by the replay's clock.

use std::ffi::c_int;
use std::time::Duration;

use crate::host;
use crate::seal::clock;
use crate::seal::linux::turns::{self, Wait, Woken};

/// For a thread that takes no turns, and so is woken by nobody.
const NAP: Duration = Duration::from_micros(200);

/// The error is one of `errno`'s.
pub(super) type Outcome<T> = Result<T, c_int>;

/// Tries until that gives anything but `EAGAIN`, or the time is up.
pub(super) fn retry<T>(timeout: Option<Duration>, mut attempt: impl FnMut() -> Outcome<T>) -> Outcome<T> {
    let (end, mut is_retry) = (timeout.map(clock::after), false);
    loop {
        match attempt() {
            Err(libc::EAGAIN) if timeout != Some(Duration::ZERO) => clock::forgive(),
            // A game that asks again and again is waiting.
            Err(libc::EAGAIN) => {
                clock::spend();
                return Err(libc::EAGAIN);
            }
            outcome => return outcome,
        }
        let woken = turns::wait(Wait::Poll { is_retry }, end, || true);
        if woken == Some(Woken::ByTime) || end.is_some_and(|end| end <= clock::shared()) {
            clock::reach(end.unwrap_or(0));
            return attempt();
        } else if woken.is_none() {
            host::sleep(NAP);
        }
        is_retry = true;
    }
}
