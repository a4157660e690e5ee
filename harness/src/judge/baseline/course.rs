//! Whether a run with other timing still does what a recorded one did.
//!
//! The *course* of a run is the order of its states, counts, flags and markers, without their times. The recording is
//! known only in its samples, so what is too short to be sure of a sample decides nothing. Places, speeds and clocks
//! differ under any retiming, and are no part of it.

use std::collections::{BTreeSet, HashSet};

use retake_format::baseline::{Aspect, Cells, Field, History, Kind, KindHistory, Owner, Value};
use retake_format::model::Baseline;

use super::{Comparison, steady_stretches};

/// A value that changes this often within a second runs on, as a clock or a place does.
const RUNNING_CHANGES: usize = 4;
/// Of the values that a message lists.
const MOST_SHOWN: usize = 8;

/// A value whose course is not the recorded one.
#[derive(Clone, Debug)]
pub(crate) struct Detour {
    pub(crate) frame: u64,
    pub(crate) subject: String,
    /// Its values, one after the other.
    pub(crate) recorded: String,
    pub(crate) present: String,
}

/// What the objects of a kind hold in a field, in a form that does not depend on their order.
#[derive(Clone, Debug, PartialEq)]
enum Reading {
    /// Objects, or those of them that have a flag or a marker.
    Count(i64),
    /// The sum of a whole number.
    Sum(i64),
    /// A float, in thousandths.
    Measure(i64),
    /// The variants that any of them has.
    Words(BTreeSet<String>),
    Absent,
}

/// A time for which a value has stayed the same.
#[derive(Clone, Debug)]
struct Spell {
    reading: Reading,
    shown: String,
    start: u64,
    frames: u64,
    samples: usize,
}

/// The earliest detour. `run` should have far more samples than the recording, whose `settings` these are.
pub(crate) fn detour(recorded: History, run: History, settings: &Baseline, fps: u32) -> Option<Detour> {
    let every = recorded
        .frames
        .first()
        .zip(recorded.frames.get(1))
        .map_or(fps.into(), |(first, second)| second - first);
    let lenient = Baseline { strict: false, ..settings.clone() };
    let comparison = Comparison::with_what_is_new(recorded, run, &lenient);
    let Comparison { recorded, present, .. } = &comparison;
    let mut detours = Vec::new();
    for kind in BTreeSet::from_iter(recorded.kinds.keys().chain(present.kinds.keys())) {
        let [old, new] = [recorded, present].map(|history| history.kinds.get(kind));
        // What the game has gained and starts with is no doing of the run's.
        let is_scenery = old.is_none()
            && new.zip(present.frames.first()).is_some_and(|(kind, first)| kind.count.at(*first) > 0);
        if is_scenery || comparison.allows_more_of(kind) {
            continue;
        }
        let is_global = matches!(kind, Kind::States | Kind::Resources);
        let is_games = |field: &&Field| {
            [recorded, present].iter().any(|history| history.owner(&field.type_name) == Owner::Game)
        };
        let fields = old.zip(new).into_iter().flat_map(|(old, new)| {
            old.fields.keys().chain(new.fields.keys().filter(|field| is_new_marker(field, old, new)))
        });
        for field in fields.filter(is_games).map(Some).chain((!is_global).then_some(None)) {
            let Some((was, is)) = spells(recorded, old, field).zip(spells(present, new, field)) else {
                continue;
            };
            let Some(frame) = parting(&was, &is, every, fps.into()) else { continue };
            let subject = match field {
                None => format!("the number of {kind}"),
                Some(field) if is_global => field.to_string(),
                Some(field) => format!("{field} of {kind}"),
            };
            detours.push(Detour { frame, subject, recorded: show(&was), present: show(&is) });
        }
    }
    detours.into_iter().min_by_key(|detour| detour.frame)
}

/// Whether it is a type that the recording never had there, and that comes or goes. One that the objects always have
/// is only new in the game.
fn is_new_marker(field: &Field, old: &KindHistory, new: &KindHistory) -> bool {
    let born = new.count.0.first().map(|(frame, _)| *frame);
    let is_always_there =
        matches!(new.fields[field].0[..], [(since, Cells::All(Value::Present))] if Some(since) <= born);
    field.aspect == Aspect::Presence
        && field.path.is_empty()
        && !old.fields.contains_key(field)
        && !is_always_there
}

