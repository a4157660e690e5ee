//! The crates through which a game and its plugins get random numbers.

use crate::project::{Crate, CrateGraph};

/// Each source, and how the versions begin that `pin-entropy` is known to reach.
const SOURCES: [(&str, &[&str]); 4] = [
    ("rand", &["0.8.", "0.9.", "0.10."]),
    ("fastrand", &["2."]),
    ("getrandom", &["0.2.", "0.3.", "0.4."]),
    ("uuid", &["1."]),
];

/// One crate that depends on a source of random numbers.
#[derive(Debug)]
pub(super) struct RandomUse {
    pub(super) user: String,
    pub(super) source: Crate,
}

impl RandomUse {
    /// The engine and Retake use such crates for themselves, which does not count.
    pub(super) fn all(graph: &CrateGraph, engine: &[Crate]) -> Vec<Self> {
        let is_source = |found: &Crate| SOURCES.iter().any(|(name, _)| *name == found.name);
        let is_games =
            |found: &Crate| !is_source(found) && !engine.contains(found) && !found.name.starts_with("retake");
        let uses = graph.below(&graph.root, is_games).into_iter().flat_map(|user| {
            let sources = graph.dependencies_of(user).filter(|used| is_source(used));
            sources.map(|source| Self { user: user.name.clone(), source: source.clone() })
        });
        uses.collect()
    }

    pub(super) fn can_be_pinned(&self) -> bool {
        let Crate { name, version } = &self.source;
        SOURCES
            .iter()
            .any(|(pinned, starts)| pinned == name && starts.iter().any(|start| version.starts_with(start)))
    }

    /// As in "`my-game` uses rand 0.9.2".
    pub(super) fn describe(&self) -> String {
        format!("`{}` uses {} {}", self.user, self.source.name, self.source.version)
    }
}
