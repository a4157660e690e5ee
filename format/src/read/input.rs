//! The events of devices, as people write them.

use super::fields::Fields;
use super::subjects::{OF_DESTINATION, locator, locator_by};
use super::values::{self, Read, ValueError};
use crate::defaults;
use crate::input::{MouseButton, PadAxis, PadButton, ScrollUnit};
use crate::model::{Action, Channel, Drag, Gripper, KeyPress, MAX_FRAMES, ObjectTouch, PointerTarget};

/// The duration of an input that may hold events instead.
pub(super) fn duration(fields: &mut Fields) -> u64 {
    if !fields.element.children.is_empty() {
        let help = "remove it, or put a <Wait> inside";
        fields.forbid(
            "duration",
            "cannot be combined with events inside: it lasts until they end",
            Some(help),
        );
    }
    fields.time("duration").unwrap_or(1)
}

pub(super) fn key(fields: &mut Fields) -> Action {
    let duration = duration(fields);
    // The release is known only when it depends on neither events inside nor a parameter.
    let written = fields.element.attribute("duration").is_none_or(|written| !written.value.contains("${"));
    let release = if written && fields.element.children.is_empty() { duration } else { MAX_FRAMES };
    Action::Key(Box::new(KeyPress {
        keys: fields.get("key", values::chord).unwrap_or_default(),
        duration,
        logical: fields.get("logical", values::filled),
        text: fields.string("text"),
        released_as: fields.get("released-as", values::filled),
        repeats: fields.get("repeats", |text| repeats(text, release)).unwrap_or_default(),
    }))
}

fn repeats(text: &str, duration: u64) -> Read<Vec<u64>> {
    let frames = text.split_whitespace().map(values::any_u64).collect::<Read<Vec<_>>>();
    match frames {
        Ok(frames) if !frames.is_sorted() => Err(ValueError::new("is not in rising order")),
        Ok(frames) if frames.last() > Some(&duration) => {
            Err(ValueError::new("goes on after the key's release"))
        }
        Ok(frames) => Ok(frames),
        Err(_) => Err(ValueError::new("is not a list of frames").help("write it like 30 32 34")),
    }
}

pub(super) fn glide(fields: &mut Fields) -> Action {
    let (target, within) = target(fields);
    Action::Move { target, duration: fields.time("duration").unwrap_or(1), within }
}

pub(super) fn mouse(fields: &mut Fields) -> Action {
    Action::Mouse { button: mouse_button(fields), position: point(fields), duration: duration(fields) }
}

pub(super) fn click(fields: &mut Fields) -> Action {
    let (target, within) = target(fields);
    let count = fields.get("count", |text| values::whole(text, 1..=u32::MAX)).unwrap_or(1);
    Action::Click { target, button: mouse_button(fields), count, within }
}

/// Where the pointer goes, and how long it waits to go there.
fn target(fields: &mut Fields) -> (PointerTarget, u64) {
    let target = place(fields);
    if target.locator().is_none() {
        fields.forbid("within", "applies to an object", None);
        return (target, 0);
    }
    (target, fields.patience())
}

fn place(fields: &mut Fields) -> PointerTarget {
    if let Some(locator) = locator(fields) {
        for name in ["x", "y"] {
            let help = "for a place in the object's box, use at=\"0.75, 0.5\"";
            fields.forbid(name, "cannot be combined with an object", Some(help));
        }
        let at = fields.get("at", |text| values::numbers(text, "0.75, 0.5")).unwrap_or(defaults::CENTRE);
        return PointerTarget::Object { locator: Box::new(locator), at };
    }
    let point = point(fields);
    match point {
        Some(_) => fields.forbid("at", "applies to an object", None),
        None => fields.lacks("an object (`tag`, `text` or `with`), or `x` and `y`", None),
    }
    PointerTarget::Point(point.unwrap_or_default())
}

/// The object on which a drag or a swipe ends, if it ends on one.
fn destination(fields: &mut Fields) -> Option<PointerTarget> {
    let Some(locator) = locator_by(fields, OF_DESTINATION) else {
        fields.forbid("to-at", "applies to an object", None);
        return None;
    };
    for name in ["to-x", "to-y"] {
        let help = "for a place in the object's box, use to-at=\"0.75, 0.5\"";
        fields.forbid(name, "cannot be combined with an object to end on", Some(help));
    }
    let at = fields.get("to-at", |text| values::numbers(text, "0.75, 0.5")).unwrap_or(defaults::CENTRE);
    Some(PointerTarget::Object { locator: Box::new(locator), at })
}

pub(super) fn drag(fields: &mut Fields) -> Action {
    let to = destination(fields).unwrap_or_else(|| {
        if !fields.has("to-x") || !fields.has("to-y") {
            fields
                .lacks("an object to end on (`to-tag`, `to-text` or `to-with`), or `to-x` and `to-y`", None);
        }
        PointerTarget::Point(pair(fields, ["to-x", "to-y"], [0.0; 2]).unwrap_or_default())
    });
    let gripper = Gripper::Button(mouse_button(fields));
    carrying(fields, to, gripper)
}

fn carrying(fields: &mut Fields, to: PointerTarget, gripper: Gripper) -> Action {
    let (from, duration) = (place(fields), fields.time("duration").unwrap_or(Drag::USUAL_DURATION));
    if duration == 0 {
        fields.forbid("duration", "must be one frame at least", None);
    }
    let has_object = from.locator().or(to.locator()).is_some();
    if !has_object {
        fields.forbid("within", "applies to an object", None);
    }
    let within = if has_object { fields.patience() } else { 0 };
    Action::Drag(Box::new(Drag { from, to, gripper, duration, within }))
}

