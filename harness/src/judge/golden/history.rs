//! A baseline as a golden.

use std::io;

use retake_format::baseline::History;
use retake_protocol::Samples;

use super::mismatch::{Mismatch, corrupt, read};
use crate::base::text::{count, sanitize};
use crate::judge::baseline::Comparison;
use crate::judge::outcome::{Fault, FaultKind, TestContext};

const WHAT: &str = "the baseline";
/// Of the fields that blessing accepts.
const MOST_LISTED: usize = 20;

/// What is only new or renamed gives a mismatch too, whose fault is a warning.
pub(super) fn compare(
    context: TestContext<'_>,
    stored: io::Result<Vec<u8>>,
    samples: &Samples,
    went_wrong: bool,
) -> Option<Mismatch> {
    let new = format!("new, with {}", count(samples.history.frames.len() as u64, "sample"));
    let recorded = match read(WHAT, stored, &new) {
        Ok(file) => History::from_bytes(&file).map_err(|error| corrupt(WHAT, &error.to_string(), &file)),
        Err(mismatch) => Err(*mismatch),
    };
    let comparison = match recorded {
        Ok(recorded) => Comparison::new(recorded, samples.history.clone(), &samples.baseline),
        Err(mismatch) => return Some(mismatch),
    };
    let notes = Vec::from_iter(comparison.notes().iter().map(|note| sanitize(note)));
    let mismatch = if let Some(departure) = comparison.departure() {
        let fault = comparison
            .fault(&departure, &samples.inputs, context)
            .step(context.watch_step(departure.last_match.unwrap_or(0)));
        Mismatch { fault, pictures: None, changes: Vec::new() }
    } else if !comparison.has_recorded_frames(went_wrong) {
        Mismatch::differs(comparison.frames_text(), comparison.frames_text())
    } else if comparison.is_empty() {
        Mismatch::unusable("the baseline has nothing in common with this run".into(), &new)
    } else if notes.is_empty() {
        return None;
    } else if samples.baseline.strict {
        let fault = Fault::new(FaultKind::Golden, format!("the baseline is strict, and {}", notes[0]));
        Mismatch {
            fault: Fault { excusable: true, ..fault.facts("also", &notes[1..]) },
            pictures: None,
            changes: Vec::new(),
        }
    } else {
        let fault = Fault::warning("baselines hold, but the game has changed since they were blessed")
            .facts("note", &notes)
            .help("bless them again to have what is new compared too");
        return Some(Mismatch { fault, pictures: None, changes: notes });
    };
    Some(Mismatch {
        changes: [mismatch.changes, comparison.changes(MOST_LISTED), notes].concat(),
        ..mismatch
    })
}

/// The fault of a run in which there was nothing to sample.
pub(super) fn emptiness(samples: &Samples) -> Option<Fault> {
    samples.history.kinds.is_empty().then(|| {
        Fault::new(FaultKind::Golden, "the baseline has nothing to compare").help(
            "derive `Reflect` for the game's components and resources, and see to `components` and `exclude`",
        )
    })
}
