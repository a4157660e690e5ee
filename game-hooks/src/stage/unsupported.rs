//! What a stage says when it is asked for something that it lacks.

use retake_format::suggest::nearest;
use retake_protocol::Problem;

/// The failure of an event that this build of the hooks cannot play.
pub(crate) fn needs_engine(what: &str, feature: &str) -> Problem {
    Problem::Unplayable {
        reason: format!("this game's hooks cannot {what}"),
        remedy: Some(format!("it needs Bevy, and the `{feature}` feature of retake-hooks")),
    }
}

/// The failure of a `<Call>` whose name the game has not registered. `how` is the Rust that would.
pub(crate) fn unknown_call<'a>(
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
    how: &str,
) -> Problem {
    let remedy = match (nearest(name, known.clone(), 1).first(), Vec::from_iter(known)) {
        (Some(near), _) => format!("did you mean {near}?"),
        (None, known) if known.is_empty() => format!("register it with {how}"),
        (None, known) => format!("it has {}; register another with {how}", known.join(", ")),
    };
    Problem::Unplayable { reason: format!("the game has registered no call `{name}`"), remedy: Some(remedy) }
}
