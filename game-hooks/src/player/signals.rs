//! The game's messages and sounds, as `CheckMessage` and `CheckSound` read them.

use std::any::TypeId;
use std::collections::HashMap;

use bevy_reflect::{PartialReflect, TypeInfo};
use retake_format::model::{CheckSignal, Condition, Signal};
use retake_format::protocol::Problem;
use retake_format::suggest::nearest;

use super::checker::counts;
use super::error::EventError;
use crate::stage::{Sent, Stage};
use crate::value::compare::{self, Patterns, describe};
use crate::value::parse::{Parser, Purpose};
use crate::value::path::{DeadEnd, Property};
use crate::value::show::{Line, Writer};

/// How many a failure shows.
const RECENT: usize = 6;

#[derive(Default)]
pub(super) struct Heard {
    /// Those of each type of message, and under `None` the sounds.
    kinds: HashMap<Option<TypeId>, Kind>,
    /// The frame of the message that the last check matched. The order of two types within a frame is unknown.
    last_match: u64,
}

#[derive(Default)]
struct Kind {
    /// Each with the first frame on which a check can see it. A sound is its path.
    all: Vec<(u64, Option<Box<dyn PartialReflect>>)>,
    /// The one after that which the last check matched.
    unread: usize,
}

/// How far one check has got, so that a wait reads each signal once.
#[derive(Default)]
pub(super) struct Search {
    read: usize,
    matches: Vec<usize>,
}

impl Heard {
    /// Takes what the game has given off since the last call.
    pub(super) fn listen(&mut self, stage: &mut dyn Stage, frame: u64) {
        for Sent { info, value } in stage.take_messages() {
            self.kinds.entry(Some(info.type_id())).or_default().all.push((frame, value));
        }
        for path in stage.take_sounds() {
            self.kinds.entry(None).or_default().all.push((frame, Some(Box::new(path))));
        }
    }

    pub(super) fn check(
        &mut self,
        stage: &dyn Stage,
        check: &CheckSignal,
        search: &mut Search,
        patterns: &mut Patterns,
    ) -> Result<(), EventError> {
        let info = match &check.signal {
            Signal::Message { type_name, .. } => Some(stage.message_type(type_name)?),
            Signal::Sound { .. } => stage.hears_sounds().map(|()| None)?,
        };
        let kind = self.kinds.entry(info.map(TypeInfo::type_id)).or_default();
        if let Some(info) = info.filter(|_| kind.all.is_empty()) {
            validate(stage, &check.signal, info)?;
        }
        for (index, (_, value)) in kind.all.iter().enumerate().skip(search.read) {
            search
                .matches
                .extend(matches(stage, &check.signal, value.as_deref(), patterns)?.then_some(index));
        }
        search.read = kind.all.len();

        let (wanted, count) = (wanted(&check.signal), search.matches.len());
        let line = |&index: &usize| {
            let (frame, value) = &kind.all[index];
            format!("frame {frame}: {}", value.as_deref().map_or("?".to_owned(), |it| by_property(stage, it)))
        };
        if !check.counts.is_empty() {
            let Some(unmet) = check.counts.iter().find(|it| counts(it, count as i128) == Some(false)) else {
                return Ok(());
            };
            let expected = match unmet {
                Condition::Exists(_) => format!("no {wanted}"),
                _ => format!("{wanted}: {}", describe(unmet)),
            };
            let mut error = EventError::mismatch(expected, format!("count {count}"));
            error.notes.extend(search.matches[count.saturating_sub(RECENT)..].iter().map(line));
            return Err(error);
        }
        let earliest = if info.is_some() { self.last_match } else { 0 };
        if let Some(&next) =
            search.matches.iter().find(|&&it| it >= kind.unread && kind.all[it].0 >= earliest)
        {
            kind.unread = next + 1;
            self.last_match = if info.is_some() { kind.all[next].0 } else { self.last_match };
            return Ok(());
        }
        let actual = match (count, kind.all.len()) {
            (0, 0) => "there was none",
            (0, _) => "there were only others",
            _ => "none came after the one that the last such check found, and a row of them asserts an order",
        };
        let mut error = EventError::mismatch(format!("a {wanted}"), actual.to_owned());
        error.notes.extend((kind.all.len().saturating_sub(RECENT)..kind.all.len()).map(|index| line(&index)));
        Err(error)
    }
}

