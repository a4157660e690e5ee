//! One value in a history.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::Kind;

/// What a field holds. A float is never NaN, which is a [`Self::Word`], and never -0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// The object does not have the field.
    #[default]
    Absent,
    /// The object has the type.
    Present,
    /// A flag.
    Bool(bool),
    /// A whole number of any width.
    Int(i64),
    /// An `f32`.
    Float(f32),
    /// An `f64`, or a duration in seconds.
    Double(f64),
    /// A vector or a quaternion.
    Floats(Vec<f32>),
    /// A string.
    Text(String),
    /// A variant's name, an asset's path or a set's items.
    Word(String),
    /// Another object.
    Reference(Box<Target>),
    /// The hash of one field in all the items of a long collection.
    Hash(u32),
    /// A value of this type, which hides what it holds.
    Opaque(String),
}

/// An object that another refers to, named without its id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// Its kind.
    pub kind: Kind,
    /// Where it is, if its tags do not tell it apart.
    pub place: Option<[f32; 3]>,
    /// How many objects of its kind in the same place come before it.
    pub number: u32,
}

/// Joins two hashes into one.
pub fn mix(one: u32, other: u32) -> u32 {
    xxh64(&one.to_le_bytes(), u64::from(other)) as u32
}

fn hash_floats(floats: &[f32], start: u64) -> u64 {
    floats.iter().fold(start, |hash, float| xxh64(&float.to_le_bytes(), hash))
}

impl Value {
    /// An `f32`, in its normal form.
    pub fn float(float: f32) -> Self {
        if float.is_nan() { Self::Word("NaN".to_owned()) } else { Self::Float(float + 0.0) }
    }

    /// An `f64`, in its normal form.
    pub fn double(double: f64) -> Self {
        if double.is_nan() { Self::Word("NaN".to_owned()) } else { Self::Double(double + 0.0) }
    }

    /// A vector, in its normal form.
    pub fn floats(floats: &[f32]) -> Self {
        let vector = Self::Floats(floats.iter().map(|float| float + 0.0).collect());
        if floats.iter().any(|float| float.is_nan()) { Self::Word(vector.to_string()) } else { vector }
    }

    /// What crowds and long collections add up. No type's name goes into it, so that it survives a rename.
    pub fn hash(&self) -> u32 {
        (match self {
            Self::Absent => 0,
            Self::Present => xxh64(&[], 1),
            Self::Bool(flag) => xxh64(&[u8::from(*flag)], 2),
            Self::Int(int) => xxh64(&int.to_le_bytes(), 3),
            Self::Float(float) => xxh64(&float.to_le_bytes(), 4),
            Self::Double(double) => xxh64(&double.to_le_bytes(), 5),
            Self::Floats(floats) => hash_floats(floats, 6),
            Self::Text(text) => xxh64(text.as_bytes(), 7),
            Self::Word(word) => xxh64(word.as_bytes(), 8),
            Self::Reference(target) => {
                let named = xxh64(target.kind.tags().as_bytes(), 9 + (u64::from(target.number) << 8));
                hash_floats(target.place.as_ref().map_or(&[], |place| place), named)
            }
            Self::Hash(hash) => xxh64(&hash.to_le_bytes(), 10),
            Self::Opaque(_) => xxh64(&[], 11),
        }) as u32
    }

    /// A number itself, or the length of a vector. A quaternion has none.
    pub fn size(&self) -> Option<f32> {
        match *self {
            Self::Int(int) => Some(int as f32),
            Self::Float(float) => Some(float),
            Self::Double(double) => Some(double as f32),
            Self::Floats(ref floats) if floats.len() < 4 => {
                Some(floats.iter().map(|float| float * float).sum::<f32>().sqrt())
            }
            _ => None,
        }
    }
}

impl Kind {
    /// Its path of tags, or that of its ancestors.
    pub fn tags(&self) -> &str {
        match self {
            Self::States | Self::Resources => "",
            Self::Tagged(path) | Self::Untagged { within: path, .. } => path,
        }
    }
}

fn joined(floats: &[f32]) -> String {
    floats.iter().map(f32::to_string).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("absent"),
            Self::Present => f.write_str("present"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => float.fmt(f),
            Self::Double(double) => double.fmt(f),
            Self::Floats(floats) => f.write_str(&joined(floats)),
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Word(word) => f.write_str(word),
            Self::Reference(target) => write!(f, "-> {target}"),
            Self::Hash(hash) => write!(f, "hash {hash:08x}"),
            Self::Opaque(type_name) => write!(f, "<{type_name}>"),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        if self.number > 0 {
            write!(f, " #{}", u64::from(self.number) + 1)?;
        }
        self.place.iter().try_for_each(|place| write!(f, " at {}", joined(place)))
    }
}
