//! A game that cannot be talked to is reported once, and not waited for again in each test.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use retake_format::suite::Suite;

use crate::launch::{Ending, Played};

/// All that can differ between two starts of a game before it has read its order.
type Start = (Option<PathBuf>, Vec<String>, Vec<(String, String)>, Vec<PathBuf>);

enum Contact {
    Made,
    /// The test with this name says why.
    Failed(String),
}

#[derive(Default)]
pub(super) struct FirstContact(Mutex<HashMap<Start, Contact>>);

impl FirstContact {
    /// Why a test of `suite` is skipped without starting the game.
    pub(super) fn reason_not_to_try(&self, suite: &Suite) -> Option<String> {
        match self.contacts().get(&start(suite))? {
            Contact::Made => None,
            Contact::Failed(test) => Some(format!("the game does not connect: see {test}")),
        }
    }

    /// Takes note of how a test went. Gives a reason to skip it, if another has told the same already.
    pub(super) fn note(&self, suite: &Suite, test: &str, played: &Played) -> Option<String> {
        if played.connected {
            self.contacts().insert(start(suite), Contact::Made);
            return None;
        }
        if matches!(played.ending, Ending::TimedOut(_) | Ending::Interrupted) {
            return None;
        }
        let is_first =
            match self.contacts().entry(start(suite)).or_insert_with(|| Contact::Failed(test.to_owned())) {
                Contact::Made => true,
                Contact::Failed(first) => first == test,
            };
        if is_first { None } else { self.reason_not_to_try(suite) }
    }

    fn contacts(&self) -> MutexGuard<'_, HashMap<Start, Contact>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start(suite: &Suite) -> Start {
    let user_data = suite.user_data.iter().map(|(path, _)| path.clone()).collect();
    (suite.game.clone(), suite.args.clone(), suite.env.clone(), user_data)
}