/// A warning for a check that has held although no sound has that path, which may be misspelt.
pub(super) fn unknown_sound(stage: &dyn Stage, check: &CheckSignal, search: &Search) -> Option<String> {
    let Signal::Sound { path: Some(path) } = &check.signal else { return None };
    let known = search.matches.is_empty().then(|| stage.known_sounds())?;
    let near =
        nearest(path, known.iter().flat_map(|known| [known, known.rsplit('/').next().unwrap_or(known)]), 1);
    let hint = near.first().map(|near| format!("; did you mean {near}?")).unwrap_or_default();
    (!known.iter().any(|known| ends_in(known, path)))
        .then(|| format!("no sound {path} has been played or is loaded, so this check may be misspelt{hint}"))
}

/// Each value after the `property` that checks it.
fn by_property(stage: &dyn Stage, whole: &dyn PartialReflect) -> String {
    let writer = Writer::exact(stage);
    let show = |Line { path, value }: Line<'_>| {
        if path.is_empty() { writer.line(value) } else { format!("{path}: {}", writer.line(value)) }
    };
    let lines = Vec::from_iter(writer.flatten(whole).into_iter().map(show));
    if lines.is_empty() { writer.line(whole) } else { lines.join("; ") }
}

fn ends_in(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

fn wanted(signal: &Signal) -> String {
    match signal {
        Signal::Message { property, conditions, .. } if !conditions.is_empty() => {
            let conditions = Vec::from_iter(conditions.iter().map(describe)).join(" and ");
            format!("{signal} with {} {conditions}", property.as_deref().unwrap_or("the value"))
        }
        _ => signal.to_string(),
    }
}

/// With no message to try them on, a wrong property or value would pass for an absence.
fn validate(stage: &dyn Stage, signal: &Signal, whole: &'static TypeInfo) -> Result<(), Problem> {
    let Signal::Message { property, conditions, .. } = signal else { return Ok(()) };
    let Some(info) = Property::parse(property.as_deref())?.follow_type(whole)? else { return Ok(()) };
    conditions.iter().try_for_each(|condition| match condition {
        Condition::Equals(text) | Condition::Not(text) => {
            Parser { stage, purpose: Purpose::Compare }.as_type(text, Some(info)).map(drop)
        }
        _ => Ok(()),
    })
}

fn matches(
    stage: &dyn Stage,
    signal: &Signal,
    value: Option<&dyn PartialReflect>,
    patterns: &mut Patterns,
) -> Result<bool, Problem> {
    let (type_name, property, conditions, tolerance) = match signal {
        Signal::Message { conditions, .. } if conditions.is_empty() => return Ok(true),
        Signal::Message { type_name, property, conditions, tolerance } => {
            (type_name, property, conditions, tolerance)
        }
        Signal::Sound { path } => {
            let played = value.and_then(|value| value.try_downcast_ref::<String>());
            return Ok(path.as_ref().is_none_or(|end| played.is_some_and(|played| ends_in(played, end))));
        }
    };
    let whole = value.ok_or_else(|| Problem::Unplayable {
        reason: format!("the game took a {type_name} out of its queue before Retake could read it"),
        remedy: Some("read it with a `MessageReader`, or check only how many were sent".to_owned()),
    })?;
    let property = Property::parse(property.as_deref())?;
    let value = match property.follow(stage, whole) {
        Ok(value) => value,
        Err(DeadEnd::ForNow(_)) => return Ok(false),
        Err(DeadEnd::Never(at, step)) => {
            return Err(property.lacking(at.reflect_short_type_path(), &[at], step));
        }
    };
    let name = Writer::exact(stage).referent(value);
    let judged = name.as_ref().map_or(value, PartialReflect::as_partial_reflect);
    conditions.iter().try_fold(true, |all, condition| {
        Ok(compare::meets(stage, judged, condition, *tolerance, patterns)? && all)
    })
}
