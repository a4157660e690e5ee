//! Untagged objects are known by their components, so a new component makes them look like another kind.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Cells, Digest, History, Kind, KindHistory, Owner, Value};

use super::{changes_of, steady_stretches};

/// The most objects whose values are compared one by one. No game lists more.
pub(super) const MOST_ROWS: u32 = 2048;

pub(super) fn types(kind: &Kind) -> &[String] {
    if let Kind::Untagged { types, .. } = kind { types } else { &[] }
}

/// The present kinds that are recorded ones with more components, each with that recorded one. Such a kind
/// makes up for recorded objects that would otherwise be missing, and a kind that is really new does not.
pub(super) fn with_new_components(
    recorded: &History,
    present: &History,
    frames: &[u64],
) -> BTreeMap<Kind, Kind> {
    let mut by_ancestors: BTreeMap<&str, Vec<&Kind>> = BTreeMap::new();
    for kind in recorded.kinds.keys().filter(|kind| matches!(kind, Kind::Untagged { .. })) {
        by_ancestors.entry(kind.tags()).or_default().push(kind);
    }
    let usual = BTreeSet::from_iter(recorded.kinds.keys().map(types));
    // For each recorded kind, the present ones that stand for it.
    let mut heirs: BTreeMap<&Kind, Vec<&KindHistory>> = BTreeMap::new();
    let mut homes = BTreeMap::new();
    let is_new = |kind: &Kind| matches!(kind, Kind::Untagged { .. }) && !recorded.kinds.contains_key(kind);
    for (kind, history) in present.kinds.iter().filter(|(kind, _)| is_new(kind)) {
        let mut candidates = by_ancestors.get(kind.tags()).cloned().unwrap_or_default();
        candidates.retain(|old| may_become(recorded, &usual, types(old), types(kind)));
        candidates.sort_by_key(|old| std::cmp::Reverse(types(old).len()));
        for old in candidates {
            let heirs = heirs.entry(old).or_insert_with(|| Vec::from_iter(present.kinds.get(old)));
            let with_it = [heirs.as_slice(), &[history]].concat();
            if miscount(&recorded.kinds[old], &with_it, frames)
                < miscount(&recorded.kinds[old], heirs, frames)
            {
                *heirs = with_it;
                homes.insert(kind.clone(), old.clone());
                break;
            }
        }
    }
    homes
}

/// By how many objects these kinds together are off the recorded one, over all samples.
fn miscount(recorded: &KindHistory, heirs: &[&KindHistory], frames: &[u64]) -> u64 {
    let changes = heirs.iter().chain([&recorded]).flat_map(|kind| &kind.count.0).map(|(frame, _)| *frame);
    let off = |frame: u64| {
        heirs
            .iter()
            .map(|kind| u64::from(kind.count.at(frame)))
            .sum::<u64>()
            .abs_diff(recorded.count.at(frame).into())
    };
    steady_stretches(frames, changes)
        .into_iter()
        .map(|samples| off(frames[samples.start]) * samples.len() as u64)
        .sum()
}

/// Whether an object that `has` these components is one that `had` those, with more that objects like it never had in
/// the recording. `usual` are the components of each recorded kind.
fn may_become(recorded: &History, usual: &BTreeSet<&[String]>, had: &[String], has: &[String]) -> bool {
    let is_relative = |other: &&&[String]| {
        had.iter().any(|name| recorded.owner(name) != Owner::Engine && other.contains(name))
    };
    let was_usual = |name: &String| usual.iter().filter(is_relative).any(|types| types.contains(name));
    had.iter().all(|name| has.contains(name)) && !has.iter().filter(|name| !had.contains(name)).any(was_usual)
}

/// Gives each kind another name, and joins those that get the same.
pub(super) fn regroup(history: &mut History, mut rename: impl FnMut(Kind) -> Kind) {
    for (kind, one) in std::mem::take(&mut history.kinds) {
        let kind = rename(kind);
        let joined = match history.kinds.remove(&kind) {
            Some(other) => join([&one, &other], &history.frames),
            None => one,
        };
        history.kinds.insert(kind, joined);
    }
}

fn join(parts: [&KindHistory; 2], frames: &[u64]) -> KindHistory {
    let mut joined = KindHistory::default();
    let fields = BTreeSet::from_iter(parts.iter().flat_map(|part| part.fields.keys()));
    for samples in steady_stretches(frames, parts.into_iter().flat_map(changes_of)) {
        let frame = frames[samples.start];
        let counts = parts.map(|part| part.count.at(frame));
        let total = counts[0].saturating_add(counts[1]);
        let alone = counts.iter().position(|&count| count == total);
        joined.count.set(frame, total);
        joined.anchor.set(frame, alone.map_or(0, |at| parts[at].anchor.at(frame)));
        for &field in fields.iter().filter(|_| total > 0) {
            let cells =
                parts.map(|part| part.fields.get(field).map(|track| track.at(frame)).unwrap_or_default());
            let values =
                |at: usize| (0..counts[at] as usize).map(|row| cells[at].get(row).cloned()).collect();
            let listed: Option<[Option<Vec<Value>>; 2]> =
                (total <= MOST_ROWS).then(|| [values(0), values(1)]);
            let cells = match (alone, listed) {
                (Some(at), _) => cells[at].clone(),
                (None, Some([Some(one), Some(other)])) => Cells::of([one, other].concat()),
                (None, _) => {
                    Cells::Crowd(Digest::plus(cells[0].digest(counts[0]), cells[1].digest(counts[1])))
                }
            };
            joined.fields.entry(field.clone()).or_default().set(frame, cells);
        }
    }
    joined
}
