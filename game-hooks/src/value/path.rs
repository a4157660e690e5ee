//! Following a `property` into a value.

use bevy_reflect::enums::{VariantInfo, VariantType};
use bevy_reflect::{Access, ParsedPath, PartialReflect, ReflectRef, TypeInfo};
use retake_format::suggest::nearest;
use retake_protocol::Problem;

use super::assign::{Resolved, Route};
use super::parse::{Parser, Purpose, bad_value};
use super::show::Writer;
use super::{compare, inner, is_option, split};
use crate::stage::Stage;

/// How many of a map's keys a failure lists.
const LISTED_KEYS: usize = 8;

/// A parsed `property`.
pub(crate) struct Property {
    written: String,
    segments: Vec<Segment>,
}

#[derive(Clone)]
enum Segment {
    Access(Access<'static>),
    /// What is in brackets: a list's index or a map's key.
    Item(String),
}

/// Where a path stops short.
pub(crate) enum DeadEnd<'a> {
    /// Not there at the moment, as with a short list or another variant. It says what is there.
    ForNow(String),
    /// The type of this value has nothing for the segment with this index.
    Never(&'a dyn PartialReflect, usize),
}

impl Property {
    pub(crate) fn parse(written: Option<&str>) -> Result<Self, Problem> {
        let written = written.unwrap_or_default();
        let (mut segments, mut rest) = (Vec::new(), written);
        while !rest.is_empty() {
            let (fields, item, after) = split::at_index(rest)
                .map_or((rest, None, ""), |(before, item, after)| (before, Some(item), after));
            let parsed = ParsedPath::parse(fields)
                .map_err(|error| bad_value(written, "property path", error.to_string()))?;
            segments.extend(parsed.0.into_iter().map(|segment| Segment::Access(segment.access)));
            segments.extend(item.map(|item| Segment::Item(item.to_owned())));
            rest = after;
        }
        Ok(Self { written: written.to_owned(), segments })
    }

    pub(crate) fn written(&self) -> &str {
        &self.written
    }

    /// Whether the first segment is a part of `value` itself, and not of something that it wraps.
    pub(crate) fn starts_at(&self, stage: &dyn Stage, value: &dyn PartialReflect) -> bool {
        self.segments.first().is_none_or(|segment| take(stage, value, segment).is_some())
    }

    pub(crate) fn follow<'a>(
        &self,
        stage: &dyn Stage,
        value: &'a dyn PartialReflect,
    ) -> Result<&'a dyn PartialReflect, DeadEnd<'a>> {
        trace(stage, &self.segments, value, &mut |_| {})
    }

    /// The type at the end of the path, as far as named fields lead there. It fails if no value can have the path.
    pub(crate) fn follow_type(&self, whole: &'static TypeInfo) -> Result<Option<&'static TypeInfo>, Problem> {
        let mut info = Some(whole);
        for segment in &self.segments {
            let (Some(TypeInfo::Struct(fields)), Segment::Access(Access::Field(name))) = (info, segment)
            else {
                return Ok(None);
            };
            let lacking = || Problem::NoProperty {
                owner: fields.type_path_table().short_path().to_owned(),
                property: self.written.clone(),
                near: nearest(name, fields.field_names().iter().copied(), 3),
                valid: fields.field_names().iter().map(|name| (*name).to_owned()).collect(),
            };
            info = fields.field(name).ok_or_else(lacking)?.type_info();
        }
        Ok(info)
    }

    /// The way to the same place, and `text` as a value for it. The place may be a map's entry that is yet to be.
    pub(crate) fn prepare(
        &self,
        stage: &dyn Stage,
        whole: &dyn PartialReflect,
        text: &str,
    ) -> Result<(Route, Box<dyn PartialReflect>), Problem> {
        let parser = Parser { stage, purpose: Purpose::Assign };
        let (mut turns, mut reached) = (Vec::new(), whole);
        let end = trace(stage, &self.segments, whole, &mut |(turn, next)| {
            turns.push(match turn {
                Ok(access) => Some(Resolved::Access(access)),
                Err(key) => key.reflect_clone().ok().map(|key| Resolved::Key(key.into_partial_reflect())),
            });
            reached = next;
        });
        let mut route = Route {
            turns: Option::from_iter(turns)
                .ok_or_else(|| bad_value(text, "value", "a key on the way cannot be copied"))?,
            new_key: None,
        };
        let new = match (end, self.segments.split_last(), reached.get_represented_type_info()) {
            (Ok(_), ..) => {
                // A wrapper's set or map is replaced as a bare one is.
                while let (ReflectRef::TupleStruct(_), Some(inside), None) =
                    (reached.reflect_ref(), inner(reached), stage.reference(reached))
                {
                    route.turns.push(Resolved::Access(Access::TupleIndex(0)));
                    reached = inside;
                }
                parser.like(text, reached)?
            }
            (_, Some((Segment::Item(key), before)), Some(TypeInfo::Map(map)))
                if trace(stage, before, whole, &mut |_| {}).is_ok() =>
            {
                route.new_key = Some(parser.piece(key.trim(), map.key_info())?);
                parser.as_type(text, map.value_info())?
            }
            (Err(DeadEnd::ForNow(actual)), ..) => {
                return Err(Problem::Mismatch { expected: "a value to set".to_owned(), actual });
            }
            (Err(DeadEnd::Never(at, segment)), ..) => {
                return Err(self.lacking(at.reflect_short_type_path(), &[at], segment));
            }
        };
        Ok((route, new))
    }

    /// The failure of a path whose segment with this index none of these values has.
    pub(crate) fn lacking(&self, owner: &str, values: &[&dyn PartialReflect], index: usize) -> Problem {
        let mut valid: Vec<String> = values.iter().flat_map(|value| field_names(*value)).collect();
        valid.sort();
        valid.dedup();
        let near = match self.segments.get(index) {
            Some(Segment::Access(Access::Field(name))) => nearest(name, valid.iter().map(String::as_str), 3),
            _ => Vec::new(),
        };
        let mend = |name: String| {
            let mut segments = self.segments.clone();
            segments[index] = Segment::Access(Access::Field(name.into()));
            segments.iter().map(Segment::text).collect::<String>().trim_start_matches('.').to_owned()
        };
        let near = near.into_iter().map(mend).collect();
        Problem::NoProperty { owner: owner.to_owned(), property: self.written.clone(), near, valid }
    }
}

impl Segment {
    fn text(&self) -> String {
        match self {
            Self::Access(access) => access.to_string(),
            Self::Item(item) => format!("[{item}]"),
        }
    }

