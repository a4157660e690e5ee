//! Values as text. Snapshots and their hashes are made of this, so its output must never change.

use bevy_reflect::{PartialReflect, ReflectRef};

use super::leaf::{Leaf, Number};
use super::{inner, parts};
use crate::catalog::Version;
use crate::find;
use crate::stage::{Reference, Stage};

/// Writes values, naming what they refer to.
#[derive(Clone, Copy)]
pub(crate) struct Writer<'s> {
    pub(crate) stage: &'s dyn Stage,
    /// The version and the decimals of a snapshot. `None` writes values exactly, as checks take them.
    pub(crate) snapshot: Option<(Version, u8)>,
}

/// A value that fits on one line, and the path to it.
pub(crate) struct Line<'v> {
    pub(crate) path: String,
    pub(crate) value: &'v dyn PartialReflect,
}

impl<'s> Writer<'s> {
    pub(crate) fn exact(stage: &'s dyn Stage) -> Self {
        Self { stage, snapshot: None }
    }

    fn number(self, number: Number) -> String {
        number.show(self.snapshot.map(|(_, decimals)| decimals))
    }

    /// What tells an untagged object from its likes, in a snapshot of version 2.
    fn place_of_referent(self, value: &dyn PartialReflect) -> Option<String> {
        self.snapshot.filter(|(version, _)| *version == Version::Two)?;
        let Reference::Object(object) = self.stage.reference(super::innermost(value))? else { return None };
        let place = self.stage.place(object).filter(|_| self.stage.tag(object).is_none())?;
        Some(format!(" at {}", place.map(|axis| self.number(Number::F32(axis))).join(", ")))
    }

    /// The name of the object or asset that the value refers to.
    pub(crate) fn referent(self, value: &dyn PartialReflect) -> Option<String> {
        match self.stage.reference(value) {
            Some(Reference::Object(object)) => Some(find::path(self.stage, object)),
            Some(Reference::Named(name)) => Some(name),
            None => self.referent(inner(value)?),
        }
    }

    /// As `equals` takes it: text has no quotes.
    pub(crate) fn bare(self, value: &dyn PartialReflect) -> String {
        match Leaf::of(super::innermost(value)) {
            Some(Leaf::Text(text)) => text.into_owned(),
            _ => self.referent(value).unwrap_or_else(|| self.line(value)),
        }
    }

    /// On one line, with text in quotes.
    pub(crate) fn line(self, value: &dyn PartialReflect) -> String {
        if let Some(name) = self.referent(value) {
            return format!("-> {}{}", escape(&name), self.place_of_referent(value).unwrap_or_default());
        }
        if let Some(wrapped) = inner(value) {
            return self.line(wrapped);
        }
        match (Leaf::of(value), value.reflect_ref()) {
            (Some(Leaf::Bool(flag)), _) => flag.to_string(),
            (Some(Leaf::Number(number)), _) => self.number(number),
            (Some(Leaf::Text(text)), _) => format!("\"{}\"", escape(&text).replace('"', "\\\"")),
            (_, ReflectRef::Enum(choice)) => match parts(value).as_slice() {
                [] => choice.variant_name().to_owned(),
                [only] => format!("{}({})", choice.variant_name(), self.line(*only)),
                fields => format!("{}({})", choice.variant_name(), self.join(fields)),
            },
            (_, ReflectRef::List(_) | ReflectRef::Array(_)) => format!("[{}]", self.join(&parts(value))),
            (_, ReflectRef::Set(set)) => sorted(set.iter().map(|item| self.nested(item))),
            (_, ReflectRef::Map(map)) => {
                sorted(map.iter().map(|(key, item)| format!("{}: {}", self.nested(key), self.nested(item))))
            }
            (_, ReflectRef::Opaque(_)) => match (self.snapshot, self.stage.sorted_set(value)) {
                (Some((Version::One, _)), _) | (_, None) => opaque(value),
                (_, Some(items)) => sorted(items.into_iter().map(|item| self.nested(item))),
            },
            _ => self.join(&parts(value)),
        }
    }

