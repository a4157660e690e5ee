//! One value in a baseline of version 2.

use std::fmt;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

/// What a field holds. A float is never NaN, which is a [`Self::Word`], and never -0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// The object does not have the field.
    #[default]
    Absent,
    /// The object has the type.
    Present,
    /// It has changed to a value that the file leaves out.
    Unstored,
    /// A flag.
    Bool(bool),
    /// A whole number of any width.
    Int(i64),
    /// An `f32`.
    Float(f32),
    /// An `f64`, or a duration in seconds.
    Double(f64),
    /// A vector.
    Vec2([f32; 2]),
    /// A vector.
    Vec3([f32; 3]),
    /// A vector or a quaternion.
    Vec4([f32; 4]),
    /// In sRGB with alpha, in 255ths. A glowing colour has more.
    Colour([i32; 4]),
    /// A string.
    Text(String),
    /// A variant's name, an asset's path or a set's items.
    Word(String),
    /// Another object: in a file its index, and in a running game its id.
    Object(u64),
    /// The hash of something too large to keep.
    Hash(u32),
    /// A value of this type, which hides what it holds.
    Opaque(String),
}

/// Joins two hashes into one. Stored baselines depend on it.
#[inline]
pub fn blend(one: u64, other: u64) -> u64 {
    let mixed = (one ^ other.rotate_left(29)).wrapping_add(other).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93);
    mixed ^ (mixed >> 32)
}

/// The hash of a name or a text. Stored baselines depend on it.
pub fn hash_text(text: &str) -> u64 {
    xxh64(text.as_bytes(), 0)
}

/// The hash of a [`Content`] that holds these. Stored baselines depend on it.
#[inline]
pub fn hash_floats(floats: &[f32]) -> u64 {
    floats.iter().fold(4, |hash, float| blend(hash, float.to_bits().into()))
}

impl Content {
    /// A number or a vector of up to four, in its normal form.
    #[inline]
    pub fn of_floats(floats: &[f32]) -> Self {
        match *floats {
            _ if floats.iter().any(|float| float.is_nan()) => Self::Word(joined(floats)),
            [x] => Self::Float(x + 0.0),
            [x, y] => Self::Vec2([x + 0.0, y + 0.0]),
            [x, y, z] => Self::Vec3([x + 0.0, y + 0.0, z + 0.0]),
            [x, y, z, w] => Self::Vec4([x + 0.0, y + 0.0, z + 0.0, w + 0.0]),
            _ => Self::Word(joined(floats)),
        }
    }

    /// An `f64`, in its normal form.
    pub fn of_double(double: f64) -> Self {
        if double.is_nan() { Self::Word("NaN".to_owned()) } else { Self::Double(double + 0.0) }
    }

    /// Its `f32`s, if it is made of those.
    #[inline]
    pub fn floats(&self) -> Option<&[f32]> {
        match self {
            Self::Float(float) => Some(std::slice::from_ref(float)),
            Self::Vec2(floats) => Some(floats),
            Self::Vec3(floats) => Some(floats),
            Self::Vec4(floats) => Some(floats),
            _ => None,
        }
    }

    /// No type's name and no id goes into it, so that it survives a rename and another order of spawning.
    #[inline]
    pub fn hash(&self) -> u64 {
        match self {
            Self::Absent | Self::Unstored => 0,
            Self::Present => 1,
            Self::Bool(flag) => blend(2, u64::from(*flag)),
            Self::Int(int) => blend(3, *int as u64),
            Self::Float(_) | Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => {
                hash_floats(self.floats().unwrap_or_default())
            }
            Self::Double(double) => blend(5, double.to_bits()),
            Self::Colour(channels) => channels.iter().fold(6, |hash, &channel| blend(hash, channel as u64)),
            Self::Text(text) => blend(7, hash_text(text)),
            Self::Word(word) => blend(8, hash_text(word)),
            Self::Object(_) => 9,
            Self::Hash(hash) => blend(10, u64::from(*hash)),
            Self::Opaque(_) => 11,
        }
    }
}

fn joined(floats: &[f32]) -> String {
    Vec::from_iter(floats.iter().map(f32::to_string)).join(", ")
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("absent"),
            Self::Present => f.write_str("present"),
            Self::Unstored => f.write_str("not stored"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Int(int) => int.fmt(f),
            Self::Float(_) | Self::Vec2(_) | Self::Vec3(_) | Self::Vec4(_) => {
                f.write_str(&joined(self.floats().unwrap_or_default()))
            }
            Self::Double(double) => double.fmt(f),
            Self::Colour(channels) if channels.iter().all(|channel| (0..=255).contains(channel)) => {
                let [red, green, blue, alpha] = channels;
                write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
                if *alpha == 255 { Ok(()) } else { write!(f, "{alpha:02x}") }
            }
            Self::Colour(channels) => {
                let shares = channels.map(|channel| format!("{:.3}", channel as f32 / 255.0));
                write!(f, "srgba({})", shares.join(", "))
            }
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Word(word) => f.write_str(word),
            Self::Object(_) => f.write_str("-> an object"),
            Self::Hash(hash) => write!(f, "hash {hash:08x}"),
            Self::Opaque(type_name) => write!(f, "<{type_name}>"),
        }
    }
}
