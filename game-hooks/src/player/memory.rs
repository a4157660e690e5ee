//! What a `<Remember>` keeps, and how a later value differs from it.

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_format::model::Subject;
use retake_protocol::{Problem, Remembered, is_near};

use super::error::EventError;
use super::subject::Reader;
use crate::stage::Stage;
use crate::value::leaf::{Leaf, Number};
use crate::value::show::{self, Writer};
use crate::value::{compare, innermost, parts};

#[derive(Clone)]
pub(super) enum Memory {
    Number(Number),
    /// The path and the text of each part, so that it outlives the game's process.
    Parts(Vec<(String, String)>),
}

/// The first part in which two values differ.
pub(super) struct Difference {
    /// Empty for the whole.
    pub(super) path: String,
    pub(super) before: String,
    pub(super) now: String,
}

impl Memory {
    /// Of a subject that is a value, and not an object.
    pub(super) fn of_subject(stage: &dyn Stage, subject: &Subject) -> Result<Self, EventError> {
        let reader = Reader::new(subject)?;
        match reader.read(stage, reader.holder(stage)?)?.value {
            Ok(value) => Ok(Self::of(stage, value)?),
            Err(instead) => Err(EventError::mismatch(
                "a value".to_owned(),
                format!("not there: the path ends at {instead}"),
            )),
        }
    }

    pub(super) fn of(stage: &dyn Stage, value: &dyn PartialReflect) -> Result<Self, Problem> {
        if let Some(number) = compare::number(value) {
            return Ok(Self::Number(number));
        }
        let writer = Writer::exact(stage);
        let text_of = |line: show::Line<'_>| {
            let known = show::readable_opaque(innermost(line.value));
            match unreadable(stage, line.value).filter(|_| known.is_none()) {
                Some(type_name) => Err(Problem::Unplayable {
                    reason: format!(
                        "the value holds a `{type_name}`, which cannot be read, so a change would not show"
                    ),
                    remedy: Some("name a part that can be read with `property`".to_owned()),
                }),
                None => Ok((line.path, known.unwrap_or_else(|| writer.line(line.value)))),
            }
        };
        writer.flatten(value).into_iter().map(text_of).collect::<Result<_, _>>().map(Self::Parts)
    }

    pub(super) fn parts(&self) -> Vec<(String, String)> {
        match self {
            Self::Number(number) => vec![(String::new(), number.show(None))],
            Self::Parts(parts) => parts.clone(),
        }
    }

    /// On one line.
    pub(super) fn show(&self) -> String {
        Vec::from_iter(self.parts().into_iter().map(|(_, text)| text)).join(", ")
    }

    pub(super) fn has_nan(&self) -> bool {
        self.parts().iter().any(|(_, text)| text.split(", ").any(|piece| piece == "NaN"))
    }

    pub(super) fn difference(&self, now: &Self, tolerance: f64) -> Option<Difference> {
        let (before, now) = (self.parts(), now.parts());
        let text_at = |parts: &[(String, String)], path: &str| {
            let found = parts.iter().find(|(other, _)| other == path);
            found.map_or_else(|| "not there".to_owned(), |(_, text)| text.clone())
        };
        let at = (0..before.len().max(now.len())).find(|&at| {
            !matches!((before.get(at), now.get(at)), (Some(old), Some(new)) if old.0 == new.0 && is_near(&old.1, &new.1, tolerance))
        })?;
        let is_new = |(path, _): &&(String, String)| before.iter().all(|(other, _)| other != path);
        let (path, _) = now.get(at).filter(is_new).or(before.get(at)).or(now.get(at))?;
        Some(Difference { path: path.clone(), before: text_at(&before, path), now: text_at(&now, path) })
    }
}

/// The type of the first part that is shown only by its name.
fn unreadable(stage: &dyn Stage, value: &dyn PartialReflect) -> Option<String> {
    if stage.reference(value).is_some() || Leaf::of(value).is_some() {
        return None;
    }
    let inside = match value.reflect_ref() {
        ReflectRef::Opaque(_) if show::plain_opaque(value).is_some() => Vec::new(),
        ReflectRef::Opaque(_) => match stage.sorted_set(value) {
            Some(items) => items,
            None => return Some(value.reflect_short_type_path().to_owned()),
        },
        _ => parts(value),
    };
    inside.into_iter().find_map(|part| unreadable(stage, part))
}

impl From<Memory> for Remembered {
    fn from(memory: Memory) -> Self {
        match memory {
            Memory::Number(Number::Int(whole)) => Self::Whole(whole.to_string()),
            Memory::Number(Number::F32(number)) => Self::F32(number),
            Memory::Number(Number::F64(number)) => Self::F64(number),
            Memory::Parts(parts) => Self::Parts(parts),
        }
    }
}

impl From<Remembered> for Memory {
    fn from(kept: Remembered) -> Self {
        match kept {
            Remembered::Whole(whole) => {
                Self::Number(whole.parse().map_or(Number::F64(f64::NAN), Number::Int))
            }
            Remembered::F32(number) => Self::Number(Number::F32(number)),
            Remembered::F64(number) => Self::Number(Number::F64(number)),
            Remembered::Parts(parts) => Self::Parts(parts),
        }
    }
}
