//! Whether a suite has the peers that a replay names.

use retake_format::model::Replay;
use retake_format::source::{Diagnostic, Invalid, LoadedReplay, Place};
use retake_format::suggest;
use retake_format::suite::Suite;

pub(super) struct UnknownPeer {
    /// Of its first `<On>`.
    pub(super) place: Place,
    pub(super) reason: String,
    pub(super) remedy: String,
}

pub(super) fn unknown_peers(replay: &Replay, suite: &Suite) -> Vec<UnknownPeer> {
    let known = Vec::from_iter(suite.peers.iter().map(|peer| peer.name.as_str()));
    Vec::from_iter(replay.peers().into_iter().filter(|(name, _)| !known.contains(name)).map(
        |(name, place)| {
            let remedy = match suggest::nearest(name, known.iter().copied(), 1).first() {
                Some(near) => format!("did you mean `{near}`?"),
                None if known.is_empty() => {
                    format!(r#"run it in a suite that says how the peer starts: <Peer name="{name}"/>"#)
                }
                None => format!("the suite's peers are {}", known.join(", ")),
            };
            UnknownPeer { place, reason: format!("the suite has no peer named `{name}`"), remedy }
        },
    ))
}

/// Reports each as a mistake in the file.
pub(crate) fn check_peers(loaded: &LoadedReplay, suite: &Suite) -> Result<(), Invalid> {
    let diagnostics =
        Vec::from_iter(unknown_peers(&loaded.replay, suite).into_iter().map(|unknown| Diagnostic {
            message: unknown.reason,
            span: loaded.span(unknown.place),
            help: Some(unknown.remedy),
            included_from: Vec::new(),
        }));
    if diagnostics.is_empty() { Ok(()) } else { Err(Invalid { diagnostics, files: Vec::new() }) }
}
