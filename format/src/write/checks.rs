//! The elements of checks, and the attributes that name their subjects.

use super::lists;
use super::tag::{Tag, joined, span};
use crate::defaults;
use crate::model::{
    Baseline, Check, CheckClipboard, CheckLayout, CheckLeaks, CheckLog, CheckSame, CheckSignal, Checksums,
    Compared, Comparison, Condition, Hold, Locator, LogPattern, Mask, Region, Screenshot, Signal,
    SnapshotKind, StateSelection, Subject,
};

pub(super) fn locator(tag: Tag, locator: &Locator) -> Tag {
    locator.attributes().fold(tag, |tag, (name, value)| tag.with(name, value))
}

pub(super) fn subject(tag: Tag, subject: &Subject) -> Tag {
    match subject {
        Subject::Object(object) => locator(tag, object),
        Subject::Component { locator: object, component, property } => {
            locator(tag, object).maybe("component", component.as_ref()).maybe("property", property.as_ref())
        }
        Subject::Resource { name, property } => {
            tag.with("resource", name).maybe("property", property.as_ref())
        }
        Subject::State(name) => tag.with("state", name),
    }
}

/// `within` goes without saying in an element of this `name`.
pub(super) fn check(name: &str, check: &Check, within: u64, fps: u32) -> Tag {
    let implied =
        matches!(check.subject, Subject::Object(_)) && check.conditions == [Condition::Exists(true)];
    let conditions = check.conditions.iter().filter(|_| !implied);
    let hold = match check.hold {
        Hold::Frames(frames) => span(frames, fps),
        Hold::Rest => "rest".to_owned(),
        Hold::Always => "always".to_owned(),
    };
    conditions
        .fold(subject(Tag::new(name), &check.subject).maybe("minus", check.minus.as_ref()), condition)
        .maybe("tolerance", Some(check.tolerance).filter(|tolerance| *tolerance != 0.0))
        .unless("each", check.each, false)
        .unless("within", span(check.within, fps), span(within, fps))
        .unless("duration", &*hold, "0")
        .maybe("message", check.message.as_ref())
        .unless("recorded", check.is_recorded, false)
}

fn condition(tag: Tag, condition: &Condition) -> Tag {
    match condition {
        Condition::Equals(value) => tag.with("equals", value),
        Condition::Not(value) => tag.with("not", value),
        Condition::Above(value) => tag.with("above", value),
        Condition::Below(value) => tag.with("below", value),
        Condition::Min(value) => tag.with("min", value),
        Condition::Max(value) => tag.with("max", value),
        Condition::Contains(value) => tag.with("contains", value),
        Condition::Matches(value) => tag.with("matches", value),
        Condition::Exists(value) => tag.with("exists", value),
        Condition::Count(value) => tag.with("count", value),
        Condition::CountMin(value) => tag.with("count-min", value),
        Condition::CountMax(value) => tag.with("count-max", value),
        Condition::Visible(value) => tag.with("visible", value),
        Condition::Enabled(value) => tag.with("enabled", value),
        Condition::InView(value) => tag.with("in-view", value),
        Condition::Finite(value) => tag.with("finite", value),
        Condition::SameAs(name) => tag.with("same-as", name),
        Condition::DiffersFrom(name) => tag.with("differs-from", name),
    }
}

fn tag_or_type(objects: &Locator) -> String {
    objects.tag.as_ref().map_or_else(|| format!("[{}]", objects.with.concat()), ToString::to_string)
}

pub(super) fn check_layout(check: &CheckLayout, fps: u32) -> Tag {
    (check.root.iter().fold(Tag::new("CheckLayout"), locator))
        .unless("exclude", joined(check.exclude.iter().map(tag_or_type), ", "), String::new())
        .unless("within", &*span(check.within, fps), "0")
        .maybe("message", check.message.as_ref())
}

pub(super) fn check_leaks(check: &CheckLeaks, fps: u32) -> Tag {
    Tag::new("CheckLeaks")
        .list("exclude", &check.exclude)
        .unless("within", span(check.within, fps), span(defaults::tidying(fps), fps))
        .maybe("message", check.message.as_ref())
}

pub(super) fn check_same(check: &CheckSame, fps: u32) -> Tag {
    let tag = Tag::new("CheckSame").list("peers", &check.peers);
    let tag = match &check.compared {
        Compared::Value(value) => subject(tag, value),
        Compared::State(covered) => selection(tag, covered),
    };
    tag.unless("tolerance", check.tolerance, 0.0)
        .unless("within", &*span(check.within, fps), "0")
        .unless("duration", &*span(check.duration, fps), "0")
        .maybe("message", check.message.as_ref())
}

