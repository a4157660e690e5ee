//! A new baseline from what the game has taken, with no more of the outline than `retake repair` has a use for.

use retake_format::baseline::{Aspect, Cells, Field, FrameHistory, Track, Value};
use retake_protocol::Samples;

/// A float that changes more often is a clock or a speed, which says nothing of the course of a run.
const MOST_CHANGES_OF_A_SETTING: usize = 2;

pub(crate) fn history_of(samples: &Samples) -> FrameHistory {
    let mut outline = samples.history.clone();
    for kind in outline.kinds.values_mut() {
        let is_alone = kind.count.0.iter().all(|(_, count)| *count <= 1);
        kind.anchor = Track::default();
        kind.fields.retain(|field, track| {
            field.aspect == Aspect::Presence || is_alone && is_place(field) || is_discrete(track)
        });
    }
    FrameHistory::of(&samples.taken, samples.baseline.interval(), samples.history.has_ended, outline)
}

fn is_discrete(track: &Track<Cells>) -> bool {
    let is_kept = |value: &Value| match value {
        Value::Float(_) | Value::Double(_) | Value::Floats(_) => track.0.len() <= MOST_CHANGES_OF_A_SETTING,
        Value::Reference(_) | Value::Hash(_) => false,
        _ => true,
    };
    track.0.iter().all(|(_, cells)| match cells {
        Cells::All(value) => is_kept(value),
        Cells::Each(values) => values.iter().all(is_kept),
        Cells::Crowd(_) => false,
    })
}

/// Whether its name says that it holds where an object is.
pub(crate) fn is_place(field: &Field) -> bool {
    let path = format!("{}.{}", field.type_name, field.path).to_lowercase();
    let mut words = path.split('.').filter(|word| !["", "0"].contains(word)).rev();
    let is_name =
        |word: &str| ["translation", "position", "pos", "location"].iter().any(|part| word.ends_with(part));
    let says_where = match words.next() {
        Some("x" | "y" | "z") => words.next().is_some_and(|word| is_name(word) || words.next().is_none()),
        last => last.is_some_and(is_name),
    };
    field.aspect == Aspect::Value
        && says_where
        && !["veloc", "speed", "prev"].iter().any(|part| path.contains(part))
}
