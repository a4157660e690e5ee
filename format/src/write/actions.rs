//! The element of each event.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::tag::{Tag, joined, seconds, span};
use super::{checks, lists};
use crate::defaults;
use crate::input::{MouseButton, ScrollUnit};
use crate::model::{Action, Channel, Drag, Gripper, KeyPress, PointerTarget};

/// `holds` says that events inside it set its duration.
pub(super) fn action(action: &Action, holds: bool, fps: u32) -> Tag {
    let lasting = |tag: Tag, duration: &u64| if holds { tag } else { tag.unless("duration", *duration, 1) };
    match action {
        Action::Strip { repeat, .. } => Tag::new("EventStrip").unless("repeat", *repeat, 1),
        Action::Parallel => Tag::new("Parallel"),
        Action::Wait { duration } => Tag::new("Wait").with("duration", duration),
        Action::Key(press) => {
            let keys = joined(press.keys.iter().map(|key| key.short_name()), "+");
            layout(lasting(Tag::new("Key").with("key", keys), &press.duration), press)
        }
        Action::Type { text } => Tag::new("Type").with("text", text),
        Action::Move { target, duration, within } => {
            aim(Tag::new("Move"), target, *within, fps).unless("duration", *duration, 1)
        }
        Action::Mouse { button, position, duration } => {
            let tag = Tag::new("Mouse").unless("button", *button, MouseButton::Left);
            lasting(pair(tag, ["x", "y"], *position), duration)
        }
        Action::Click { target, button, count, within } => aim(Tag::new("Click"), target, *within, fps)
            .unless("button", *button, MouseButton::Left)
            .unless("count", *count, 1),
        Action::Scroll { delta, unit, duration } => {
            lasting(scroll_unit(motion(Tag::new("Scroll"), *delta), *unit), duration)
        }
        Action::Look { delta, duration } => lasting(motion(Tag::new("Look"), *delta), duration),
        Action::Touch { id, from, to, cancelled, duration } => {
            let tag = pair(Tag::new("Touch").unless("id", *id, 0), ["x", "y"], Some(*from));
            lasting(pair(tag, ["to-x", "to-y"], *to).unless("cancelled", *cancelled, false), duration)
        }
        Action::PadButton { pad, button, value, duration } => {
            lasting(of_pad("PadButton", *pad).with("button", button).unless("value", *value, 1.0), duration)
        }
        Action::PadAxis { pad, axis, value, duration } => {
            lasting(of_pad("PadAxis", *pad).with("axis", axis).with("value", value), duration)
        }
        Action::PadButtonCode { pad, code, value, duration } => {
            lasting(of_pad("PadButton", *pad).with("button", code).unless("value", *value, 1.0), duration)
        }
        Action::PadAxisCode { pad, code, value, duration } => {
            lasting(of_pad("PadAxis", *pad).with("axis", code).with("value", value), duration)
        }
        Action::Path { channel, samples } => {
            let pairs = channel.pad().is_none();
            path(*channel).text(&lists::samples(samples, pairs))
        }
        Action::PointerLeave => Tag::new("PointerLeave"),
        Action::Focus { focused } => Tag::new("Focus").with("focused", focused),
        Action::Resize { size, scale } => {
            Tag::new("Resize").with("window", joined(size, "x")).maybe("scale", *scale)
        }
        Action::PadConnection { pad, connected } => {
            of_pad("PadConnection", *pad).with("connected", connected)
        }
        Action::Check(check) => checks::check("Check", check, 0, fps),
        Action::Until(check) => checks::check("Until", check, defaults::patience(fps), fps),
        Action::If(check) => checks::check("If", check, 0, fps),
        Action::CheckLayout(check) => checks::check_layout(check, fps),
        Action::CheckLeaks(check) => checks::check_leaks(check, fps),
        Action::Drag(drag) => carrying(drag, fps),
        Action::Remember { name, subject } => {
            checks::subject(Tag::new("Remember").with("name", name), subject)
        }
        Action::CheckLog(check) => checks::check_log(check, fps),
        Action::CheckExit { code, within, message } => {
            patient(Tag::new("CheckExit").unless("code", *code, 0), *within, fps)
                .maybe("message", message.as_ref())
        }
        Action::Snapshot { name, kind, selection } => checks::snapshot(name, *kind, selection),
        Action::CheckHash { selection, equals } => {
            checks::selection(Tag::new("CheckHash"), selection).unless("equals", equals.as_str(), "")
        }
        Action::Screenshot(screenshot) => checks::screenshot(screenshot),
        Action::Baseline(baseline) => checks::baseline(baseline, fps),
        Action::Checksums(list) => checks::checksums(list, fps),
        Action::Checksums2(list) => checks::checksums(list, fps).with("version", 2),
        Action::Watch { name, subject } => {
            checks::subject(Tag::new("Watch").maybe("name", name.as_ref()), subject)
        }
        Action::Seed { value, stream } => {
            Tag::new("Seed").with("value", value).maybe("stream", stream.as_ref())
        }
        Action::Delta { step, duration } => {
            lasting(Tag::new("Delta").with("seconds", seconds(*step)), duration)
        }
        Action::Deltas { nanos } => Tag::new("Deltas").text(&lists::steps(nanos)),
        Action::Set { subject, value } => checks::subject(Tag::new("Set"), subject).with("value", value),
        Action::Send { type_name, ron } => with_ron(Tag::new("Send").with("type", type_name), ron),
        Action::TouchObject(touch) => {
            let target = PointerTarget::Object { locator: Box::new(touch.locator.clone()), at: touch.at };
            let tag = aim(Tag::new("Touch").unless("id", touch.id, 0), &target, touch.within, fps);
            lasting(
                pair(tag, ["to-x", "to-y"], touch.to).unless("cancelled", touch.cancelled, false),
                &touch.duration,
            )
        }
        Action::Clipboard { text } => Tag::new("Clipboard").with("text", text),
        Action::CheckClipboard(check) => checks::check_clipboard(check, fps),
        Action::Drop { path } => Tag::new("Drop").with("path", path),
        Action::CloseWindow => Tag::new("CloseWindow"),
        Action::Compose { text, within } => patient(Tag::new("Compose").with("text", text), *within, fps),
        Action::CheckSignal(check) => checks::check_signal(check, fps),
        Action::Call(call) => {
            let tag =
                Tag::new("Call").with("name", &call.name).unless("within", &*span(call.within, fps), "0");
            with_ron(tag.maybe("message", call.message.as_ref()), &call.ron)
        }
        Action::Restart { date } => Tag::new("Restart").maybe("date", *date),
        Action::On { peer } => Tag::new("On").with("peer", peer),
        Action::Network(network) => Tag::new("Network")
            .maybe("between", network.between.as_ref().map(|pair| pair.join(", ")))
            .maybe("latency", network.latency)
            .maybe("jitter", network.jitter)
            .maybe("loss", network.loss)
            .maybe("duplicate", network.duplicate)
            .maybe("reorder", network.reorder),
        Action::CheckSame(check) => checks::check_same(check, fps),
        Action::Kill => Tag::new("Kill"),
    }
}