pub(super) fn check_clipboard(check: &CheckClipboard, fps: u32) -> Tag {
    (check.conditions.iter().fold(Tag::new("CheckClipboard"), condition))
        .unless("tolerance", check.tolerance, 0.0)
        .unless("within", &*span(check.within, fps), "0")
        .maybe("message", check.message.as_ref())
}

pub(super) fn check_log(check: &CheckLog, fps: u32) -> Tag {
    let tag = match &check.pattern {
        LogPattern::Contains(text) => Tag::new("CheckLog").unless("contains", text.as_str(), ""),
        LogPattern::Matches(pattern) => Tag::new("CheckLog").with("matches", pattern),
    };
    tag.maybe("level", check.level.map(|level| level.name()))
        .unless("exists", check.exists, true)
        .unless("within", &*span(check.within, fps), "0")
        .maybe("message", check.message.as_ref())
}

pub(super) fn check_signal(check: &CheckSignal, fps: u32) -> Tag {
    let tag = match &check.signal {
        Signal::Sound { path } => Tag::new("CheckSound").maybe("path", path.as_ref()),
        Signal::Message { type_name, property, conditions, tolerance } => {
            let tag = Tag::new("CheckMessage").with("type", type_name).maybe("property", property.as_ref());
            conditions.iter().fold(tag, condition).unless("tolerance", *tolerance, 0.0)
        }
    };
    (check.counts.iter().fold(tag, condition))
        .unless("within", &*span(check.within, fps), "0")
        .maybe("message", check.message.as_ref())
}

pub(super) fn selection(tag: Tag, selection: &StateSelection) -> Tag {
    (selection.root.iter().fold(tag, locator))
        .list("components", &selection.components)
        .list("exclude", &selection.exclude)
        .maybe("precision", selection.precision)
}

pub(super) fn snapshot(name: &str, kind: SnapshotKind, covered: &StateSelection) -> Tag {
    let tag = Tag::new("Snapshot").with("name", name);
    selection(tag.maybe("kind", (kind == SnapshotKind::Layers).then_some("layers")), covered)
}

pub(super) fn screenshot(screenshot: &Screenshot) -> Tag {
    let tag = Tag::new("Screenshot").with("name", &screenshot.name);
    let tag = match &screenshot.region {
        Region::Window => tag,
        Region::Rectangle(rectangle) => tag.with("region", joined(rectangle, ", ")),
        Region::Object(object) => locator(tag, object),
    };
    let masks = screenshot.mask.iter().map(|mask| match mask {
        Mask::Rectangle(rectangle) => joined(rectangle, ", "),
        Mask::Objects(objects) => tag_or_type(objects),
    });
    let tag = tag.unless("mask", joined(masks, "; "), String::new());
    match screenshot.compare {
        Comparison::Pixels { tolerance, outliers } => {
            tag.unless("tolerance", tolerance, defaults::SCREENSHOT_TOLERANCE).unless("outliers", outliers, 0)
        }
        Comparison::Histogram { tolerance, distance } => tag
            .with("compare", "histogram")
            .unless("tolerance", tolerance, defaults::SCREENSHOT_TOLERANCE)
            .unless("distance", distance, defaults::HISTOGRAM_DISTANCE),
    }
}

pub(super) fn baseline(baseline: &Baseline, fps: u32) -> Tag {
    Tag::new("Baseline")
        .unless("name", baseline.name.as_str(), Baseline::DEFAULT_NAME)
        .maybe("every", baseline.every.map(|every| span(every, fps)))
        .list("components", &baseline.components)
        .list("exclude", &baseline.exclude)
        .unless("strict", baseline.strict, false)
        .unless("looks", baseline.looks, true)
        .unless("sounds", baseline.sounds, true)
}

pub(super) fn checksums(list: &Checksums, fps: u32) -> Tag {
    // The values show their own width.
    let bytes = if list.values.is_empty() { list.bytes } else { Checksums::DEFAULT_BYTES };
    Tag::new("Checksums")
        .with("every", span(list.every, fps))
        .unless("bytes", bytes, Checksums::DEFAULT_BYTES)
        .text(&lists::checksums(&list.values, list.bytes))
}
