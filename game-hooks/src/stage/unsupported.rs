//! What a stage says when it is asked for something that it lacks.

use retake_format::protocol::Problem;

/// The failure of an event that this build of the hooks cannot play.
pub(crate) fn needs_engine(what: &str, feature: &str) -> Problem {
    Problem::Unplayable {
        reason: format!("this game's hooks cannot {what}"),
        remedy: Some(format!("it needs Bevy, and the `{feature}` feature of retake-hooks")),
    }
}