fn point(fields: &mut Fields) -> Option<[f32; 2]> {
    if fields.has("x") != fields.has("y") {
        fields.lacks("both `x` and `y`", None);
    }
    pair(fields, ["x", "y"], [0.0; 2])
}

/// Two numbers, if either is given.
fn pair(fields: &mut Fields, names: [&str; 2], otherwise: [f32; 2]) -> Option<[f32; 2]> {
    fields.any_of(&names)?;
    Some([0, 1].map(|axis| fields.get(names[axis], values::number).unwrap_or(otherwise[axis])))
}

fn mouse_button(fields: &mut Fields) -> MouseButton {
    let read = |text: &str| {
        text.trim()
            .parse()
            .map(MouseButton::Other)
            .or_else(|_| values::choice(text, MouseButton::NAMED, "a mouse button"))
    };
    fields.get("button", read).unwrap_or(MouseButton::Left)
}

pub(super) fn scroll(fields: &mut Fields) -> Action {
    Action::Scroll { delta: motion(fields), unit: scroll_unit(fields), duration: duration(fields) }
}

pub(super) fn look(fields: &mut Fields) -> Action {
    Action::Look { delta: motion(fields), duration: duration(fields) }
}

fn motion(fields: &mut Fields) -> [f32; 2] {
    pair(fields, ["dx", "dy"], [0.0; 2]).unwrap_or_else(|| {
        fields.lacks("`dx` or `dy`", None);
        [0.0; 2]
    })
}

pub(super) fn scroll_unit(fields: &mut Fields) -> ScrollUnit {
    let units = [("lines", ScrollUnit::Lines), ("pixels", ScrollUnit::Pixels)];
    fields
        .get("unit", |text| values::choice(text, &units, "a unit of scrolling"))
        .unwrap_or(ScrollUnit::Lines)
}

pub(super) fn touch(fields: &mut Fields) -> Action {
    if !fields.element.children.is_empty() {
        for name in ["to-x", "to-y"].iter().chain(&OF_DESTINATION) {
            fields.forbid(name, "cannot be combined with events inside: a swipe needs a `duration`", None);
        }
    }
    let (id, cancelled) = (finger(fields), fields.get("cancelled", values::flag).unwrap_or(false));
    if let Some(to) = destination(fields) {
        return carrying(fields, to, Gripper::Finger { id, cancelled });
    }
    let ((target, within), duration) = (target(fields), duration(fields));
    match target {
        PointerTarget::Point(from) => {
            Action::Touch { id, from, to: pair(fields, ["to-x", "to-y"], from), cancelled, duration }
        }
        PointerTarget::Object { locator, at } => {
            if fields.has("to-x") != fields.has("to-y") {
                fields.lacks("both `to-x` and `to-y`, to swipe from an object", None);
            }
            if !fields.element.children.is_empty() {
                let help = "give it a `duration`, and put it in a <Parallel> with those events";
                fields.lacks(
                    "`x` and `y` to hold events, since it would have to wait for an object",
                    Some(help),
                );
            }
            let to = pair(fields, ["to-x", "to-y"], [0.0; 2]);
            Action::TouchObject(Box::new(ObjectTouch {
                id,
                locator: *locator,
                at,
                within,
                to,
                cancelled,
                duration,
            }))
        }
    }
}

pub(super) fn finger(fields: &mut Fields) -> u64 {
    fields.get("id", values::any_u64).unwrap_or(0)
}

pub(super) fn press_pad(fields: &mut Fields) -> Option<Action> {
    let value = fields.get("value", |text| values::number_in(text, 0.0..=1.0)).unwrap_or(1.0);
    Action::pad_hold(pad_button(fields), value, duration(fields))
}

pub(super) fn push_pad(fields: &mut Fields) -> Option<Action> {
    let value = fields.get("value", |text| values::number_in(text, -1.0..=1.0)).unwrap_or(0.0);
    Action::pad_hold(pad_axis(fields), value, duration(fields))
}

pub(super) fn pad(fields: &mut Fields) -> u8 {
    fields.get("pad", |text| values::whole(text, 0..=u8::MAX)).unwrap_or(0)
}

pub(super) fn pad_button(fields: &mut Fields) -> Channel {
    let pad = pad(fields);
    let read = |text: &str| match text.trim().parse() {
        Ok(number) => Ok(Channel::numbered_button(pad, number)),
        Err(_) => values::choice(text, PadButton::NAMED, "a button of a pad")
            .map(|button| Channel::PadButton(pad, button)),
    };
    fields.get("button", read).unwrap_or(Channel::PadButton(pad, PadButton::South))
}

pub(super) fn pad_axis(fields: &mut Fields) -> Channel {
    let pad = pad(fields);
    let read = |text: &str| match text.trim().parse() {
        Ok(number) => Ok(Channel::numbered_axis(pad, number)),
        Err(_) => {
            values::choice(text, PadAxis::NAMED, "an axis of a pad").map(|axis| Channel::PadAxis(pad, axis))
        }
    };
    fields.get("axis", read).unwrap_or(Channel::PadAxis(pad, PadAxis::LeftStickX))
}
