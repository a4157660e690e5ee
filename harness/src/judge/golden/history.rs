//! A baseline as a golden.

use std::io;

use retake_format::baseline::{Hashes, History, StoredBaseline};
use retake_protocol::Samples;

use super::mismatch::{Mismatch, corrupt, read};
use crate::base::text::{count, sanitize};
use crate::judge::baseline::{self, Comparison, frames};
use crate::judge::outcome::{Fault, FaultKind, TestContext};

const WHAT: &str = "the baseline";
/// Of the fields that blessing accepts.
const MOST_LISTED: usize = 20;

/// What a comparison of either version has found.
struct Found {
    /// The first frame that differs.
    departure: Option<Fault>,
    other_frames: Option<String>,
    is_empty: bool,
    changes: Vec<String>,
    notes: Vec<String>,
}

/// What is only new or renamed gives a mismatch too, whose fault is a warning.
pub(super) fn compare(
    context: TestContext<'_>,
    stored: io::Result<Vec<u8>>,
    samples: &Samples,
    went_wrong: bool,
) -> Option<Mismatch> {
    let new = format!("new, with {}", count(samples.taken.len() as u64, "sample"));
    let file = match read(WHAT, stored, &new) {
        Ok(file) => file,
        Err(mismatch) => return Some(*mismatch),
    };
    let found = if StoredBaseline::is_of_first_version(&file) {
        StoredBaseline::from_bytes(&file)
            .map(|stored| Some(of_samples(context, stored.into_outline(), samples, went_wrong)))
    } else {
        Hashes::from_bytes(&file).map(|recorded| of_frames(context, &recorded, samples, went_wrong))
    };
    let Found { departure, other_frames, is_empty, changes, notes } = match found {
        Ok(found) => found?,
        Err(error) => return Some(corrupt(WHAT, &error.to_string(), &file)),
    };
    let notes = Vec::from_iter(notes.iter().map(|note| sanitize(note)));
    let mismatch = if let Some(fault) = departure {
        let step = context.watch_step(fault.since.unwrap_or(0));
        Mismatch { fault: fault.step(step), pictures: None, changes: Vec::from_iter(other_frames) }
    } else if let Some(text) = other_frames {
        Mismatch::differs(text.clone(), text)
    } else if is_empty {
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
    Some(Mismatch { changes: [mismatch.changes, changes, notes].concat(), ..mismatch })
}

fn of_samples(context: TestContext<'_>, recorded: History, samples: &Samples, went_wrong: bool) -> Found {
    let comparison = Comparison::new(recorded, samples.history.clone(), &samples.baseline);
    let departure =
        comparison.departure().map(|departure| comparison.fault(&departure, &samples.inputs, context));
    Found {
        other_frames: (!comparison.has_recorded_frames(went_wrong)).then(|| comparison.frames_text()),
        is_empty: comparison.is_empty(),
        changes: if departure.is_some() { comparison.changes(MOST_LISTED) } else { Vec::new() },
        notes: comparison.notes().iter().cloned().collect(),
        departure,
    }
}

/// `None` if the file is what this run has taken. Another test may have blessed it since the game was given the old one.
fn of_frames(
    context: TestContext<'_>,
    recorded: &Hashes,
    samples: &Samples,
    went_wrong: bool,
) -> Option<Found> {
    if !samples.taken.is_empty() && baseline::history_of(samples).hashes.is_like(recorded) {
        return None;
    }
    let Some(comparison) = &samples.comparison else {
        let other_frames = Some("the baseline's file has changed while the test ran".to_owned());
        return Some(Found {
            departure: None,
            other_frames,
            is_empty: true,
            changes: Vec::new(),
            notes: Vec::new(),
        });
    };
    let Samples { baseline: settings, .. } = samples;
    let dropped =
        [("looks", settings.looks), ("sounds", settings.sounds)].into_iter().zip(&recorded.layers[1..]);
    // Only blessing has a use for that news.
    let dropped =
        dropped.filter(|((_, is_wanted), trail)| !is_wanted && trail.is_some() && !samples.taken.is_empty());
    Some(Found {
        departure: comparison
            .departure
            .as_ref()
            .map(|departure| frames::fault(comparison, departure, context)),
        other_frames: frames::other_frames(recorded, settings.interval(), comparison, went_wrong),
        is_empty: !comparison.has_compared,
        changes: frames::changes(comparison, MOST_LISTED),
        notes: comparison
            .notes
            .iter()
            .cloned()
            .chain(dropped.map(|((what, _), _)| format!("{what} are left out now")))
            .collect(),
    })
}

/// The fault of a run in which there was nothing to sample.
pub(super) fn emptiness(samples: &Samples) -> Option<Fault> {
    samples.is_blank().then(|| {
        Fault::new(FaultKind::Golden, "the baseline has nothing to compare").help(
            "derive `Reflect` for the game's components and resources, and see to `components` and `exclude`",
        )
    })
}
