//! What a game has found by comparing its frames with a baseline, in words.

use std::collections::HashMap;

use retake_format::baseline::{Hashes, Layer};
use retake_protocol::{Comparison, Departure, Difference, OddSending};

use super::words::inputs_before;
use crate::base::text::{count, cut, sanitize};
use crate::judge::outcome::{Compared, Divergence, Fault, FaultKind, TestContext};

/// How many more fields are shown with their values, after the first.
const OTHER_FIELDS: usize = 2;
const MOST_FOLDED: usize = 6;
/// A new component or resource may be the cause of a difference.
const MOST_NOTES: usize = 3;
const MOST_SYSTEMS: usize = 4;
const LONGEST_VALUE: usize = 120;

pub(crate) fn fault(comparison: &Comparison, departure: &Departure, context: TestContext<'_>) -> Fault {
    let Departure { frame, last_match, differences, left_out, .. } = departure;
    let by_field = by_field(differences);
    let (shown, folded) = by_field.split_at(by_field.len().min(1 + OTHER_FIELDS));
    let only = match comparison.layers.map(|frame| frame.is_some()) {
        [false, true, false] => Some(("looks", "looks=\"false\"")),
        [false, false, true] => Some(("sounds", "sounds=\"false\"")),
        [false, true, true] => Some(("looks and sounds", "looks=\"false\" and sounds=\"false\"")),
        _ => None,
    };
    let what = differences
        .first()
        .map_or("two objects have swapped values, or one refers to another than it did".to_owned(), subject);
    let alone = only.map_or(String::new(), |(what, _)| format!("; only {what} differ"));
    let headline = format!("the baseline differs at {}: {what}{alone}", context.moment(*frame));
    let curve =
        |difference: &Difference| Compared::new(&subject(difference), difference.curve.iter().cloned());
    let row =
        |difference: &Difference| [subject(difference), change(difference), systems(difference).join(", ")];
    let mut fault = Fault {
        frame: Some(*frame),
        since: *last_match,
        compared: differences.iter().filter(|difference| !difference.curve.is_empty()).map(curve).collect(),
        divergence: Some(Box::new(Divergence::new(
            departure,
            differences.iter().chain(&comparison.later).map(row),
        ))),
        excusable: true,
        ..Fault::new(FaultKind::Golden, headline)
    };
    if let Some(&(first, alike)) = shown.first() {
        fault = fault
            .facts("object", &first.object)
            .facts(Fault::FIELD, &first.field)
            .fact("expected", &first.expected)
            .fact("actual", &first.actual)
            .facts(
                "values of",
                first.values_at.map(|frame| format!("frame {frame}, the nearest that is stored")),
            )
            .facts("sender", departure.odd_sending.as_ref().map(|odd| sender(odd, *frame)))
            .facts("system", systems(first))
            .facts(
                "likewise",
                (alike > 1).then(|| {
                    count(alike - 1, if first.field.is_some() { "more value" } else { "more object" })
                }),
            );
    }
    let later_gameplay = comparison.layers[Layer::Gameplay as usize].filter(|first| first > frame);
    let of_gameplay = |first: u64| match comparison
        .later
        .iter()
        .find(|later| (later.frame, later.layer) == (first, Layer::Gameplay))
    {
        Some(difference) => format!("differs from frame {first} on: {}", line(difference)),
        None => format!("differs from frame {first} on"),
    };
    let fault = fault
        .fact("last match", last_match.map_or("none".into(), |frame| format!("frame {frame}")))
        .facts("input", inputs_before(&departure.inputs, *last_match, *frame))
        .facts("also", shown.iter().skip(1).map(|(difference, _)| line(difference)))
        .facts("folded away", fold(folded, *left_out))
        .facts("gameplay", later_gameplay.map(of_gameplay))
        .facts("note", comparison.notes.iter().take(MOST_NOTES));
    only.iter().fold(fault, |fault, (what, attribute)| {
        fault.help(format!("to leave {what} out of this baseline, give it {attribute}"))
    })
}

/// A line for each field that differs on any frame, the earliest first, up to `most`.
pub(crate) fn changes(comparison: &Comparison, most: usize) -> Vec<String> {
    let first = by_field(comparison.departure.as_ref().map_or(&[], |departure| &departure.differences));
    let all = Vec::from_iter(first.into_iter().map(|(difference, _)| difference).chain(&comparison.later));
    let lines = all
        .iter()
        .take(most)
        .map(|difference| sanitize(&format!("{}, from frame {} on", line(difference), difference.frame)));
    let more = all.len().checked_sub(most).filter(|more| *more > 0);
    let vague = comparison
        .departure
        .as_ref()
        .filter(|_| all.is_empty())
        .map(|departure| format!("it differs from frame {} on", departure.frame));
    lines.chain(more.map(|more| format!("and {}", count(more as u64, "more field")))).chain(vague).collect()
}

