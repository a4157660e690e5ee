//! The values in a baseline of version 2, as text.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use retake_format::baseline::{Content, Field, FrameHistory, Life};

use super::filter::{Filter, names};
use super::history::HistoryError;
use crate::base::text::sanitize;

/// The state on one frame, or else all that is stored of each.
pub(super) fn text(
    history: &FrameHistory,
    frame: Option<u64>,
    filter: &Filter,
) -> Result<String, HistoryError> {
    let FrameHistory { hashes, values, .. } = history;
    if let Some(frame) = frame.filter(|frame| !hashes.has_frame(*frame)) {
        let nearest = (hashes.first..=hashes.last)
            .filter(|sampled| hashes.has_frame(*sampled))
            .min_by_key(|sampled| sampled.abs_diff(frame));
        return Err(HistoryError::NoSample(frame, nearest.unwrap_or(hashes.last)));
    }
    let labels = labels(history);
    let show = |content: &Content| match content {
        Content::Object(life) => format!("-> {}", labels[*life as usize]),
        other => other.to_string(),
    };
    // By frame and life.
    let mut sections = BTreeMap::<u64, BTreeMap<usize, BTreeMap<&Field, &Content>>>::new();
    for (index, life) in values.lives.iter().enumerate().filter(|(_, life)| is_chosen(history, life, filter))
    {
        let is_shown = |at: u64| frame.is_none_or(|frame| at <= frame && life.is_alive_on(frame));
        for (at, change) in life.timed_changes().filter(|(at, _)| is_shown(*at)) {
            let field = &values.fields[change.field as usize].field;
            if filter.component.is_empty()
                || filter.component.iter().any(|wanted| names(wanted, &field.type_name))
            {
                sections
                    .entry(frame.unwrap_or(at))
                    .or_default()
                    .entry(index)
                    .or_default()
                    .insert(field, &change.content);
            }
        }
        if let (Some((death, _)), None) = (life.death, frame) {
            sections.entry(death).or_default().entry(index).or_default();
        }
    }
    let mut text = String::new();
    for (at, lives) in sections {
        let _ = writeln!(text, "frame {at}");
        for (life, cells) in lives {
            let _ = writeln!(
                text,
                "  {}{}",
                sanitize(&labels[life]),
                if cells.is_empty() { " (gone)" } else { "" }
            );
            for (field, content) in
                cells.iter().filter(|(_, content)| frame.is_none() || ***content != Content::Absent)
            {
                let line = match content {
                    Content::Present
                        if cells
                            .keys()
                            .any(|other| other != field && other.is_within(&field.to_string())) =>
                    {
                        continue;
                    }
                    Content::Present => field.to_string(),
                    _ => format!("{field} = {}", show(content)),
                };
                let _ = writeln!(text, "    {}", sanitize(&line));
            }
        }
    }
    Ok(text)
}

fn cells<'h>(history: &'h FrameHistory, life: &'h Life) -> impl Iterator<Item = (&'h Field, &'h Content)> {
    life.changes.iter().map(|change| (&history.values.fields[change.field as usize].field, &change.content))
}

fn tag<'h>(history: &'h FrameHistory, life: &'h Life) -> Option<&'h str> {
    cells(history, life).find_map(|(field, content)| match content {
        Content::Text(tag) if field.type_name == Field::TAG => Some(tag.as_str()),
        _ => None,
    })
}

/// For each life: its tag or a type of the game's, with a number from the second of that name on.
fn labels(history: &FrameHistory) -> Vec<String> {
    let mut seen = HashMap::<String, usize>::new();
    let label = |life: &Life| {
        let types = cells(history, life)
            .filter(|(field, _)| field.is_whole_type())
            .map(|(field, _)| &field.type_name);
        let best = types.min_by_key(|name| (history.outline.owner(name), name.len()));
        let name = tag(history, life)
            .map_or_else(|| format!("[{}]", best.map_or("object", |name| name)), str::to_owned);
        match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            number => format!("{name} #{number}"),
        }
    };
    ["(resources and states)".to_owned()]
        .into_iter()
        .chain(history.values.lives.iter().skip(1).map(label))
        .collect()
}

/// A file does not keep paths, so only the last part of a tag counts.
fn is_chosen(history: &FrameHistory, life: &Life, filter: &Filter) -> bool {
    let has = |wanted: &String| cells(history, life).any(|(field, _)| names(wanted, &field.type_name));
    let has_tag = filter
        .tag
        .iter()
        .filter_map(|wanted| wanted.0.last())
        .all(|part| tag(history, life).is_some_and(|tag| part.matches(tag)));
    has_tag
        && filter.with.iter().all(has)
        && (filter.component.is_empty() || filter.component.iter().any(has))
}
