//! Whether a value meets a condition.

use std::cmp::Ordering;

use bevy_reflect::{PartialReflect, ReflectRef};
use regex::Regex;
use retake_format::model::Condition;
use retake_protocol::Problem;

use super::leaf::{Leaf, Number};
use super::parse::{Parser, Purpose, bad_value};
use super::show::Writer;
use super::{innermost, is_option, parts};
use crate::maps::HashMap;
use crate::stage::Stage;

/// Regular expressions, compiled once however many frames they are tried on.
#[derive(Clone, Default)]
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
    stage: &dyn Stage,
    value: &dyn PartialReflect,
    condition: &Condition,
    tolerance: f64,
    patterns: &mut Patterns,
) -> Result<bool, Problem> {
    let bounded = |bound: &str, allowed: fn(Ordering) -> bool| match number(value) {
        Some(number) => Ok(number.compare(bound).is_some_and(allowed)),
        None => misfit(value, bound, "only a number can be above or below another"),
    };
    let equals = |text: &str| Ok(same(stage, value, &*parser(stage).like(text, value)?, tolerance));
    let counted = |allowed: &dyn Fn(u64) -> bool| match elements(stage, innermost(value)) {
        Some(elements) => Ok(allowed(elements.len() as u64)),
        None => misfit(value, &describe(condition), "only objects and collections can be counted"),
    };
    match condition {
        Condition::Equals(text) => equals(text).map(|same| same == Some(true)),
        Condition::Not(text) => equals(text).map(|same| same == Some(false)),
        Condition::Count(wanted) => counted(&|count| count == *wanted),
        Condition::CountMin(least) => counted(&|count| count >= *least),
        Condition::CountMax(most) => counted(&|count| count <= *most),
        Condition::Above(bound) => bounded(bound, Ordering::is_gt),
        Condition::Below(bound) => bounded(bound, Ordering::is_lt),
        Condition::Min(bound) => bounded(bound, Ordering::is_ge),
        Condition::Max(bound) => bounded(bound, Ordering::is_le),
        Condition::Contains(text) => contains(stage, innermost(value), text, tolerance),
        Condition::Matches(pattern) => match (Leaf::of(innermost(value)), innermost(value).reflect_ref()) {
            (Some(Leaf::Text(text)), _) => patterns.is_match(pattern, &text),
            (_, ReflectRef::Enum(choice)) if !is_none(value) => {
                patterns.is_match(pattern, choice.variant_name())
            }
            _ => misfit(value, pattern, "only text or a variant's name can match a pattern"),
        },
        Condition::Finite(wanted) => match is_finite(stage, value) {
            Some(is_finite) => Ok(is_finite == *wanted),
            None if elements(stage, innermost(value)).is_some_and(|items| items.is_empty()) => Ok(*wanted),
            None => misfit(value, &describe(condition), "it holds no floating-point number"),
        },
        Condition::Exists(wanted) => Ok(*wanted),
        Condition::SameAs(_) | Condition::DiffersFrom(_) => {
            Err(bad_value(&describe(condition), value.reflect_short_type_path(), "that is for a <Check>"))
        }
        Condition::Visible(_) | Condition::Enabled(_) | Condition::InView(_) => Err(bad_value(
            &describe(condition),
            value.reflect_short_type_path(),
            "that is for an object alone",
        )),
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
        Condition::Enabled(true) => "enabled".to_owned(),
        Condition::Enabled(false) => "disabled".to_owned(),
        Condition::InView(true) => "in view".to_owned(),
        Condition::InView(false) => "out of view".to_owned(),
        Condition::Finite(true) => "finite".to_owned(),
        Condition::Finite(false) => "not finite".to_owned(),
        Condition::SameAs(name) => format!("the same as {name}"),
        Condition::DiffersFrom(name) => format!("not the same as {name}"),
    }
}

/// Whether all the floating-point numbers in a value are finite. `None` if it has none.
pub(crate) fn is_finite(stage: &dyn Stage, value: &dyn PartialReflect) -> Option<bool> {
    let mut are_finite = true;
    if stage.visit_floats(value, &mut |floats| are_finite &= floats.iter().all(|float| float.is_finite())) {
        return Some(are_finite);
    }
    let inside = match (Leaf::of(value), value.reflect_ref()) {
        (Some(Leaf::Number(Number::F32(number))), _) => return Some(number.is_finite()),
        (Some(Leaf::Number(Number::F64(number))), _) => return Some(number.is_finite()),
        (_, ReflectRef::Map(map)) => map.iter().map(|(_, item)| item).collect(),
        _ => parts(value),
    };
    inside.into_iter().filter_map(|part| is_finite(stage, part)).reduce(|all, one| all && one)
}

