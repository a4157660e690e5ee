//! Comparing the history of a run with a recorded one of version 1, or with the outline of a newer one. The game itself
//! compares with the frames of a newer one, and [`frames`] puts that into words.
//!
//! The two are first aligned, so that they speak of the same things by the same names. What is left of the
//! recorded one must then be in the other, sample by sample.

mod align;
mod causes;
mod course;
mod curves;
mod differences;
pub(crate) mod frames;
mod kinds;
mod outline;
mod renames;
mod words;

use std::collections::BTreeSet;
use std::ops::Range;

use retake_format::baseline::{History, KindHistory};
use retake_format::model::Baseline;

pub(crate) use self::course::{Detour, detour};
use self::differences::Difference;
pub(crate) use self::outline::{history_of, is_place};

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
        let mut comparison = Self::with_what_is_new(recorded, present, settings);
        if comparison.recorded.kinds != comparison.present.kinds {
            comparison.drop_what_is_new();
        }
        comparison
    }

    fn with_what_is_new(recorded: History, present: History, settings: &Baseline) -> Self {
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
        let firsts = Vec::from_iter(self.differing_stretches().filter_map(|mut of_kind| of_kind.next()));
        let index = firsts.iter().map(|(samples, _)| samples.start).min()?;
        let earliest = firsts.into_iter().filter(|(samples, _)| samples.start == index);
        let mut differences = Vec::from_iter(earliest.flat_map(|(_, differences)| differences));
        let frame = self.frames[index];
        causes::sort(&mut differences, &self.recorded);
        Some(Departure {
            frame,
            last_match: index.checked_sub(1).map(|before| self.frames[before]),
            differences,
        })
    }

    /// For each kind, the runs of samples in which it differs in one way, by their indexes in `frames`.
    fn differing_stretches(
        &self,
    ) -> impl Iterator<Item = impl Iterator<Item = (Range<usize>, Vec<Difference>)>> {
        let pairs =
            self.recorded.kinds.iter().map(|(kind, old)| (kind, [Some(old), self.present.kinds.get(kind)]));
        pairs.filter(|(_, [old, new])| old != new).map(move |(kind, both)| {
            let changes = both.into_iter().flatten().flat_map(changes_of);
            steady_stretches(&self.frames, changes).into_iter().filter_map(move |samples| {
                let found =
                    differences::of_kind(kind, both, self.frames[samples.start], self.allows_more_of(kind));
                (!found.is_empty()).then_some((samples, found))
            })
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

/// The frames on which anything about a kind has changed.
fn changes_of(kind: &KindHistory) -> impl Iterator<Item = u64> {
    let of_numbers = kind.count.0.iter().chain(&kind.anchor.0).map(|(frame, _)| *frame);
    of_numbers.chain(kind.fields.values().flat_map(|track| &track.0).map(|(frame, _)| *frame))
}

/// The indexes of `frames`, cut wherever something changes. Most objects live for a small part of a long run, and
/// looking at each in every sample would take time with the square of its length.
fn steady_stretches(frames: &[u64], changes: impl Iterator<Item = u64>) -> Vec<Range<usize>> {
    let cuts = changes.map(|change| frames.partition_point(|frame| *frame < change)).chain([0, frames.len()]);
    Vec::from_iter(BTreeSet::from_iter(cuts)).windows(2).map(|ends| ends[0]..ends[1]).collect()
}
