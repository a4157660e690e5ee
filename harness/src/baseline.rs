//! Comparing the history of a run with a recorded one.
//!
//! The two are first aligned, so that they speak of the same things by the same names. What is left of the
//! recorded one must then be in the other, sample by sample.

mod align;
mod causes;
mod curves;
mod differences;
mod kinds;
mod renames;
mod words;

use std::collections::BTreeSet;

use retake_format::baseline::History;
use retake_format::model::Baseline;

use self::differences::Difference;
pub(crate) use self::words::unreadable;

pub(crate) struct Comparison {
    recorded: History,
    present: History,
    /// The frames that both have.
    frames: Vec<u64>,
    is_strict: bool,
    /// What is new or renamed.
    notes: BTreeSet<String>,
    /// The kinds that only the present run has, each with its first frame.
    new_kinds: Vec<(u64, String)>,
}

/// The first sample that differs.
pub(crate) struct Departure {
    pub(crate) frame: u64,
    pub(crate) last_match: Option<u64>,
    /// The likeliest cause first.
    differences: Vec<Difference>,
}

impl Comparison {
    pub(crate) fn new(recorded: History, present: History, settings: &Baseline) -> Self {
        let is_shared = |frame: &u64| present.frames.binary_search(frame).is_ok();
        let frames = recorded.frames.iter().copied().filter(is_shared).collect();
        let (notes, new_kinds) = Default::default();
        let mut comparison = Self { recorded, present, frames, is_strict: settings.strict, notes, new_kinds };
        comparison.align(settings);
        comparison
    }

    /// Whether any value is compared at all.
    pub(crate) fn is_empty(&self) -> bool {
        self.frames.is_empty() || self.recorded.kinds.values().all(|kind| kind.fields.is_empty())
    }

    pub(crate) fn notes(&self) -> &BTreeSet<String> {
        &self.notes
    }

    pub(crate) fn departure(&self) -> Option<Departure> {
        let (index, mut differences) = self.differing_samples().next()?;
        let frame = self.frames[index];
        causes::sort(&mut differences, &self.recorded);
        Some(Departure {
            frame,
            last_match: index.checked_sub(1).map(|before| self.frames[before]),
            differences,
        })
    }

    /// Each with its index in `frames`.
    fn differing_samples(&self) -> impl Iterator<Item = (usize, Vec<Difference>)> {
        let pairs = self.recorded.kinds.iter().map(|(kind, old)| (kind, old, self.present.kinds.get(kind)));
        let unlike = Vec::from_iter(pairs.filter(|(_, old, new)| Some(*old) != *new));
        self.frames.iter().enumerate().filter_map(move |(index, &frame)| {
            let of_kinds = unlike.iter().flat_map(|&(kind, old, new)| {
                differences::of_kind(kind, [Some(old), new], frame, self.allows_more_of(kind))
            });
            Some((index, Vec::from_iter(of_kinds))).filter(|(_, found)| !found.is_empty())
        })
    }

    /// Whether the run was sampled on the recorded frames. One that went wrong need not have got to the last.
    pub(crate) fn has_recorded_frames(&self, went_wrong: bool) -> bool {
        let (old, new) = (&self.recorded, &self.present);
        match (old.has_ended, new.has_ended) {
            // A recording that ended in a crash has no sample of its last frame.
            (false, true) => new.frames.starts_with(&old.frames) && new.frames.len() <= old.frames.len() + 1,
            (_, false) if went_wrong => old.frames.starts_with(&new.frames),
            _ => old.frames == new.frames,
        }
    }
}
