//! The game's messages and sounds, as `CheckMessage` and `CheckSound` read them.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use bevy_reflect::{PartialReflect, TypeInfo};
use retake_format::model::{CheckSignal, Condition, Signal};
use retake_format::suggest::nearest;
use retake_protocol::{Failure, Problem, Site, Summary, TypeRole};

use super::checker::{counts, toothless};
use super::error::EventError;
use crate::maps::HashMap;
use crate::stage::{MessageType, Sent, Stage};
use crate::value::compare::{self, Patterns, describe};
use crate::value::parse::{Parser, Purpose};
use crate::value::path::{DeadEnd, Property};
use crate::value::show::{Line, Writer};

/// How many a failure shows.
const RECENT: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Heard {
    /// Those of each type of message, and under `None` the sounds.
    kinds: HashMap<Option<TypeId>, Kind>,
    /// How many sounds there have been.
    sounds: usize,
    /// The frame of the message that the last check matched. The order of two types within a frame is unknown.
    last_match: u64,
    /// For each signal that has been counted, so that each is read once however many checks count it.
    tallies: HashMap<String, Tally>,
    /// The paths of the sounds that a check has held without, each with the first such check.
    silent: BTreeMap<String, Site>,
}

// The public `Hooks` has promised to be safe across a panic, and the copies of messages are only read.
impl UnwindSafe for Heard {}
impl RefUnwindSafe for Heard {}

/// The first frame on which a check can see it, and its value. A sound is its path.
type Signalled = (u64, Option<Arc<dyn PartialReflect>>);

#[derive(Clone, Default)]
struct Kind {
    /// Shared with the player's double.
    all: Arc<Vec<Signalled>>,
    /// The one after that which the last check matched.
    unread: usize,
}

#[derive(Clone, Default)]
struct Tally {
    read: usize,
    count: usize,
    /// The last few matches.
    recent: Vec<usize>,
}

impl Heard {
    /// Takes what the game has given off since the last call.
    pub(super) fn listen(&mut self, stage: &mut dyn Stage, frame: u64) {
        let mut add = |kind: Option<TypeId>, value: Option<Arc<dyn PartialReflect>>| {
            Arc::make_mut(&mut self.kinds.entry(kind).or_default().all).push((frame, value));
        };
        for Sent { kind, value } in stage.take_messages() {
            add(Some(kind), value.map(Arc::from));
        }
        for path in stage.sounds(self.sounds).into_iter().flatten() {
            self.sounds += 1;
            add(None, Some(Arc::new(path)));
        }
    }

    /// `searched` is how far this check has got on earlier frames, so that a wait reads each signal once.
    pub(super) fn check(
        &mut self,
        stage: &dyn Stage,
        check: &CheckSignal,
        searched: &mut usize,
        patterns: &mut Patterns,
    ) -> Result<(), EventError> {
        if check.counts == [Condition::CountMin(0)] {
            return Err(toothless().into());
        }
        let message = type_of(stage, &check.signal)?;
        let kind = self.kinds.entry(message.map(|message| message.id)).or_default();
        if let Some(message) = message.filter(|message| kind.all.is_empty() || message.info.is_none()) {
            validate(stage, &check.signal, message.info)?;
        }
        if !check.counts.is_empty() {
            let count = self.tally(stage, &check.signal, patterns)?.count;
            let Some(unmet) =
                check.counts.iter().find(|condition| counts(condition, count as i128) == Some(false))
            else {
                return Ok(());
            };
            let expected = match unmet {
                Condition::Exists(_) => format!("no {}", wanted(&check.signal)),
                _ => format!("{}: {}", wanted(&check.signal), describe(unmet)),
            };
            return Err(EventError::mismatch(expected, format!("count {count}")));
        }
        let earliest = if message.is_some() { self.last_match } else { 0 };
        let from = std::mem::replace(searched, kind.all.len()).max(kind.unread);
        for (index, (frame, value)) in kind.all.iter().enumerate().skip(from) {
            if *frame >= earliest && matches(stage, &check.signal, value.as_deref(), patterns)? {
                kind.unread = index + 1;
                self.last_match = if message.is_some() { *frame } else { self.last_match };
                return Ok(());
            }
        }
        Err(EventError::mismatch(format!("a {}", wanted(&check.signal)), "there was none".to_owned()))
    }

