//! A game that cannot be talked to is reported once, and not waited for again in each test.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use retake_format::suite::Suite;

use crate::game::{Playback, ProcessFailure};

/// All that can differ between two starts of a game before it has read its request.
type Start = (Option<PathBuf>, Vec<String>, Vec<(String, String)>, Vec<PathBuf>, bool);

enum Connection {
    Made,
    /// The test with this name says why.
    Failed(String),
}

#[derive(Default)]
pub(super) struct Connections(Mutex<HashMap<Start, Connection>>);

impl Connections {
    /// Why a test of `suite` is skipped without starting the game.
    pub(super) fn reason_not_to_try(&self, suite: &Suite) -> Option<String> {
        match self.lock().get(&start(suite))? {
            Connection::Made => None,
            Connection::Failed(test) => Some(format!("the game does not connect: see {test}")),
        }
    }

    /// Takes note of how a test went. Gives a reason to skip it, if another has told the same already.
    pub(super) fn note(&self, suite: &Suite, test: &str, playback: &Playback) -> Option<String> {
        if playback.connected {
            self.lock().insert(start(suite), Connection::Made);
            return None;
        }
        // These say nothing of how the same game would do in another test.
        if matches!(
            playback.process_failure(),
            None | Some(ProcessFailure::TimedOut { .. } | ProcessFailure::NoDisplay { .. })
        ) {
            return None;
        }
        let is_first =
            match self.lock().entry(start(suite)).or_insert_with(|| Connection::Failed(test.to_owned())) {
                Connection::Made => true,
                Connection::Failed(first) => first == test,
            };
        if is_first { None } else { self.reason_not_to_try(suite) }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Start, Connection>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn start(suite: &Suite) -> Start {
    let user_data = suite.user_data.iter().map(|(path, _)| path.clone()).collect();
    (suite.game.clone(), suite.args.clone(), suite.env.clone(), user_data, suite.display)
}