pub(crate) fn number(value: &dyn PartialReflect) -> Option<Number> {
    match Leaf::of(innermost(value))? {
        Leaf::Number(number) => Some(number),
        _ => None,
    }
}

fn parser(stage: &dyn Stage) -> Parser<'_> {
    Parser { stage, purpose: Purpose::Compare }
}

/// A collection's items, or a map's keys.
pub(crate) fn elements<'v>(
    stage: &dyn Stage,
    value: &'v dyn PartialReflect,
) -> Option<Vec<&'v dyn PartialReflect>> {
    match value.reflect_ref() {
        ReflectRef::List(_) | ReflectRef::Array(_) => Some(parts(value)),
        ReflectRef::Map(map) => Some(map.iter().map(|(key, _)| key).collect()),
        ReflectRef::Set(set) => Some(set.iter().collect()),
        _ => stage.sorted_set(value),
    }
}

/// The key of a map that is written so.
pub(crate) fn key<'v>(
    stage: &dyn Stage,
    map: &'v dyn PartialReflect,
    text: &str,
) -> Option<&'v dyn PartialReflect> {
    let wanted = parser(stage).piece(text.trim(), parser(stage).item_type(map, None)).ok()?;
    // A variant without its fields would stand for several keys.
    let is_whole = |key: &dyn PartialReflect| {
        parts(key).is_empty() || !parts(&*wanted).is_empty() || stage.reference(key).is_some()
    };
    elements(stage, map)?
        .into_iter()
        .find(|key| same(stage, *key, &*wanted, 0.0) == Some(true) && is_whole(*key))
}

fn is_none(value: &dyn PartialReflect) -> bool {
    is_option(innermost(value).reflect_type_path())
}

/// `None` may yet become something that fits. Any other value never will.
fn misfit(value: &dyn PartialReflect, text: &str, reason: &str) -> Result<bool, Problem> {
    if is_none(value) { Ok(false) } else { Err(bad_value(text, value.reflect_short_type_path(), reason)) }
}

fn contains(
    stage: &dyn Stage,
    value: &dyn PartialReflect,
    text: &str,
    tolerance: f64,
) -> Result<bool, Problem> {
    if let Some(Leaf::Text(whole)) = Leaf::of(value) {
        return Ok(whole.contains(text));
    }
    let Some(elements) = elements(stage, value) else {
        return misfit(value, text, "only text or a collection can contain something");
    };
    let Some(info) = parser(stage).item_type(value, elements.first().copied()) else { return Ok(false) };
    let wanted = parser(stage).as_type(text, Some(info))?;
    Ok(elements.into_iter().any(|element| same(stage, element, &*wanted, tolerance) == Some(true)))
}

/// Whether two lists have the same items, in any order.
fn same_items<A>(
    mut actual: Vec<A>,
    expected: &dyn PartialReflect,
    is_same: impl Fn(&A, &dyn PartialReflect) -> bool,
) -> bool {
    let mut take =
        |wanted| actual.iter().position(|item| is_same(item, wanted)).map(|at| actual.swap_remove(at));
    parts(expected).into_iter().all(|wanted| take(wanted).is_some()) && actual.is_empty()
}

/// `None` where a NaN is involved, which is neither equal nor unequal.
fn same(
    stage: &dyn Stage,
    actual: &dyn PartialReflect,
    expected: &dyn PartialReflect,
    tolerance: f64,
) -> Option<bool> {
    if stage.reference(actual).is_some() {
        return Some(Writer::exact(stage).referent(actual).as_ref() == expected.try_downcast_ref());
    }
    let is_same = |actual: &dyn PartialReflect, expected: &dyn PartialReflect| {
        same(stage, actual, expected, tolerance) == Some(true)
    };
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
    match actual.reflect_ref() {
        ReflectRef::Map(map) => {
            let is_entry = |(key, value): &(_, _), pair: &dyn PartialReflect| matches!(parts(pair)[..], [wanted_key, wanted] if is_same(*key, wanted_key) && is_same(*value, wanted));
            return Some(same_items(map.iter().collect(), expected, is_entry));
        }
        ReflectRef::Set(_) | ReflectRef::Opaque(_) => {
            return Some(same_items(elements(stage, actual)?, expected, |item, wanted| {
                is_same(*item, wanted)
            }));
        }
        _ => {}
    }
    let (actual, expected) = (parts(actual), parts(expected));
    let same_length = actual.len() == expected.len();
    actual.into_iter().zip(expected).try_fold(same_length, |all, (actual, expected)| {
        same(stage, actual, expected, tolerance).map(|this| all && this)
    })
}
