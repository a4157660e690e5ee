//! Putting other times into a replay's own file.

use std::collections::BTreeMap;

use super::{
    Splice, apply, end_of_attributes, indent_before, line_end, remove_all_but_comments, remove_attribute,
    set_attribute, set_text,
};
use crate::model::{Action, Event, Replay, StripId};
use crate::source::Place;
use crate::xml::{self, Element};
use crate::{packed, write};

/// The bytes of the file that `old` was read from, changed so that it reads as `new`.
///
/// The two may differ only in their times. An attribute that keeps its value keeps its spelling too. Where an included
/// strip differs, its events are written out in the place of the include.
pub fn retime(original: &[u8], old: &Replay, new: &Replay) -> Result<Vec<u8>, String> {
    if packed::is_packed(original) {
        return Ok(packed::pack(new));
    }
    let written = |replay: &Replay, event| write::element(event, replay.settings.fps);
    let own =
        || old.events().zip(new.events()).filter(|(before, _)| before.place.file == old.settings.place.file);
    let mut includes = BTreeMap::from_iter(
        own().filter_map(|(event, _)| Some((event.place, changed_include(event, old, new)?))),
    );
    let changed = own().filter(|(before, after)| before != after);
    let mut changes = BTreeMap::from_iter(
        changed.map(|(before, after)| (before.place, [written(old, before), written(new, after)])),
    );
    changes.insert(old.settings.place, [old, new].map(|replay| write::root(&replay.settings)));

    let mut decoded = xml::decode(original);
    let root = decoded.error.take().map_or_else(|| xml::parse(&decoded.text), Err);
    let root = root.map_err(|error| error.message)?;
    let (mut open, mut splices) = (vec![&root], Vec::new());
    while let Some(element) = open.pop() {
        let place = Place { line: element.line, column: element.column, ..old.settings.place };
        if let Some([before, after]) = changes.remove(&place) {
            splices.extend(turn(&decoded.text, element, &before, &after));
        }
        if let Some(strip) = includes.remove(&place) {
            splices.extend(write_out(&decoded.text, element, &write::strip(new, strip, false)));
        }
        open.extend(&element.children);
    }
    if !changes.is_empty() || !includes.is_empty() {
        return Err("the file has changed since it was read".to_owned());
    }
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    Ok(apply(original, &decoded, &splices))
}

/// `before` and `after` are what the writer makes of `element` now, and is to make of it.
fn turn(text: &str, element: &Element, before: &Element, after: &Element) -> Vec<Splice> {
    let is_new = |attribute: &&xml::Attribute| {
        before.attribute(&attribute.name).is_none_or(|old| old.value != attribute.value)
    };
    let set = after
        .attributes
        .iter()
        .filter(is_new)
        .map(|attribute| set_attribute(text, element, &attribute.name, &attribute.value));
    let gone = before.attributes.iter().filter(|attribute| after.attribute(&attribute.name).is_none());
    let removed =
        gone.filter_map(|attribute| Some(remove_attribute(text, element.attribute(&attribute.name)?)));
    let lists = (before.text != after.text).then(|| set_text(text, element, &after.text));
    set.chain(removed).chain(lists.into_iter().flatten()).collect()
}

/// The strip that an event of `old` includes, if anything in it is otherwise in `new`.
pub fn changed_include(event: &Event, old: &Replay, new: &Replay) -> Option<StripId> {
    fn differs(strip: StripId, old: &Replay, new: &Replay) -> bool {
        let mut inner = old.strip(strip).iter().filter_map(|event| event.children);
        old.strip(strip) != new.strip(strip) || inner.any(|inner| differs(inner, old, new))
    }
    let is_include = matches!(event.action, Action::Strip { include: Some(_), .. });
    event.children.filter(|strip| is_include && differs(*strip, old, new))
}

/// Makes an include an ordinary strip of these events. Comments among its parameters stay.
fn write_out(text: &str, include: &Element, events: &[Element]) -> Vec<Splice> {
    let (line_end, indent) = (line_end(text), indent_before(text, include.tag.start).unwrap_or_default());
    let printed = String::from_iter(events.iter().map(xml::print));
    let body = String::from_iter(printed.lines().map(|line| format!("{line_end}{indent}  {line}")));
    let end = include.tag.end;
    let mut splices =
        Vec::from_iter(include.attribute("include").map(|attribute| remove_attribute(text, attribute)));
    splices.push(match text[include.tag.clone()].ends_with("/>") {
        true => {
            (end_of_attributes(text, include)..end, format!(">{body}{line_end}{indent}</{}>", include.name))
        }
        false => (end..end, body),
    });
    for param in &include.children {
        splices.push((text[..param.tag.start].trim_end().len()..param.tag.end, String::new()));
        if !text[param.tag.clone()].ends_with("/>") {
            splices.extend(remove_all_but_comments(text, param));
        }
    }
    splices
}