    /// Adds what was heard instead.
    pub(super) fn explain(
        &mut self,
        stage: &dyn Stage,
        check: &CheckSignal,
        error: &mut EventError,
        patterns: &mut Patterns,
    ) -> Option<()> {
        let Problem::Mismatch { actual, .. } = &mut *error.problem else { return None };
        let Tally { read, count, mut recent } = self.tally(stage, &check.signal, patterns).ok()?.clone();
        if check.counts.is_empty() && read > 0 {
            recent = Vec::from_iter(read.saturating_sub(RECENT)..read);
            actual.replace_range(.., match count {
                0 => "there were only others",
                _ => "none came after the one that the last such check found, and a row of them asserts an order",
            });
        }
        let kind = self.kinds.get(&type_of(stage, &check.signal).ok()?.map(|message| message.id))?;
        for (frame, value) in recent.into_iter().map(|index| &kind.all[index]) {
            let shown = value
                .as_deref()
                .map_or("one whose value is unknown".to_owned(), |value| by_property(stage, value));
            error.notes.push(format!("frame {frame}: {shown}"));
        }
        Some(())
    }

    fn tally(
        &mut self,
        stage: &dyn Stage,
        signal: &Signal,
        patterns: &mut Patterns,
    ) -> Result<&Tally, Problem> {
        let kind = self.kinds.entry(type_of(stage, signal)?.map(|message| message.id)).or_default();
        let tally = self.tallies.entry(format!("{signal:?}")).or_default();
        for (_, value) in &kind.all[tally.read..] {
            if matches(stage, signal, value.as_deref(), patterns)? {
                tally.count += 1;
                tally.recent.drain(..tally.recent.len().saturating_sub(RECENT - 1));
                tally.recent.push(tally.read);
            }
            tally.read += 1;
        }
        Ok(tally)
    }

    /// Notes a check that has held. If it only counts a sound, that path must name something by the replay's end.
    pub(super) fn note_held(&mut self, check: &CheckSignal, site: impl FnOnce() -> Site) {
        if let (Signal::Sound { path: Some(path) }, [_, ..]) = (&check.signal, &check.counts[..]) {
            self.silent.entry(path.clone()).or_insert_with(site);
        }
    }

    /// Adds the checks of sounds that the game does not have.
    pub(super) fn close(&self, stage: &dyn Stage, summary: &mut Summary) {
        if self.silent.is_empty() {
            return;
        }
        let played = self.kinds.get(&None).into_iter().flat_map(|sounds| sounds.all.iter());
        let mut known = stage.known_sounds();
        known.extend(played.filter_map(|(_, path)| path.as_ref()?.try_downcast_ref::<String>().cloned()));
        for (path, site) in
            self.silent.iter().filter(|(path, _)| !known.iter().any(|name| ends_in(name, path)))
        {
            let files = stage.asset_files().filter(|_| !path.contains("://"));
            if files.is_some_and(|files| files.iter().any(|file| ends_in(file, path))) {
                continue;
            }
            let names = known.iter().chain(files.unwrap_or_default());
            let near =
                nearest(path, names.flat_map(|name| [name, name.rsplit('/').next().unwrap_or(name)]), 1);
            let hint = near.first().map(|near| format!("did you mean {near}?"));
            if files.is_some() {
                let reason = format!("no asset has the path {path}, so it could not have failed");
                let problem = Problem::Unplayable { reason, remedy: hint };
                summary.failures.push(Failure::new(site.clone(), summary.frames, problem));
            } else {
                let doubt =
                    format!("no sound {path} has been played or is loaded, so this check may be misspelt");
                summary
                    .warnings
                    .push((site.clone(), Vec::from_iter([doubt].into_iter().chain(hint)).join("; ")));
            }
        }
    }
}

/// `None` for sounds.
fn type_of(stage: &dyn Stage, signal: &Signal) -> Result<Option<MessageType>, Problem> {
    match signal {
        Signal::Message { type_name, .. } => stage.message_type(type_name).map(Some),
        Signal::Sound { .. } => stage.hears_sounds().map(|()| None),
    }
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
fn validate(stage: &dyn Stage, signal: &Signal, whole: Option<&'static TypeInfo>) -> Result<(), Problem> {
    let Signal::Message { type_name, property, conditions, .. } = signal else { return Ok(()) };
    let Some(whole) = whole else {
        // Bevy registers no generic type by itself.
        let line =
            type_name.contains('<').then(|| format!("\napp.register_type::<Messages<{type_name}>>();"));
        let (name, remedy) =
            (type_name.clone(), format!("#[derive(Reflect)] // on {type_name}{}", line.unwrap_or_default()));
        return conditions.is_empty().then_some(()).ok_or(Problem::NotReflected {
            role: TypeRole::Message,
            name,
            remedy,
        });
    };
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
