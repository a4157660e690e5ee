//! What netcode takes from the system's clock.

use std::time::{Duration, SystemTime};

pub(crate) fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().expect("the clock is set after 1970")
}

/// Two players who join in the same millisecond get the same one, and the server admits only the first.
pub(crate) fn new_client_id() -> u64 {
    since_epoch().as_millis() as u64
}
