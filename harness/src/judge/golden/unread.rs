//! A golden of the game's state is not written while it would be blind to a part of that, unless the replay says so.

use retake_protocol::Capture;

use crate::judge::outcome::{Fault, FaultKind};

/// Why this capture cannot become a golden, if that is so.
pub(super) fn of_capture(capture: &Capture) -> Option<Fault> {
    match capture {
        Capture::Samples(samples) => unread("the baseline", &samples.unread),
        Capture::Text { name, unread: names, .. } => unread(&format!("snapshot `{name}`"), names),
        _ => None,
    }
}

/// `None` if there are no such `names`.
pub(crate) fn unread(golden: &str, names: &[String]) -> Option<Fault> {
    let headline =
        format!("{golden} cannot read all of the game's state, and would pass whatever happens to the rest");
    let mut sorted = names.to_vec();
    sorted.sort();
    let attribute = retake_format::attribute_value(&sorted.join(", "));
    let fault = Fault::of_unread(&headline, names)?
        .help(format!("or leave them out by name, with exclude=\"{attribute}\""));
    Some(Fault { kind: FaultKind::Golden, ..fault })
}
