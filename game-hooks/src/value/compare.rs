//! Whether a value meets a condition.

use std::cmp::Ordering;
use std::collections::HashMap;

use bevy_reflect::{PartialReflect, ReflectRef, TypeInfo};
use regex::Regex;
use retake_format::model::Condition;
use retake_format::protocol::Problem;

use super::leaf::{Leaf, Number};
use super::parse::{self, bad_value};
use super::{innermost, is_option, parts};

/// Regular expressions, compiled once however many frames they are tried on.
#[derive(Default)]
pub(crate) struct Patterns(HashMap<String, Regex>);

impl Patterns {
    pub(crate) fn is_match(&mut self, pattern: &str, text: &str) -> Result<bool, Problem> {
        if !self.0.contains_key(pattern) {
            let regex =
                Regex::new(pattern).map_err(|error| bad_value(pattern, "pattern", error.to_string()))?;
            self.0.insert(pattern.to_owned(), regex);
        }
        Ok(self.0[pattern].is_match(text))
    }
}

/// An error means that the condition could never hold for a value of this type.
pub(crate) fn meets(
    value: &dyn PartialReflect,
    condition: &Condition,
    tolerance: f64,
    patterns: &mut Patterns,
) -> Result<bool, Problem> {
    let bounded = |bound: &str, allowed: fn(Ordering) -> bool| match number(value) {
        Some(number) => Ok(number.compare(bound).is_some_and(allowed)),
        None => misfit(value, bound, "only a number can be above or below another"),
    };
    match condition {
        Condition::Equals(text) => Ok(same(value, &*parse::like(text, value)?, tolerance) == Some(true)),
        Condition::Not(text) => Ok(same(value, &*parse::like(text, value)?, tolerance) == Some(false)),
        Condition::Above(bound) => bounded(bound, Ordering::is_gt),
        Condition::Below(bound) => bounded(bound, Ordering::is_lt),
        Condition::Min(bound) => bounded(bound, Ordering::is_ge),
        Condition::Max(bound) => bounded(bound, Ordering::is_le),
        Condition::Contains(text) => contains(innermost(value), text, tolerance),
        Condition::Matches(pattern) => match (Leaf::of(innermost(value)), innermost(value).reflect_ref()) {
            (Some(Leaf::Text(text)), _) => patterns.is_match(pattern, &text),
            (_, ReflectRef::Enum(choice)) if !is_none(value) => {
                patterns.is_match(pattern, choice.variant_name())
            }
            _ => misfit(value, pattern, "only text or a variant's name can match a pattern"),
        },
        Condition::Exists(wanted) => Ok(*wanted),
        Condition::Count(_) | Condition::CountMin(_) | Condition::CountMax(_) | Condition::Visible(_) => Err(
            bad_value(&describe(condition), value.reflect_short_type_path(), "that is for an object alone"),
        ),
    }
}

/// A condition as a failure states it.
pub(crate) fn describe(condition: &Condition) -> String {
    match condition {
        Condition::Equals(text) if text.is_empty() || text.trim() != text => format!("{text:?}"),
        Condition::Equals(text) => text.clone(),
        Condition::Not(text) => format!("not {text}"),
        Condition::Above(bound) => format!("above {bound}"),
        Condition::Below(bound) => format!("below {bound}"),
        Condition::Min(bound) => format!("at least {bound}"),
        Condition::Max(bound) => format!("at most {bound}"),
        Condition::Contains(text) => format!("contains {text}"),
        Condition::Matches(pattern) => format!("matches {pattern}"),
        Condition::Exists(true) => "it exists".to_owned(),
        Condition::Exists(false) => "it does not exist".to_owned(),
        Condition::Count(count) => format!("count {count}"),
        Condition::CountMin(count) => format!("count at least {count}"),
        Condition::CountMax(count) => format!("count at most {count}"),
        Condition::Visible(true) => "visible".to_owned(),
        Condition::Visible(false) => "hidden".to_owned(),
    }
}

pub(crate) fn number(value: &dyn PartialReflect) -> Option<Number> {
    match Leaf::of(innermost(value))? {
        Leaf::Number(number) => Some(number),
        _ => None,
    }
}

/// Whether `actual` is what was parsed as `expected`. Unlike a condition, it lets NaN be NaN.
pub(crate) fn is_exactly(actual: &dyn PartialReflect, expected: &dyn PartialReflect) -> bool {
    same(actual, expected, 0.0) != Some(false)
}

fn is_none(value: &dyn PartialReflect) -> bool {
    is_option(innermost(value).reflect_type_path())
}

/// `None` may yet become something that fits. Any other value never will.
fn misfit(value: &dyn PartialReflect, text: &str, reason: &str) -> Result<bool, Problem> {
    if is_none(value) { Ok(false) } else { Err(bad_value(text, value.reflect_short_type_path(), reason)) }
}

fn contains(value: &dyn PartialReflect, text: &str, tolerance: f64) -> Result<bool, Problem> {
    if let Some(Leaf::Text(whole)) = Leaf::of(value) {
        return Ok(whole.contains(text));
    }
    let (elements, declared): (Vec<&dyn PartialReflect>, _) =
        match (value.reflect_ref(), value.get_represented_type_info()) {
            (_, Some(TypeInfo::List(info))) => (parts(value), info.item_info()),
            (_, Some(TypeInfo::Array(info))) => (parts(value), info.item_info()),
            (ReflectRef::Map(map), Some(TypeInfo::Map(info))) => {
                (map.iter().map(|(key, _)| key).collect(), info.key_info())
            }
            (ReflectRef::Set(set), _) => (set.iter().collect(), None),
            _ => return misfit(value, text, "only text or a collection can contain something"),
        };
    let Some(info) = declared.or_else(|| elements.first()?.get_represented_type_info()) else {
        return Ok(false);
    };
    let wanted = parse::as_type(text, Some(info))?;
    Ok(elements.into_iter().any(|element| same(element, &*wanted, tolerance) == Some(true)))
}

/// `None` where a NaN is involved, which is neither equal nor unequal.
fn same(actual: &dyn PartialReflect, expected: &dyn PartialReflect, tolerance: f64) -> Option<bool> {
    match (Leaf::of(actual), Leaf::of(expected)) {
        (Some(Leaf::Number(actual)), Some(Leaf::Number(expected))) => {
            let is_nan = actual.as_f64().is_nan() || expected.as_f64().is_nan();
            let apart = actual.minus(expected);
            let near = match apart {
                Number::F32(apart) => apart.abs() <= tolerance as f32,
                _ => apart.as_f64().abs() <= tolerance,
            };
            return (!is_nan).then_some(actual == expected || near);
        }
        (Some(actual), Some(expected)) => return Some(actual == expected),
        _ => {}
    }
    if let (ReflectRef::Enum(actual), ReflectRef::Enum(expected)) =
        (actual.reflect_ref(), expected.reflect_ref())
    {
        let same_variant = actual.variant_name() == expected.variant_name();
        if !same_variant || expected.field_len() == 0 {
            return Some(same_variant);
        }
    }
    let (actual, expected) = (parts(actual), parts(expected));
    let same_length = actual.len() == expected.len();
    actual.into_iter().zip(expected).try_fold(same_length, |all, (actual, expected)| {
        same(actual, expected, tolerance).map(|this| all && this)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_exactly_another_only_in_all_its_parts() {
        assert!(is_exactly(&vec![1.0, f32::NAN], &vec![1.0, f32::NAN]));
        assert!(!is_exactly(&vec![1.0, 2.0], &vec![1.0, 3.0]));
        assert!(!is_exactly(&vec![1.0, 2.0], &vec![1.0]));
    }
}
