//! A field that differs, over all the samples around the difference.

use retake_format::baseline::{Cells, Digest, History, Kind, Value};

use super::Comparison;
use super::differences::{Difference, Scope};
use crate::judge::outcome::Compared;

/// On each side of the first that differs.
const MOST_SAMPLES: usize = 150;

impl Comparison {
    pub(super) fn curves(&self, name: &str, difference: &Difference, departure: u64) -> Compared {
        let first = self.frames.partition_point(|&frame| frame < departure).saturating_sub(MOST_SAMPLES);
        let both = |&frame: &u64| {
            (frame, [&self.recorded, &self.present].map(|side| value(side, difference, frame)))
        };
        Compared::new(name, self.frames[first..].iter().take(2 * MOST_SAMPLES).map(both))
    }
}

/// Of a crowd, the least and the greatest size.
fn value(history: &History, difference: &Difference, frame: u64) -> String {
    let kind = history.kinds.get(&difference.kind);
    let count = kind.map_or(0, |kind| kind.count.at(frame));
    let Some(field) = &difference.field else { return count.to_string() };
    let row = if let Scope::Row(row) = difference.scope { row } else { 0 };
    let is_there = matches!(difference.kind, Kind::States | Kind::Resources) || row < count as usize;
    let cells = kind.filter(|_| is_there).and_then(|kind| kind.fields.get(field)?.get(frame));
    match (cells.unwrap_or(&Cells::All(Value::Absent)), difference.scope) {
        (cells, Scope::Crowd(_)) => match cells.digest(count) {
            Digest { range: Some([least, greatest]), .. } => format!("{least}, {greatest}"),
            _ => cells.to_string(),
        },
        (cells, _) => cells.get(row).map_or_else(|| cells.to_string(), Value::to_string),
    }
}
