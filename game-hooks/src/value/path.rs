//! Following a `property` into a value.

use bevy_reflect::enums::{VariantInfo, VariantType};
use bevy_reflect::{Access, OffsetAccess, ParsedPath, PartialReflect, ReflectPath, ReflectRef, TypeInfo};
use retake_format::protocol::Problem;
use retake_format::suggest::nearest;

use super::parse::bad_value;
use super::{inner, is_option};

/// A parsed `property`.
pub(crate) struct Property {
    written: String,
    steps: Vec<Access<'static>>,
}

/// Where a path stops short.
pub(crate) enum DeadEnd<'a> {
    /// Not there at the moment, as with a short list or another variant. It says what is there.
    ForNow(String),
    /// The type of this value has nothing for the step with this index.
    Never(&'a dyn PartialReflect, usize),
}

impl Property {
    pub(crate) fn parse(written: Option<&str>) -> Result<Self, Problem> {
        let written = written.unwrap_or_default();
        let parsed = ParsedPath::parse(written)
            .map_err(|error| bad_value(written, "property path", error.to_string()))?;
        Ok(Self {
            written: written.to_owned(),
            steps: parsed.0.into_iter().map(|step| step.access).collect(),
        })
    }

    pub(crate) fn written(&self) -> &str {
        &self.written
    }

    /// Whether the first step is a part of `value` itself, and not of something that it wraps.
    pub(crate) fn starts_at(&self, value: &dyn PartialReflect) -> bool {
        self.steps.first().is_none_or(|step| take(value, step).is_some())
    }

    pub(crate) fn follow<'a>(
        &self,
        value: &'a dyn PartialReflect,
    ) -> Result<&'a dyn PartialReflect, DeadEnd<'a>> {
        self.trace(value, &mut |_| {})
    }

    /// The same place, to be changed.
    pub(crate) fn follow_mut<'a>(
        &self,
        value: &'a mut dyn PartialReflect,
    ) -> Option<&'a mut dyn PartialReflect> {
        let mut spelt_out = Vec::new();
        self.trace(value, &mut |step| spelt_out.push(OffsetAccess::from(step.clone()))).ok()?;
        ParsedPath(spelt_out).reflect_element_mut(value).ok()
    }

    fn trace<'a>(
        &self,
        mut value: &'a dyn PartialReflect,
        taken: &mut dyn FnMut(&Access<'static>),
    ) -> Result<&'a dyn PartialReflect, DeadEnd<'a>> {
        for (index, step) in self.steps.iter().enumerate() {
            value = loop {
                if let Some(next) = take(value, step) {
                    taken(step);
                    break next;
                }
                value = inner(value).ok_or_else(|| dead_end(value, step, index))?;
                taken(&Access::TupleIndex(0));
            };
        }
        Ok(value)
    }

    /// The failure of a path whose step with this index none of these values has.
    pub(crate) fn lacking(&self, owner: &str, values: &[&dyn PartialReflect], index: usize) -> Problem {
        let mut valid: Vec<String> = values.iter().flat_map(|value| field_names(*value)).collect();
        valid.sort();
        valid.dedup();
        let near = match self.steps.get(index) {
            Some(Access::Field(name)) => nearest(name, valid.iter().map(String::as_str), 3),
            _ => Vec::new(),
        };
        let mend = |name: String| {
            let mut steps = self.steps.clone();
            steps[index] = Access::Field(name.into());
            steps.iter().map(Access::to_string).collect::<String>().trim_start_matches('.').to_owned()
        };
        let near = near.into_iter().map(mend).collect();
        Problem::NoProperty { owner: owner.to_owned(), property: self.written.clone(), near, valid }
    }
}

fn take<'a>(value: &'a dyn PartialReflect, step: &Access<'_>) -> Option<&'a dyn PartialReflect> {
    match (value.reflect_ref(), step) {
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

fn dead_end<'a>(value: &'a dyn PartialReflect, step: &Access<'_>, index: usize) -> DeadEnd<'a> {
    let in_variant = |variant: &VariantInfo| match (variant, step) {
        (VariantInfo::Struct(fields), Access::Field(name)) => fields.field(name).is_some(),
        (VariantInfo::Tuple(fields), Access::TupleIndex(index)) => *index < fields.field_len(),
        _ => false,
    };
    match (value.reflect_ref(), value.get_represented_type_info(), step) {
        (ReflectRef::List(list), _, Access::ListIndex(_)) => {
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
