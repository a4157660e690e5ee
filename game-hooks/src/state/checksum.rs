//! The checksum of the gameplay state. Users store it, so it must never change: docs/stored-formats.md has
//! the algorithm.

use bevy_reflect::{PartialReflect, ReflectRef};
use retake_protocol::TypeRole;
use xxhash_rust::xxh64::xxh64;

use crate::catalog::Version;
use crate::stage::{ObjectId, Part, Reference, Stage};
use crate::value::leaf::{Leaf, Number};
use crate::value::show;

/// Hashes are added up wherever the order of things is the engine's own business.
pub(crate) fn of(stage: &dyn Stage, version: Version) -> u64 {
    let mut encoder = Encoder { stage, version, bytes: Vec::new() };
    let mut sum = 0_u64;
    stage.visit_gameplay(version, &mut |object, tag, parts| {
        if !parts.is_empty() {
            let parent = if version == Version::One { None } else { stage.parent(object) };
            let of_parent = parent.map_or(0, |parent| encoder.apart(|encoder| encoder.object(parent)));
            sum = sum.wrapping_add(xxh64(
                tag.unwrap_or_default().as_bytes(),
                encoder.sum(parts).wrapping_add(of_parent),
            ));
        }
    });
    let catalog = stage.catalog();
    let globals: Vec<Part<'_>> = [TypeRole::Resource, TypeRole::State]
        .into_iter()
        .flat_map(|role| catalog.in_role(role))
        .filter(|(_, entry)| entry.is_in_checksum(version))
        .filter_map(|(key, _)| Some((key, stage.value(None, key)?)))
        .collect();
    xxh64(&sum.to_le_bytes(), encoder.sum(&globals))
}

struct Encoder<'s> {
    stage: &'s dyn Stage,
    version: Version,
    bytes: Vec<u8>,
}

impl Encoder<'_> {
    fn sum(&mut self, parts: &[Part<'_>]) -> u64 {
        parts.iter().fold(0, |sum: u64, &(key, value)| {
            let name = &self.stage.catalog()[key].short;
            sum.wrapping_add(self.apart(|encoder| {
                encoder.text(name);
                encoder.value(value);
            }))
        })
    }

    /// The hash of what `write` encodes, which is not kept.
    fn apart(&mut self, write: impl FnOnce(&mut Self)) -> u64 {
        let start = self.bytes.len();
        write(self);
        let hash = xxh64(&self.bytes[start..], 0);
        self.bytes.truncate(start);
        hash
    }

    fn word(&mut self, word: u64) {
        self.bytes.extend_from_slice(&word.to_le_bytes());
    }

    fn text(&mut self, text: &str) {
        self.word(text.len() as u64);
        self.bytes.extend_from_slice(text.as_bytes());
    }

    fn number(&mut self, number: Number) {
        // The sign and payload of a NaN differ between processors.
        let float = |number: f64| if number.is_nan() { u64::MAX } else { number.to_bits() };
        self.word(match number {
            Number::Int(int) => int as u64,
            Number::F32(number) => float(f64::from(number)),
            Number::F64(number) => float(number),
        });
    }

    fn object(&mut self, object: ObjectId) {
        let tag = self.stage.tag(object);
        self.text(tag.unwrap_or_default());
        if self.version == Version::Two && tag.is_none() {
            for number in self.stage.place(object).into_iter().flatten() {
                self.number(Number::F32(number));
            }
        }
    }

    fn value(&mut self, value: &dyn PartialReflect) {
        let shape = value.reflect_ref();
        if let ReflectRef::Opaque(_) = shape
            && let Some(leaf) = Leaf::of(value)
        {
            return match leaf {
                Leaf::Bool(flag) => self.word(u64::from(flag)),
                Leaf::Number(number) => self.number(number),
                Leaf::Text(text) => self.text(&text),
            };
        }
        let stage = self.stage;
        let mut floats = |floats: &[f32]| {
            for &number in floats {
                self.number(Number::F32(number));
            }
        };
        if matches!(shape, ReflectRef::Struct(_)) && stage.visit_floats(value, &mut floats) {
            return;
        }
        match (stage.reference(value), shape) {
            (Some(Reference::Object(object)), _) => self.object(object),
            (Some(Reference::Named(name)), _) => self.text(&name),
            (_, ReflectRef::Struct(record)) => {
                for part in (0..record.field_len()).filter_map(|at| record.field_at(at)) {
                    self.value(part);
                }
            }
            (_, ReflectRef::TupleStruct(tuple)) => {
                for part in tuple.iter_fields() {
                    self.value(part);
                }
            }
            (_, ReflectRef::Tuple(tuple)) => {
                for part in tuple.iter_fields() {
                    self.value(part);
                }
            }
            (_, ReflectRef::Array(array)) => {
                for part in array.iter() {
                    self.value(part);
                }
            }
            (_, ReflectRef::List(list)) => {
                self.word(list.len() as u64);
                for part in list.iter() {
                    self.value(part);
                }
            }
            (_, ReflectRef::Enum(choice)) => {
                self.text(choice.variant_name());
                for field in choice.iter_fields() {
                    self.value(field.value());
                }
            }
            (_, ReflectRef::Set(set)) => self.unordered(set.iter().map(|item| (item, None))),
            (_, ReflectRef::Map(map)) => self.unordered(map.iter().map(|(key, item)| (key, Some(item)))),
            _ => match stage.sorted_set(value).filter(|_| self.version == Version::Two) {
                Some(items) => self.unordered(items.into_iter().map(|item| (item, None))),
                None => self.text(&show::opaque(value)),
            },
        }
    }

    fn unordered<'v>(
        &mut self,
        entries: impl Iterator<Item = (&'v dyn PartialReflect, Option<&'v dyn PartialReflect>)>,
    ) {
        let sum = entries.fold(0, |sum: u64, (key, item)| {
            sum.wrapping_add(self.apart(|encoder| {
                for part in std::iter::once(key).chain(item) {
                    encoder.value(part);
                }
            }))
        });
        self.word(sum);
    }
}