/// Of a field while there are objects to have it, or with none of their number. `None` for what has no course.
fn spells(history: &History, kind: Option<&KindHistory>, field: Option<&Field>) -> Option<Vec<Spell>> {
    let (frames, track) = (&history.frames, kind.zip(field).and_then(|(kind, field)| kind.fields.get(field)));
    let of_count = kind.into_iter().flat_map(|kind| &kind.count.0).map(|(frame, _)| *frame);
    let changes = of_count.chain(track.into_iter().flat_map(|track| &track.0).map(|(frame, _)| *frame));
    let mut spells = Vec::<Spell>::new();
    for samples in steady_stretches(frames, changes) {
        let (start, end) = (
            frames[samples.start],
            frames.get(samples.end).map_or(frames[samples.end - 1] + 1, |frame| *frame),
        );
        let count = kind.map_or(0, |kind| kind.count.at(start));
        let cells = track.map(|track| track.at(start)).unwrap_or_default();
        let (reading, shown) = match field {
            None => (Reading::Count(count.into()), count.to_string()),
            Some(_) if count == 0 => continue,
            Some(field) => (read(&cells, count, field.aspect)?, cells.to_string()),
        };
        match spells.last_mut().filter(|last| last.reading == reading) {
            Some(last) => {
                (last.frames, last.samples) = (last.frames + end - start, last.samples + samples.len())
            }
            None => spells.push(Spell { reading, shown, start, frames: end - start, samples: samples.len() }),
        }
    }
    Some(spells).filter(|spells| !spells.is_empty())
}

fn read(cells: &Cells, count: u32, aspect: Aspect) -> Option<Reading> {
    let (values, times) = match cells {
        Cells::All(value) => (std::slice::from_ref(value), i64::from(count)),
        Cells::Each(values) => (values.as_slice(), 1),
        Cells::Crowd(_) => return None,
    };
    let sum =
        |of: fn(&Value) -> i64| values.iter().map(of).fold(0, i64::saturating_add).saturating_mul(times);
    Some(match values.iter().find(|value| **value != Value::Absent) {
        None if aspect != Aspect::Presence => Reading::Absent,
        None | Some(Value::Present | Value::Bool(_)) => {
            Reading::Count(sum(|value| matches!(value, Value::Present | Value::Bool(true)).into()))
        }
        Some(Value::Int(_)) => {
            Reading::Sum(sum(|value| if let Value::Int(number) = value { *number } else { 0 }))
        }
        Some(Value::Float(_) | Value::Double(_)) => {
            Reading::Measure(sum(|value| (value.size().unwrap_or(0.0) * 1000.0).round() as i64))
        }
        Some(Value::Word(_)) => Reading::Words(values.iter().map(Value::to_string).collect()),
        Some(_) => return None,
    })
}

/// The frame on which the present course leaves the recorded one, which has a sample in `every` frames.
fn parting(recorded: &[Spell], present: &[Spell], every: u64, fps: u64) -> Option<u64> {
    let (last_recorded, last) = (recorded.last()?, present.last()?);
    if is_setting(recorded, present) || runs_on(recorded, present, fps) {
        return None;
    }
    let known = HashSet::<&String>::from_iter(recorded.iter().map(|spell| &spell.shown));
    let is_known = |spell: &Spell| {
        known.contains(&spell.shown) || recorded.iter().any(|other| other.reading == spell.reading)
    };
    let unheard_of = present.iter().find(|spell| {
        spell.frames >= every.div_ceil(2) && !is_known(spell) && !is_on_the_way(&spell.reading, recorded)
    });
    // Where the value comes and goes, the last sample may have caught it either way.
    let is_in_passing = last_recorded.samples == 1 && known.len() < recorded.len();
    let ends_otherwise = (last.reading != last_recorded.reading && !is_in_passing).then_some(last);

    let skips = is_subsequence(recorded.iter().filter(|spell| spell.samples > 1), present).is_err();
    let lasting = present.iter().filter(|spell| spell.frames >= 2 * every && is_known(spell));
    let one_more = is_subsequence(lasting, recorded).err();
    let starts = [unheard_of, ends_otherwise, one_more].into_iter().flatten().map(|spell| spell.start);
    starts.min().or(skips.then_some(last.start + last.frames - 1))
}

/// Whether it is a number that neither run ever changes. To change such a one is what rebalancing means.
fn is_setting(recorded: &[Spell], present: &[Spell]) -> bool {
    let is_number = |spell: &Spell| matches!(spell.reading, Reading::Sum(_) | Reading::Measure(_));
    matches!((recorded, present), ([was], [is]) if is_number(was) || is_number(is))
}