fn with_ron(tag: Tag, ron: &str) -> Tag {
    tag.text(if ron == defaults::UNIT_RON { "" } else { ron })
}

fn layout(tag: Tag, press: &KeyPress) -> Tag {
    tag.maybe("logical", press.logical.as_ref())
        .maybe("text", press.text.as_ref())
        .maybe("released-as", press.released_as.as_ref())
        .unless("repeats", joined(&press.repeats, " "), String::new())
}

fn pair(tag: Tag, names: [&str; 2], values: Option<[f32; 2]>) -> Tag {
    tag.maybe(names[0], values.map(|[x, _]| x)).maybe(names[1], values.map(|[_, y]| y))
}

fn aim(tag: Tag, target: &PointerTarget, within: u64, fps: u32) -> Tag {
    let tag = place(tag, "", target);
    if target.locator().is_some() { patient(tag, within, fps) } else { tag }
}

/// Each attribute's name begins with `prefix`.
fn place(tag: Tag, prefix: &str, target: &PointerTarget) -> Tag {
    let named = |name: &str| format!("{prefix}{name}");
    match target {
        PointerTarget::Point(point) => pair(tag, [&named("x"), &named("y")], Some(*point)),
        PointerTarget::Object { locator, at } => (locator.attributes())
            .fold(tag, |tag, (name, value)| tag.with(&named(name), value))
            .unless(&named("at"), joined(at, ", "), joined(defaults::CENTRE, ", ")),
    }
}

fn carrying(drag: &Drag, fps: u32) -> Tag {
    let way = |tag: Tag| place(place(tag, "", &drag.from), "to-", &drag.to);
    let tag = match drag.gripper {
        Gripper::Button(button) => way(Tag::new("Drag")).unless("button", button, MouseButton::Left),
        Gripper::Finger { id, cancelled } => {
            way(Tag::new("Touch").unless("id", id, 0)).unless("cancelled", cancelled, false)
        }
    };
    let tag = tag.unless("duration", drag.duration, Drag::USUAL_DURATION);
    if drag.from.locator().or(drag.to.locator()).is_some() { patient(tag, drag.within, fps) } else { tag }
}

fn patient(tag: Tag, within: u64, fps: u32) -> Tag {
    tag.unless("within", span(within, fps), span(defaults::patience(fps), fps))
}

/// One of the two must be written, even if both are 0.
fn motion(tag: Tag, [dx, dy]: [f32; 2]) -> Tag {
    let tag = tag.unless("dx", dx, 0.0);
    if dx.to_bits() == 0 { tag.with("dy", dy) } else { tag.unless("dy", dy, 0.0) }
}

fn scroll_unit(tag: Tag, unit: ScrollUnit) -> Tag {
    tag.maybe("unit", (unit == ScrollUnit::Pixels).then_some("pixels"))
}

fn of_pad(name: &str, pad: u8) -> Tag {
    Tag::new(name).unless("pad", pad, 0)
}

fn path(channel: Channel) -> Tag {
    match channel {
        Channel::Pointer => Tag::new("MovePath"),
        Channel::Look => Tag::new("LookPath"),
        Channel::Scroll(unit) => scroll_unit(Tag::new("ScrollPath"), unit),
        Channel::Touch(id) => Tag::new("TouchPath").unless("id", id, 0),
        Channel::PadAxis(pad, axis) => of_pad("PadAxisPath", pad).with("axis", axis),
        Channel::PadButton(pad, button) => of_pad("PadButtonPath", pad).with("button", button),
        Channel::PadAxisCode(pad, code) => of_pad("PadAxisPath", pad).with("axis", code),
        Channel::PadButtonCode(pad, code) => of_pad("PadButtonPath", pad).with("button", code),
    }
}
