//! What the page shows, by topic. The page asks for those that have changed since it last asked.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value;

use crate::base::parallel::lock;

/// A browser gives up on a request that is not answered for minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(25);

/// By their names.
pub(super) type Files = HashMap<String, Vec<u8>>;

#[derive(Default)]
pub(super) struct Board {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// Counts the changes.
    version: u64,
    topics: BTreeMap<String, Topic>,
}

struct Topic {
    version: u64,
    json: String,
    /// In a folder that is named for the version, so that no browser shows an older one.
    files: Arc<Files>,
}

impl Board {
    pub(super) fn post(&self, name: &str, value: Value) {
        let json = value.to_string();
        if lock(&self.state).topics.get(name).is_none_or(|topic| topic.json != json) {
            self.post_with_files(name, Files::new(), |_| json);
        }
    }

    /// `json` is given the name of the files' folder.
    pub(super) fn post_with_files(&self, name: &str, files: Files, json: impl FnOnce(String) -> String) {
        let mut state = lock(&self.state);
        state.version += 1;
        let topic =
            Topic { version: state.version, json: json(state.version.to_string()), files: Arc::new(files) };
        state.topics.insert(name.to_owned(), topic);
        self.changed.notify_all();
    }

    /// Waits for a change after the version `since`. Topics whose names begin with `/` are given only when asked for.
    pub(super) fn changes(&self, since: u64) -> String {
        let waited =
            self.changed.wait_timeout_while(lock(&self.state), LONGEST_WAIT, |state| state.version == since);
        let (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let changed =
            state.topics.iter().filter(|(name, topic)| topic.version > since && !name.starts_with('/'));
        let members =
            Vec::from_iter(changed.map(|(name, topic)| format!("{}:{}", Value::from(&**name), topic.json)));
        format!(r#"{{"version":{},"topics":{{{}}}}}"#, state.version, members.join(","))
    }

    pub(super) fn topic(&self, name: &str) -> Option<String> {
        lock(&self.state).topics.get(name).map(|topic| topic.json.clone())
    }

    pub(super) fn file(&self, folder: &str, name: &str) -> Option<Vec<u8>> {
        let (state, version) = (lock(&self.state), folder.parse::<u64>().ok()?);
        state.topics.values().find(|topic| topic.version == version)?.files.get(name).cloned()
    }
}
