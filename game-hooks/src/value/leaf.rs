//! Values that have no parts: numbers, bools and text.

use std::any::{Any, TypeId};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::num::{NonZeroU8, NonZeroU16, NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use bevy_reflect::{PartialReflect, TypeInfo, Typed};

use crate::test_paths::masked;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Leaf<'a> {
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
}

/// A number in its own precision, so that `0.1` in a file equals `0.1_f32` in a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i128),
    F32(f32),
    F64(f64),
}

impl<'a> Leaf<'a> {
    /// A `Duration` counts as seconds.
    pub(crate) fn of(value: &'a dyn PartialReflect) -> Option<Self> {
        let any: &dyn Any = value.try_as_reflect()?.as_any();
        let id = any.type_id();
        macro_rules! each {
            ($($kind:ty),+ => $convert:expr) => {$(
                if id == TypeId::of::<$kind>() {
                    return any.downcast_ref::<$kind>().map($convert);
                }
            )+};
        }
        each!(f32 => |number| Self::Number(Number::F32(*number)));
        each!(bool => |flag| Self::Bool(*flag));
        each!(u32, u8, i32, u64, u16, i8, i16, i64 => |int| Self::Number(Number::Int(i128::from(*int))));
        each!(i128 => |int| Self::Number(Number::Int(*int)));
        each!(usize, isize, u128 => |int| Self::Number(Number::Int(*int as i128)));
        each!(f64 => |number| Self::Number(Number::F64(*number)));
        each!(Duration => |time| Self::Number(Number::F64(time.as_secs_f64())));
        each!(String, &'static str, Cow<'static, str> => |text| Self::Text(masked(&text[..])));
        each!(char => |character| Self::Text(Cow::Owned(character.to_string())));
        each!(PathBuf => |path| Self::Text(masked(path.to_string_lossy())));
        each!(NonZeroU8, NonZeroU16, NonZeroU32, NonZeroU64, NonZeroUsize
            => |int| Self::Number(Number::Int(int.get() as i128)));
        None
    }
}

/// Reads text as the leaf type `id`: `None` for another type, and otherwise the value or what was needed.
pub(crate) fn parse(text: &str, id: TypeId) -> Option<Result<Box<dyn PartialReflect>, &'static str>> {
    fn boxed<T: PartialReflect>(value: T) -> Box<dyn PartialReflect> {
        Box::new(value)
    }
    let trimmed = text.trim();
    macro_rules! each {
        ($($kind:ty),+ => $source:expr, $needed:expr) => {$(
            if id == TypeId::of::<$kind>() {
                return Some($source.parse::<$kind>().map(boxed).map_err(|_| $needed));
            }
        )+};
    }
    each!(f32, f64 => trimmed, "it needs a number, with a point for decimals");
    each!(bool => trimmed.to_ascii_lowercase(), "it needs true or false");
    each!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, NonZeroU8, NonZeroU16, NonZeroU32,
        NonZeroU64, NonZeroUsize => trimmed, "it needs a whole number within that type's range");
    each!(String, PathBuf => text, "it needs text");
    each!(char => text, "it needs one character");
    if id == TypeId::of::<Cow<'static, str>>() {
        return Some(Ok(boxed(Cow::<'static, str>::Owned(text.to_owned()))));
    }
    if id == TypeId::of::<&'static str>() {
        return Some(Ok(boxed(text.to_owned())));
    }
    (id == TypeId::of::<Duration>()).then(|| {
        let (number, unit) = match trimmed.strip_suffix("ms") {
            Some(number) => (number, 1e-3),
            None => (trimmed.strip_suffix('s').unwrap_or(trimmed), 1.0),
        };
        let time =
            number.parse::<f64>().ok().and_then(|number| Duration::try_from_secs_f64(number * unit).ok());
        time.map(boxed).ok_or("it needs seconds, such as 1.5 or 250ms")
    })
}

/// That of the commonest leaf types.
pub(crate) fn info(id: TypeId) -> Option<&'static TypeInfo> {
    macro_rules! among {
        ($($kind:ty),+) => { [$(<$kind>::type_info()),+].into_iter().find(|info| info.ty().id() == id) };
    }
    among!(String, &'static str, char, bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize)
}

impl Number {
    pub(crate) fn as_f64(self) -> f64 {
        match self {
            Self::Int(int) => int as f64,
            Self::F32(number) => f64::from(number),
            Self::F64(number) => number,
        }
    }

    /// Compares it with a number in a file. `None` when either is NaN.
    pub(crate) fn compare(self, written: &str) -> Option<Ordering> {
        match (self, written.parse::<i128>()) {
            (Self::Int(int), Ok(bound)) => Some(int.cmp(&bound)),
            (Self::F32(number), _) => number.partial_cmp(&written.parse().ok()?),
            _ => self.as_f64().partial_cmp(&written.parse().ok()?),
        }
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        match (self, other) {
            (Self::Int(left), Self::Int(right)) => Self::Int(left.saturating_sub(right)),
            (Self::F32(left), Self::F32(right)) => Self::F32(left - right),
            _ => Self::F64(self.as_f64() - other.as_f64()),
        }
    }

    pub(crate) fn boxed(self) -> Box<dyn PartialReflect> {
        match self {
            Self::Int(int) => Box::new(int),
            Self::F32(number) => Box::new(number),
            Self::F64(number) => Box::new(number),
        }
    }

    /// The shortest text that reads back as this number, or else the number rounded to `decimals`.
    pub(crate) fn show(self, decimals: Option<u8>) -> String {
        match (self, decimals) {
            (Self::Int(int), _) => int.to_string(),
            (Self::F32(number), None) => number.to_string(),
            (Self::F64(number), None) => number.to_string(),
            (_, Some(decimals)) => {
                let fixed = format!("{:.*}", usize::from(decimals), self.as_f64());
                let short = if fixed.contains('.') {
                    fixed.trim_end_matches('0').trim_end_matches('.')
                } else {
                    &fixed
                };
                if short == "-0" { "0".to_owned() } else { short.to_owned() }
            }
        }
    }
}
