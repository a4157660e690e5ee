//! Untagged objects are known by their components, so a new component makes them look like another kind.

use std::collections::{BTreeMap, BTreeSet};

use retake_format::baseline::{Cells, Digest, History, Kind, KindHistory, Owner, Value};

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
    let counts = |kind: Option<&KindHistory>| {
        Vec::from_iter(frames.iter().map(|&frame| kind.map_or(0, |kind| i64::from(kind.count.at(frame)))))
    };
    let minus =
        |one: &[i64], other: &[i64]| Vec::from_iter(one.iter().zip(other).map(|(one, other)| one - other));
    let error = |missing: &[i64]| missing.iter().map(|count| count.abs()).sum::<i64>();
    let mut missing: BTreeMap<&Kind, Vec<i64>> = BTreeMap::new();
    let mut homes = BTreeMap::new();
    for (kind, history) in present.kinds.iter().filter(|(kind, _)| !recorded.kinds.contains_key(kind)) {
        let mut candidates =
            Vec::from_iter(recorded.kinds.keys().filter(|old| may_become(recorded, old, kind)));
        candidates.sort_by_key(|old| std::cmp::Reverse(types(old).len()));
        for old in candidates {
            let before = missing
                .entry(old)
                .or_insert_with(|| minus(&counts(recorded.kinds.get(old)), &counts(present.kinds.get(old))));
            let after = minus(before, &counts(Some(history)));
            if error(&after) < error(before) {
                *before = after;
                homes.insert(kind.clone(), old.clone());
                break;
            }
        }
    }
    homes
}

/// Whether `new` is `old` with components that objects like it never had in the recording.
fn may_become(recorded: &History, old: &Kind, new: &Kind) -> bool {
    let (Kind::Untagged { types: had, .. }, Kind::Untagged { types: has, .. }) = (old, new) else {
        return false;
    };
    let is_relative =
        |other: &&[String]| had.iter().any(|it| recorded.owner(it) != Owner::Engine && other.contains(it));
    let was_usual =
        |name: &String| recorded.kinds.keys().map(types).filter(is_relative).any(|it| it.contains(name));
    old.tags() == new.tags()
        && had.iter().all(|name| has.contains(name))
        && !has.iter().filter(|name| !had.contains(name)).any(was_usual)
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
    for &frame in frames {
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