    fn nested(self, value: &dyn PartialReflect) -> String {
        let has_commas = matches!(
            super::innermost(value).reflect_ref(),
            ReflectRef::Struct(_) | ReflectRef::TupleStruct(_) | ReflectRef::Tuple(_)
        );
        if has_commas && self.referent(value).is_none() {
            format!("({})", self.line(value))
        } else {
            self.line(value)
        }
    }

    fn join(self, values: &[&dyn PartialReflect]) -> String {
        values.iter().map(|value| self.nested(*value)).collect::<Vec<_>>().join(", ")
    }

    /// Takes a value apart into pieces of one line each. A marker has none.
    pub(crate) fn flatten<'v>(self, value: &'v dyn PartialReflect) -> Vec<Line<'v>> {
        let mut lines = Vec::new();
        self.flatten_into(String::new(), value, &mut lines);
        lines
    }

    fn flatten_into<'v>(self, path: String, value: &'v dyn PartialReflect, lines: &mut Vec<Line<'v>>) {
        let dotted = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let core = super::innermost(value);
        let whole = self.referent(value).is_some() || core.reflect_type_path().starts_with("glam::");
        let pieces: Vec<(String, &dyn PartialReflect)> = match core.reflect_ref() {
            _ if whole => return lines.push(Line { path, value }),
            ReflectRef::Struct(record) => parts(core)
                .into_iter()
                .zip(0..)
                .map(|(part, at)| (dotted(record.name_at(at).unwrap_or("")), part))
                .collect(),
            ReflectRef::TupleStruct(_) | ReflectRef::Tuple(_) => {
                // A number after a wrapper would name the wrapper's own field.
                let wrappers = std::iter::successors(inner(value), |wrapped| inner(*wrapped)).count();
                let step = |at: usize| dotted(&format!("{}{at}", "0.".repeat(wrappers)));
                parts(core).into_iter().zip(0..).map(|(part, at)| (step(at), part)).collect()
            }
            ReflectRef::List(_) | ReflectRef::Array(_) if !parts(core).is_empty() => parts(core)
                .into_iter()
                .zip(0..)
                .map(|(part, at): (_, usize)| (format!("{path}[{at}]"), part))
                .collect(),
            ReflectRef::Map(map) if !map.is_empty() => {
                let mut entries: Vec<_> =
                    map.iter().map(|(key, item)| (format!("{path}[{}]", self.line(key)), item)).collect();
                entries.sort_by_cached_key(|(key, item)| (key.clone(), self.line(*item)));
                entries
            }
            _ => return lines.push(Line { path, value }),
        };
        for (path, part) in pieces {
            self.flatten_into(path, part, lines);
        }
    }
}

fn sorted(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<String> = items.collect();
    items.sort();
    format!("{{{}}}", items.join(", "))
}

/// What a type that hides its fields holds, or else its name.
pub(crate) fn opaque(value: &dyn PartialReflect) -> String {
    plain_opaque(value).unwrap_or_else(|| format!("<{}>", value.reflect_short_type_path()))
}

/// What it holds, where its `Debug` is known to show no address or id.
pub(crate) fn plain_opaque(value: &dyn PartialReflect) -> Option<String> {
    const PLAIN: [&str; 3] = ["smol_str::", "core::num::", "core::ops::Range"];
    PLAIN.iter().any(|prefix| value.reflect_type_path().starts_with(prefix)).then(|| format!("{value:?}"))
}

/// The same, for the baselines and snapshots that know of more such types.
pub(crate) fn readable_opaque(value: &dyn PartialReflect) -> Option<String> {
    const PLAIN: [&str; 2] = ["uuid::Uuid", "bevy_asset::path::AssetPath"];
    let is_plain = PLAIN.iter().any(|prefix| value.reflect_type_path().starts_with(prefix));
    plain_opaque(value).or_else(|| is_plain.then(|| format!("{value:?}")))
}

/// Keeps text on one line. Rust's own escaping follows Unicode versions, so it would not do.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => escaped.push_str("\\n"),
            '\\' => escaped.push_str("\\\\"),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' => {
                escaped.push_str(&format!("\\u{{{:x}}}", u32::from(character)))
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
