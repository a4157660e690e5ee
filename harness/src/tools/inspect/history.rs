//! A baseline's file as text.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use retake_format::baseline::{Aspect, Cells, Kind, KindHistory, StoredBaseline, Value};
use retake_format::model::{TagPart, TagPattern};

use super::filter::{Filter, names};
use crate::base::text::{sanitize, show_path};

#[derive(Debug, thiserror::Error)]
pub(super) enum HistoryError {
    #[error("cannot read {}: {}", show_path(.0), .1)]
    Unreadable(PathBuf, String),
    #[error("the baseline has no sample of frame {0}; the nearest is of frame {1}")]
    NoSample(u64, u64),
    #[error("--text and --checks need a replay, and this is a baseline")]
    NeedsReplay,
}

/// The sample of one frame, or else the first sample and what changes in each of the others.
pub(super) fn text(path: &Path, frame: Option<u64>, filter: &Filter) -> Result<String, HistoryError> {
    let unreadable = |reason: String| HistoryError::Unreadable(path.to_owned(), reason);
    let bytes = std::fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    let history = match StoredBaseline::from_bytes(&bytes).map_err(|error| unreadable(error.to_string()))? {
        StoredBaseline::Sampled(history) => history,
        StoredBaseline::Frames(history) => return super::frames::text(&history, frame, filter),
    };
    let nearest =
        frame.and_then(|frame| history.frames.iter().copied().min_by_key(|sampled| sampled.abs_diff(frame)));
    if let Some((frame, nearest)) = frame.zip(nearest).filter(|(frame, nearest)| frame != nearest) {
        return Err(HistoryError::NoSample(frame, nearest));
    }
    let mut text = String::new();
    let kinds =
        Vec::from_iter(history.kinds.iter().filter(|(kind, columns)| is_chosen(kind, columns, filter)));
    let mut before = None;
    for &now in history.frames.iter().filter(|&&sampled| frame.is_none_or(|frame| frame == sampled)) {
        let _ = writeln!(text, "frame {now}");
        text.extend(kinds.iter().map(|(kind, columns)| section(kind, columns, before, now, filter)));
        before = Some(now);
    }
    Ok(text)
}

fn is_chosen(kind: &Kind, history: &KindHistory, filter: &Filter) -> bool {
    let has = |wanted: &String| history.fields.keys().any(|field| names(wanted, &field.type_name));
    let has_tag = |wanted: &TagPattern| {
        let path = TagPattern::parse(kind.tags()).map(|pattern| pattern.0).unwrap_or_default();
        let mut tags = path.iter().filter_map(TagPart::exact);
        wanted.0.iter().all(|part| tags.any(|tag| part.matches(tag)))
    };
    filter.with.iter().all(has)
        && filter.tag.iter().all(has_tag)
        && (filter.component.is_empty() || filter.component.iter().any(has))
}

/// What one kind holds on a frame, where that is not what it held on the frame `before`.
fn section(kind: &Kind, history: &KindHistory, before: Option<u64>, now: u64, filter: &Filter) -> String {
    let (count, earlier) = (history.count.at(now), before.map_or(0, |frame| history.count.at(frame)));
    let mut body = String::new();
    for (field, track) in history.fields.iter().filter(|_| count > 0) {
        let old = before.filter(|_| earlier > 0).map(|frame| track.at(frame)).unwrap_or_default();
        let cells = track.at(now);
        let is_wanted = filter.component.is_empty()
            || filter.component.iter().any(|wanted| names(wanted, &field.type_name));
        if cells == old || !is_wanted {
            continue;
        }
        let has_more =
            || history.fields.keys().any(|other| other != field && other.type_name == field.type_name);
        let line = match (field.aspect, &cells) {
            (Aspect::Presence, Cells::All(Value::Present)) if has_more() => continue,
            (Aspect::Presence, Cells::All(Value::Present)) => field.to_string(),
            _ => format!("{field} = {cells}"),
        };
        let _ = writeln!(body, "    {}", sanitize(&line));
    }
    let kind = sanitize(&kind.to_string());
    match count {
        _ if body.is_empty() && count == earlier => String::new(),
        0 => format!("  {kind} (gone)\n"),
        1 => format!("  {kind}\n{body}"),
        _ => format!("  {kind} ({count} of them)\n{body}"),
    }
}
