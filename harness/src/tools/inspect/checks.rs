//! The state as `<Check>` lines that hold when they are pasted into the replay.

use std::collections::HashSet;

use quick_xml::Writer;
use quick_xml::events::attributes::Attribute;
use quick_xml::events::{BytesComment, BytesStart, Event};
use quick_xml::name::QName;
use retake_format::model::{Locator, Replay, StripId};
use retake_protocol::{ComponentState, ObjectState};

use super::filter::Selection;
use crate::base::text::is_unsafe;
use crate::judge::action::may_wait;

type Attributes = Vec<(&'static str, String)>;

/// A piece of XML, led by a comment that says where it goes. Empty if nothing can be checked.
pub(crate) fn checks(selection: &Selection<'_>, frame: u64, replay: &Replay, peer: Option<&str>) -> String {
    let checks = holding(selection, frame);
    if checks.is_empty() {
        return String::new();
    }
    let comment =
        |text: String| Event::Comment(BytesComment::new(&text).expect("it holds no `-->`").into_owned());
    let mut events = Vec::new();
    if replay.strip(StripId::ROOT).iter().any(|event| may_wait(&event.action)) {
        events.push(comment(format!(
            " Paste single checks where the replay has come this far. To pin frame {frame} itself, paste\n     \
             all of this at the top of the replay: the last line lets the rest start at frame 0. "
        )));
        // A wait stops the clock that `frame` counts on, so these need a strip with a clock of its own.
        let strip = BytesStart::new("EventStrip");
        events.extend([Event::Start(strip.clone()), element("Wait", &[("duration", frame.to_string())])]);
        events.extend(played_by(peer, None, &checks));
        events.push(Event::End(strip.to_end().into_owned()));
        events.push(element("Wait", &[("frame", "0".into()), ("duration", "0".into())]));
    } else if peer.is_some() {
        events.push(comment(" Paste this at the end of the replay, with any of its checks. ".into()));
        events.extend(played_by(peer, Some(frame), &checks));
    } else {
        events.push(comment(" Paste any of these at the end of the replay. ".into()));
        let timed = |check: &Attributes| [&[("frame", frame.to_string())], &check[..]].concat();
        events.extend(checks.iter().map(|check| element("Check", &timed(check))));
    }
    written(events)
}

/// The checks alone, one to a line, for where the replay has just come to this frame.
pub(crate) fn untimed(selection: &Selection<'_>, frame: u64, peer: Option<&str>) -> String {
    let line = |check: &Attributes| {
        let lines = written(played_by(peer, None, std::slice::from_ref(check)));
        String::from_iter(lines.lines().map(str::trim_start)) + "\n"
    };
    holding(selection, frame).iter().map(line).collect()
}

/// The checks, inside an `<On>` that starts on `frame` if they are a peer's.
fn played_by(peer: Option<&str>, frame: Option<u64>, checks: &[Attributes]) -> Vec<Event<'static>> {
    let checks = checks.iter().map(|check| element("Check", check));
    let Some(peer) = peer else { return checks.collect() };
    let frame = frame.map(|frame| frame.to_string());
    let on = BytesStart::new("On")
        .with_attributes(frame.as_deref().map(|frame| ("frame", frame)).into_iter().chain([("peer", peer)]));
    let end = Event::End(on.to_end().into_owned());
    [Event::Start(on)].into_iter().chain(checks).chain([end]).collect()
}

fn holding(selection: &Selection<'_>, frame: u64) -> Vec<Attributes> {
    let mut seen = HashSet::new();
    // At frame 0 such a check would wait for frame 1, where it may no longer hold.
    let needs_layout = |check: &Attributes| check.iter().any(|(name, _)| ["text", "visible"].contains(name));
    let possible = attributes(selection).into_iter().filter(|check| frame > 0 || !needs_layout(check));
    possible.filter(|check| fits_xml(check) && seen.insert(check.clone())).collect()
}

fn written(events: Vec<Event<'_>>) -> String {
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    events.into_iter().try_for_each(|event| writer.write_event(event)).expect("a vector takes any bytes");
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

/// XML 1.0 has no way to write some characters.
fn fits_xml(check: &Attributes) -> bool {
    let is_forbidden =
        |c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    check.iter().all(|(_, value)| !value.contains(is_forbidden))
}

/// An element whose values a replay reads back unchanged, and which is safe to print on a terminal.
fn element(name: &'static str, attributes: &[(&'static str, String)]) -> Event<'static> {
    let mut element = BytesStart::new(name);
    for (name, value) in attributes {
        // A replay would take `${` for a parameter. An apostrophe needs no escape, and reads better without.
        let escaped = quick_xml::escape::escape(value.replace("${", "$${")).replace("&apos;", "'");
        let spell = |c: char| if is_unsafe(c) { format!("&#{};", u32::from(c)) } else { c.into() };
        element.push_attribute(Attribute {
            key: QName(name),
            value: escaped.chars().map(spell).collect::<String>().into(),
        });
    }
    Event::Empty(element)
}

/// Unless the user asked for more, only what is the game's own: its states, texts and types.
fn attributes(selection: &Selection<'_>) -> Vec<Attributes> {
    let is_wanted = |value: &&&ComponentState| value.own || selection.is_narrowed;
    let mut checks = Vec::new();
    for (name, value) in &selection.states {
        checks.push(vec![("state", name.clone()), ("equals", value.clone())]);
    }
    for resource in selection.resources.iter().filter(is_wanted) {
        checks.extend(of_value(&[], "resource", resource));
    }
    let of_text = |object: &ObjectState| {
        let text = Locator::normalise_text(object.text.as_deref().filter(|_| object.visible)?);
        (!text.is_empty()).then(|| vec![("text", text), ("exists", "true".into())])
    };
    // An overview has its texts apart from its objects.
    checks.extend(selection.state.objects.iter().filter(|_| selection.is_overview).filter_map(of_text));
    for shown in &selection.objects {
        checks.extend(of_text(shown.object));
        let Some(locator) = shown.object.locator.as_ref().map(|locator| Vec::from_iter(locator.attributes()))
        else {
            continue;
        };
        if !shown.object.visible {
            checks.push([locator.clone(), vec![("visible", "false".into())]].concat());
        }
        for component in shown.components.iter().filter(is_wanted) {
            checks.extend(of_value(&locator, "component", component));
        }
    }
    checks
}

fn of_value(
    locator: &[(&'static str, String)],
    role: &'static str,
    value: &ComponentState,
) -> Vec<Attributes> {
    let subject = [locator, &[(role, value.name.clone())]].concat();
    if value.fields.is_empty() && value.reflected {
        return vec![[subject, vec![("exists", "true".into())]].concat()];
    }
    let checks = value.fields.iter().filter(|field| field.checkable).map(|field| {
        let property = (!field.path.is_empty()).then(|| ("property", field.path.clone()));
        subject.iter().cloned().chain(property).chain([("equals", field.value.clone())]).collect()
    });
    checks.collect()
}