fn runs_on(recorded: &[Spell], present: &[Spell], fps: u64) -> bool {
    let has_measure = recorded.iter().any(|spell| matches!(spell.reading, Reading::Measure(_)));
    let never_rests =
        recorded.len() > RUNNING_CHANGES && recorded.iter().rev().skip(1).all(|spell| spell.samples == 1);
    let is_number = recorded.iter().all(|spell| matches!(spell.reading, Reading::Sum(_)));
    let is_busy = present[1..]
        .windows(RUNNING_CHANGES)
        .any(|window| window[RUNNING_CHANGES - 1].start - window[0].start < fps);
    recorded.len() > 1 && (has_measure || is_busy || never_rests && is_number)
}

/// Whether it is a number that lies between two samples of the recording.
fn is_on_the_way(reading: &Reading, recorded: &[Spell]) -> bool {
    let number = |reading: &Reading| {
        if let Reading::Count(it) | Reading::Sum(it) = reading { Some(*it) } else { None }
    };
    recorded.windows(2).any(|pair| {
        match (number(&pair[0].reading), number(reading), number(&pair[1].reading)) {
            (Some(from), Some(between), Some(to)) => (from.min(to)..=from.max(to)).contains(&between),
            _ => false,
        }
    })
}

/// The error is the first of `wanted` that `all` lacks in that order. One of `all` can stand for several in a row.
fn is_subsequence<'s>(wanted: impl Iterator<Item = &'s Spell>, all: &[Spell]) -> Result<(), &'s Spell> {
    let mut rest = all;
    for spell in wanted {
        rest = &rest[rest.iter().position(|other| other.reading == spell.reading).ok_or(spell)?..];
    }
    Ok(())
}

fn show(spells: &[Spell]) -> String {
    let shown = Vec::from_iter(
        spells[spells.len().saturating_sub(MOST_SHOWN)..].iter().map(|spell| spell.shown.as_str()),
    );
    format!("{}{}", if shown.len() < spells.len() { "…, then " } else { "" }, shown.join(", then "))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whole numbers, each for so many frames, as a sample in `every` frames sees them.
    fn sampled(course: &[(i64, u64)], every: u64) -> Vec<Spell> {
        let values =
            Vec::from_iter(course.iter().flat_map(|&(value, frames)| (0..frames).map(move |_| value)));
        let mut history = History::default();
        let field = Field { type_name: "Lives".to_owned(), path: String::new(), aspect: Aspect::Value };
        let mut kind = KindHistory::default();
        kind.count.set(0, 1);
        for frame in
            (0..values.len() as u64).filter(|frame| frame % every == 0 || *frame + 1 == values.len() as u64)
        {
            history.frames.push(frame);
            kind.fields
                .entry(field.clone())
                .or_default()
                .set(frame, Cells::All(Value::Int(values[frame as usize])));
        }
        spells(&history, Some(&kind), Some(&field)).unwrap()
    }

    fn keeps_course(recorded: &[(i64, u64)], present: &[(i64, u64)]) -> bool {
        parting(&sampled(recorded, 60), &sampled(present, 1), 60, 60).is_none()
    }

    #[test]
    fn other_times_are_no_detour() {
        let ticking = |frames: i64| Vec::from_iter((0..frames).map(|tick| (tick, 1)));
        assert!(keeps_course(&[(3, 100), (2, 200)], &[(3, 170), (2, 160)]));
        assert!(
            keeps_course(&[(0, 65), (10, 40), (20, 200)], &[(0, 80), (10, 50), (20, 200)]),
            "between samples"
        );
        assert!(
            keeps_course(&[(0, 70), (1, 5), (0, 200)], &[(0, 118), (1, 5), (0, 200)]),
            "too short to sample"
        );
        assert!(keeps_course(&[(120, 300)], &[(100, 360)]), "a setting");
        assert!(keeps_course(&ticking(300), &ticking(360)), "a clock");
    }

    #[test]
    fn another_value_or_order_is_one() {
        for (recorded, present) in [
            (&[(0, 100), (10, 200)][..], &[(0, 100), (11, 200)][..]),
            (&[(3, 300)], &[(3, 299), (2, 1)]),
            (&[(0, 300)], &[(0, 100), (1, 30), (0, 200)]),
            (&[(0, 100), (1, 130), (0, 130)], &[(0, 360)]),
            (&[(0, 130), (1, 130), (0, 130)], &[(0, 130), (1, 130), (0, 130), (1, 130), (0, 130)]),
            (&[(100, 300)], &Vec::from_iter((0..100).map(|lost| (100 - lost, 3)))),
        ] {
            assert!(!keeps_course(recorded, present), "{recorded:?} and {present:?}");
        }
    }
}
