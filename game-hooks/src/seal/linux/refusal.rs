//! The hint that says why a game could not reach another machine.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use retake_protocol::Seal;

use crate::seal::Mode;

/// So many places are named in hints.
const MOST_NAMED: usize = 5;

pub(super) fn explain(place: String) {
    static NAMED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    Mode::Own.run(|| {
        let mut named = NAMED.lock().unwrap_or_else(PoisonError::into_inner);
        if named.len() < MOST_NAMED && named.insert(place.clone()) {
            crate::log::hint(Seal::refusal(&place));
        }
    });
}