    /// Unless it can only be a map's key.
    fn access(&self) -> Option<Access<'static>> {
        match self {
            Self::Access(access) => Some(access.clone()),
            Self::Item(item) => item.parse().ok().map(Access::ListIndex),
        }
    }
}

/// An access or a map's key, and the value that it leads to.
type Taken<'a> = (Result<Access<'static>, &'a dyn PartialReflect>, &'a dyn PartialReflect);

fn trace<'a>(
    stage: &dyn Stage,
    segments: &[Segment],
    mut value: &'a dyn PartialReflect,
    note: &mut dyn FnMut(Taken<'a>),
) -> Result<&'a dyn PartialReflect, DeadEnd<'a>> {
    for (index, segment) in segments.iter().enumerate() {
        value = loop {
            if let Some(taken @ (_, next)) = take(stage, value, segment) {
                note(taken);
                break next;
            }
            value = inner(value).ok_or_else(|| dead_end(stage, value, segment, index))?;
            note((Ok(Access::TupleIndex(0)), value));
        };
    }
    Ok(value)
}

fn take<'a>(stage: &dyn Stage, value: &'a dyn PartialReflect, segment: &Segment) -> Option<Taken<'a>> {
    if let (ReflectRef::Map(map), Segment::Item(text)) = (value.reflect_ref(), segment) {
        let key = compare::key(stage, value, text)?;
        return Some((Err(key), map.get(key)?));
    }
    let access = segment.access()?;
    part(value, &access).map(|next| (Ok(access), next))
}

fn part<'a>(value: &'a dyn PartialReflect, segment: &Access<'_>) -> Option<&'a dyn PartialReflect> {
    match (value.reflect_ref(), segment) {
        (ReflectRef::Struct(value), Access::Field(name)) => value.field(name),
        (ReflectRef::Struct(value), Access::FieldIndex(index)) => value.field_at(*index),
        (ReflectRef::Enum(value), Access::Field(name)) => value.field(name),
        (ReflectRef::Enum(value), Access::TupleIndex(_)) if value.variant_type() != VariantType::Tuple => {
            None
        }
        (ReflectRef::Enum(value), Access::TupleIndex(index) | Access::FieldIndex(index)) => {
            value.field_at(*index)
        }
        (ReflectRef::TupleStruct(value), Access::TupleIndex(index)) => value.field(*index),
        (ReflectRef::Tuple(value), Access::TupleIndex(index)) => value.field(*index),
        (ReflectRef::List(value), Access::ListIndex(index)) => value.get(*index),
        (ReflectRef::Array(value), Access::ListIndex(index)) => value.get(*index),
        _ => None,
    }
}

fn dead_end<'a>(
    stage: &dyn Stage,
    value: &'a dyn PartialReflect,
    segment: &Segment,
    index: usize,
) -> DeadEnd<'a> {
    if let (ReflectRef::Map(map), Segment::Item(_)) = (value.reflect_ref(), segment) {
        let mut keys = Vec::from_iter(map.iter().map(|(key, _)| Writer::exact(stage).line(key)));
        keys.sort();
        let more = if keys.len() > LISTED_KEYS { ", …" } else { "" };
        return DeadEnd::ForNow(format!(
            "a map with the keys {{{}{more}}}",
            keys[..keys.len().min(LISTED_KEYS)].join(", ")
        ));
    }
    let segment = &segment.access();
    let in_variant = |variant: &VariantInfo| match (variant, segment) {
        (VariantInfo::Struct(fields), Some(Access::Field(name))) => fields.field(name).is_some(),
        (VariantInfo::Tuple(fields), Some(Access::TupleIndex(index))) => *index < fields.field_len(),
        _ => false,
    };
    match (value.reflect_ref(), value.get_represented_type_info(), segment) {
        (ReflectRef::List(list), _, Some(Access::ListIndex(_))) => {
            DeadEnd::ForNow(format!("a list of {}", list.len()))
        }
        (ReflectRef::Enum(choice), Some(TypeInfo::Enum(info)), _)
            if is_option(info.type_path()) || info.iter().any(in_variant) =>
        {
            DeadEnd::ForNow(choice.variant_name().to_owned())
        }
        _ => DeadEnd::Never(value, index),
    }
}

fn field_names(value: &dyn PartialReflect) -> Vec<String> {
    let numbered = |count: usize| (0..count).map(|index| index.to_string()).collect();
    match value.reflect_ref() {
        ReflectRef::Struct(value) => {
            (0..value.field_len()).filter_map(|at| value.name_at(at)).map(Into::into).collect()
        }
        ReflectRef::Enum(value) => {
            value.iter_fields().filter_map(|field| field.name()).map(Into::into).collect()
        }
        ReflectRef::TupleStruct(value) => numbered(value.field_len()),
        ReflectRef::Tuple(value) => numbered(value.field_len()),
        _ => Vec::new(),
    }
}