/// How the run's frames differ from the recorded ones, if they do. One that went wrong need not have got to the last.
pub(crate) fn other_frames(
    recorded: &Hashes,
    every: u64,
    comparison: &Comparison,
    went_wrong: bool,
) -> Option<String> {
    let (first, last) = comparison.span;
    let has_same_end = match (recorded.has_ended, comparison.has_ended) {
        (_, false) if went_wrong => true,
        // A recording that was cut off lacks its last samples.
        (false, true) => (recorded.last..=recorded.last + 2 * every).contains(&last),
        _ => recorded.last == last,
    };
    if recorded.every != every {
        return Some(format!(
            "the baseline has a sample in {}, and this run in {every}",
            count(recorded.every, "frame")
        ));
    }
    (first != recorded.first || !has_same_end).then(|| {
        format!(
            "the baseline is of frames {} to {}, and this run of {first} to {last}",
            recorded.first, recorded.last
        )
    })
}

/// The first of each field, with how many there are of it. Objects that only one run has count as a field.
fn by_field(differences: &[Difference]) -> Vec<(&Difference, u64)> {
    let (mut firsts, mut indexes) = (Vec::new(), HashMap::new());
    for difference in differences {
        let kind = || difference.object.as_deref().and_then(|name| name.split(" #").next());
        let index = *indexes
            .entry((difference.field.as_deref().or_else(kind), difference.field.is_some()))
            .or_insert_with(|| {
                firsts.push((difference, 0));
                firsts.len() - 1
            });
        firsts[index].1 += 1;
    }
    firsts
}

fn subject(Difference { object, field, actual, .. }: &Difference) -> String {
    match (field, object) {
        (Some(field), Some(object)) => format!("{field} of {object}"),
        (Some(field), None) => field.clone(),
        (None, object) => {
            let how = if actual == "absent" { "is missing" } else { "is not in the recording" };
            format!("{} {how}", object.as_deref().unwrap_or("an object"))
        }
    }
}

fn change(difference: &Difference) -> String {
    let [old, new] = [&difference.expected, &difference.actual].map(|value| cut(value, LONGEST_VALUE));
    let when = difference.values_at.map_or(String::new(), |frame| format!(" at frame {frame}"));
    format!("was {old}, is {new}{when}")
}

fn line(difference: &Difference) -> String {
    if difference.field.is_some() {
        format!("{}: {}", subject(difference), change(difference))
    } else {
        subject(difference)
    }
}

/// The one to look at first comes first.
fn systems(Difference { writers, recorded_writers, is_write_missing, .. }: &Difference) -> Vec<String> {
    let missing = recorded_writers.first().filter(|_| *is_write_missing);
    let missing = missing.map(|system| format!("{system}, which did this in the recording and does not now"));
    let recorded = recorded_writers.iter().rev().filter(|_| writers.is_empty() && !is_write_missing);
    let recorded = recorded.map(|system| format!("{system}, in the recording"));
    missing.into_iter().chain(writers.iter().cloned()).chain(recorded).take(MOST_SYSTEMS).collect()
}

fn sender(OddSending { frame, system, message, counts, value }: &OddSending, departure: u64) -> String {
    let what = match (*counts, value) {
        ([Some(_), None], _) => format!("sent {message} in the recording, and does not now"),
        ([None, _], _) => format!("sends {message}, and did not in the recording"),
        ([Some(was), Some(is)], _) if was != is => {
            format!("sends {is} of {message}, and {was} in the recording")
        }
        ([_, Some(1)], Some(value)) => {
            format!("sends another {message} than in the recording: {}", cut(value, LONGEST_VALUE))
        }
        _ => format!("sends other values of {message} than in the recording"),
    };
    let when = if *frame == departure { String::new() } else { format!(" on frame {frame}") };
    format!("{system}, which{when} {what}")
}

fn fold(fields: &[(&Difference, u64)], left_out: u64) -> Option<String> {
    let name = |(difference, _): &(&Difference, u64)| difference.field.clone().or(difference.object.clone());
    let names = Vec::from_iter(fields.iter().take(MOST_FOLDED).filter_map(name));
    let rest = if fields.len() > names.len() { ", …" } else { "" };
    let values = count(left_out + fields.iter().map(|(_, count)| count).sum::<u64>(), "value");
    match names.is_empty() {
        true => (left_out > 0).then_some(values),
        false => Some(format!("{values} in {}{rest}", names.join(", "))),
    }
}
