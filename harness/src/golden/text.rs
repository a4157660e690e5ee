//! Snapshots as text: a version header, then lines that name an object, each with indented lines below.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::outcome::words::{count, cut, harmless};
use crate::outcome::{DiffLine, DiffSide};

const CONTEXT_LINES: usize = 1;
const MOST_LINES: usize = 1000;
/// After this long the diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// How two snapshots differ.
#[derive(Debug)]
pub(super) struct Difference {
    /// Names the first object and field that differ.
    pub(super) summary: String,
    pub(super) lines: Vec<DiffLine>,
}

/// A line with the object that it is under, so that like fields of two objects are never paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Line<'a> {
    object: &'a str,
    text: &'a str,
}

/// A golden's text, or why it cannot be compared with `actual`.
pub(super) fn decode<'a>(file: &'a [u8], actual: &str) -> Result<&'a str, String> {
    let text = str::from_utf8(file).map_err(|_| "it is not UTF-8 text")?.trim_start_matches('\u{feff}');
    match (text.lines().next(), actual.lines().next()) {
        (None, Some(_)) => Err("it is empty".into()),
        (Some(found), Some(header)) if header.starts_with('#') && found.trim_end() != header => {
            Err(format!("it begins with `{}`, and this snapshot with `{header}`", cut(found, 80)))
        }
        _ => Ok(text),
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut object = "";
    let lines = text.trim_end_matches(['\r', '\n']).lines().map(|text| {
        if !text.starts_with([' ', '\t']) {
            object = text;
        }
        Line { object, text }
    });
    lines.collect()
}

/// `None` if they are the same but for their line ends.
pub(super) fn compare(expected: &str, actual: &str) -> Option<Difference> {
    let (old, new) = (lines(expected), lines(actual));
    if old == new {
        return None;
    }
    let operations =
        similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + DIFF_TIME));
    let mut shown: Vec<(DiffSide, Line<'_>)> = Vec::new();
    let (mut changed_lines, mut first_change) = (0, None);
    for group in similar::group_diff_ops(operations, CONTEXT_LINES) {
        let mut is_after_gap = true;
        for (tag, in_old, in_new) in group.iter().map(similar::DiffOp::as_tag_tuple) {
            let (gone, come) = (&old[in_old], &new[in_new]);
            let sides: &[_] = match tag {
                DiffTag::Equal => &[(DiffSide::Both, come)],
                _ => &[(DiffSide::Expected, gone), (DiffSide::Actual, come)],
            };
            if tag != DiffTag::Equal {
                changed_lines += gone.len().max(come.len());
                first_change = first_change.or_else(|| describe(gone.first(), come.first()));
            }
            for (side, line) in
                sides.iter().flat_map(|(side, lines)| lines.iter().map(move |line| (*side, *line)))
            {
                if std::mem::take(&mut is_after_gap) {
                    lead_in(&mut shown, line);
                }
                shown.push((side, line));
            }
        }
    }
    let first_change = first_change.unwrap_or_default();
    let summary = match changed_lines {
        0 | 1 => first_change,
        lines => format!("{first_change}, and {}", count(lines as u64 - 1, "more line")),
    };
    let left_out = shown.len().saturating_sub(MOST_LINES);
    let line =
        |(side, line): &(DiffSide, Line<'_>)| DiffLine { side: *side, text: harmless(&cut(line.text, 400)) };
    let rest = (left_out > 0).then(|| DiffLine {
        side: DiffSide::Gap,
        text: format!("and {}", count(left_out as u64, "more line")),
    });
    Some(Difference { summary, lines: shown.iter().take(MOST_LINES).map(line).chain(rest).collect() })
}

/// Opens a stretch of the diff, which always begins with its object's name.
fn lead_in<'a>(shown: &mut Vec<(DiffSide, Line<'a>)>, first: Line<'a>) {
    let is_same_object = shown.last().is_some_and(|(_, last)| last.object == first.object);
    if !shown.is_empty() {
        shown.push((DiffSide::Gap, Line { text: "", ..first }));
    }
    if first.text != first.object && !is_same_object {
        shown.push((DiffSide::Both, Line { text: first.object, ..first }));
    }
}

fn describe(gone: Option<&Line<'_>>, come: Option<&Line<'_>>) -> Option<String> {
    let line = gone.or(come)?;
    let object = cut(line.object, 120);
    Some(match line.text.trim().split_once(" = ") {
        _ if line.text == line.object => {
            format!("{object} is {}", if gone.is_some() { "gone" } else { "new" })
        }
        Some((field, _)) => format!("{} of {object}", cut(field, 120)),
        None => format!("`{}` under {object}", cut(line.text.trim(), 60)),
    })
}
