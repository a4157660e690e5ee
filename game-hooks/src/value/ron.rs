//! Reading the RON of a `<Send>` or a `<Call>`.

use std::fmt;

use bevy_reflect::serde::{ReflectDeserializerProcessor, TypedReflectDeserializer};
use bevy_reflect::{PartialReflect, TypeRegistration, TypeRegistry};
use retake_protocol::Problem;
use serde::de::{self, Deserializer, Visitor};

use super::parse::{Parser, Purpose, bad_value};
use crate::stage::Stage;

/// Reads a value of the registered type, and has `build` make the real one of it.
pub(crate) fn read<T>(
    stage: &dyn Stage,
    text: &str,
    (registration, registry): (&TypeRegistration, &TypeRegistry),
    build: impl FnOnce(&dyn PartialReflect) -> Option<T>,
) -> Result<T, Problem> {
    let name = registration.type_info().type_path_table().short_path();
    let written = if text.trim().is_empty() { "()" } else { text };
    let mut as_attributes = AsAttributes(stage);
    let seed = TypedReflectDeserializer::with_processor(registration, registry, &mut as_attributes);
    let value = ::ron::Options::default().from_str_seed(written, seed);
    let value = value.map_err(|error| bad_value(text, name, error.to_string()))?;
    build(&*value).ok_or_else(|| bad_value(text, name, "it lacks some of the type's fields"))
}

/// Reads what RON cannot say as an attribute would be read: an entity by its tags, and numbers of 128 bits.
struct AsAttributes<'s>(&'s dyn Stage);

impl ReflectDeserializerProcessor for AsAttributes<'_> {
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        let (info, stage) = (registration.type_info(), self.0);
        let is_wide = info.is::<u128>() || info.is::<i128>();
        let is_entity = stage.is_reference(info) && info.as_opaque().is_ok();
        if !is_wide && !is_entity {
            return Ok(Err(deserializer));
        }
        let expected = if is_wide {
            "a whole number, in quotes if it needs more than 64 bits"
        } else {
            "a path of tags in quotes"
        };
        let text = deserializer.deserialize_any(Text(expected))?;
        // The first release took an entity by its bits alone.
        let by_bits = text.parse().ok().filter(|_| is_entity).and_then(|bits| stage.entity_of_bits(bits));
        let parsed = Parser { stage, purpose: Purpose::Assign }.as_type(&text, Some(info));
        parsed.or_else(|problem| by_bits.ok_or(problem)).map(Ok).map_err(|problem| match problem {
            Problem::BadValue { reason, .. } => de::Error::custom(format!("{text}: {reason}")),
            _ => de::Error::custom(format!("{text} is not {expected}")),
        })
    }
}

/// Takes a string or a whole number, and says what it expects otherwise.
struct Text(&'static str);

impl Visitor<'_> for Text {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_u64<E>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }

    fn visit_i64<E>(self, number: i64) -> Result<String, E> {
        Ok(number.to_string())
    }
}
