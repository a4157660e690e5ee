//! Snapshots as text: a version header, then lines that name an object, each with indented lines below.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::base::text::{count, cut, sanitize};
use crate::judge::outcome::{DiffLine, DiffSide};

const CONTEXT_LINES: usize = 1;
const MOST_CHANGES: usize = 20;
const MOST_LINES: usize = 1000;
/// After this long the diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);
const LAYERS_HEADER: &str = "# Retake layers";

/// How two snapshots differ.
#[derive(Debug)]
pub(super) struct Difference {
    /// Names the first object and field that differ.
    pub(super) summary: String,
    pub(super) lines: Vec<DiffLine>,
    /// The first few lines that differ, each with its object.
    pub(super) changes: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
struct Line<'a> {
    text: &'a str,
    /// The unindented line that it is under, or is.
    heading: &'a str,
    /// The name in that heading. A camera's also says where the camera is.
    object: &'a str,
}

impl<'a> Line<'a> {
    /// With its object, so that like fields of two objects are never paired.
    fn key(&self) -> (&'a str, &'a str) {
        (self.object, self.text)
    }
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

fn lines(text: &str, is_layers: bool) -> Vec<Line<'_>> {
    let mut heading = "";
    let lines = text.trim_end_matches(['\r', '\n']).lines().map(|text| {
        if !text.starts_with([' ', '\t']) {
            heading = text;
        }
        Line { text, heading, object: if is_layers { layer_name(heading) } else { heading } }
    });
    lines.collect()
}

pub(super) fn version(text: &str) -> Option<u8> {
    text.lines().next()?.trim_end().rsplit_once("snapshot, version ")?.1.parse().ok()
}

/// Of a layers snapshot of version 1: the first thing that it cannot list, and the text without all such lines.
pub(super) fn split_unlisted(text: &str) -> Option<(&str, String)> {
    let is_unlisted = |line: &&str| line.ends_with(" cannot be listed\n");
    let lines =
        (text.starts_with(LAYERS_HEADER) && version(text) == Some(1)).then(|| text.split_inclusive('\n'))?;
    Some((layer_name(lines.clone().find(is_unlisted)?), lines.filter(|line| !is_unlisted(line)).collect()))
}

fn layer_name(line: &str) -> &str {
    line.split_once(": ").map_or(line, |(name, _)| name).trim()
}

/// `None` if they are the same but for their line ends.
pub(super) fn compare(expected: &str, actual: &str) -> Option<Difference> {
    let is_layers = actual.starts_with(LAYERS_HEADER);
    let (old, new) = (lines(expected, is_layers), lines(actual, is_layers));
    let [old_keys, new_keys] = [&old, &new].map(|lines| lines.iter().map(Line::key).collect::<Vec<_>>());
    if old_keys == new_keys {
        return None;
    }
    let deadline = Some(Instant::now() + DIFF_TIME);
    let operations = similar::capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline);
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
                first_change = first_change.or_else(|| describe(gone.first(), come.first(), is_layers));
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
        |(side, line): &(DiffSide, Line<'_>)| DiffLine { side: *side, text: sanitize(&cut(line.text, 400)) };
    let rest = (left_out > 0).then(|| DiffLine {
        side: DiffSide::Gap,
        text: format!("and {}", count(left_out as u64, "more line")),
    });
    let change = |(side, line): &(DiffSide, Line<'_>)| {
        let sign = [(DiffSide::Expected, '-'), (DiffSide::Actual, '+')]
            .into_iter()
            .find(|(known, _)| known == side)?
            .1;
        let object = if line.text == line.heading { String::new() } else { format!(" of {}", line.object) };
        Some(sanitize(&cut(&format!("{sign} {}{object}", line.text.trim()), 400)))
    };
    let changes = shown.iter().filter_map(change).take(MOST_CHANGES).collect();
    Some(Difference {
        summary,
        changes,
        lines: shown.iter().take(MOST_LINES).map(line).chain(rest).collect(),
    })
}

/// Opens a stretch of the diff, which always begins with its object's name.
fn lead_in<'a>(shown: &mut Vec<(DiffSide, Line<'a>)>, first: Line<'a>) {
    let is_same_object = shown.last().is_some_and(|(_, last)| last.object == first.object);
    if !shown.is_empty() {
        shown.push((DiffSide::Gap, Line { text: "", ..first }));
    }
    if first.text != first.heading && !is_same_object {
        shown.push((DiffSide::Both, Line { text: first.heading, ..first }));
    }
}

fn describe(gone: Option<&Line<'_>>, come: Option<&Line<'_>>, is_layers: bool) -> Option<String> {
    let line = gone.or(come)?;
    let object = cut(line.object, 120);
    let field = line.text.split_once(" = ").map_or(line.text, |(field, _)| field).trim();
    Some(match (line.text == line.heading, is_layers) {
        (true, true) => object.into_owned(),
        (true, false) => format!("{object} is {}", if gone.is_some() { "gone" } else { "new" }),
        (false, true) => format!("{}, as {object} draws it", cut(layer_name(line.text), 120)),
        (false, false) => format!("{} of {object}", cut(field, 120)),
    })
}
