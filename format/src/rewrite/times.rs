//! Putting other times into a replay's own file.

use std::collections::BTreeMap;

use super::{Splice, apply, remove_attribute, set_attribute, set_text};
use crate::model::Replay;
use crate::xml::{self, Element};
use crate::{packed, write};

/// The bytes of the file that `old` was read from, changed so that it reads as `new`.
///
/// The two may differ only in the times of the events of that file. An attribute that keeps its value keeps its
/// spelling too.
pub fn retime(original: &[u8], old: &Replay, new: &Replay) -> Result<Vec<u8>, String> {
    if packed::is_packed(original) {
        return Ok(packed::pack(new));
    }
    let written = |replay: &Replay, event| write::element(event, replay.settings.fps);
    let changed = old.events().zip(new.events()).filter(|(before, after)| before != after);
    let mut changes = BTreeMap::from_iter(
        changed.map(|(before, after)| (before.place, [written(old, before), written(new, after)])),
    );
    changes.insert(old.settings.place, [old, new].map(|replay| write::root(&replay.settings)));

    let mut decoded = xml::decode(original);
    let root = decoded.error.take().map_or_else(|| xml::parse(&decoded.text), Err);
    let root = root.map_err(|error| error.message)?;
    let (mut open, mut splices) = (vec![&root], Vec::new());
    while let Some(element) = open.pop() {
        let place = crate::source::Place { line: element.line, column: element.column, ..old.settings.place };
        if let Some([before, after]) = changes.remove(&place) {
            splices.extend(turn(&decoded.text, element, &before, &after));
        }
        open.extend(&element.children);
    }
    if !changes.is_empty() {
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
    let set =
        after.attributes.iter().filter(is_new).map(|it| set_attribute(text, element, &it.name, &it.value));
    let gone = before.attributes.iter().filter(|it| after.attribute(&it.name).is_none());
    let removed = gone.filter_map(|it| Some(remove_attribute(text, element.attribute(&it.name)?)));
    let lists = (before.text != after.text).then(|| set_text(text, element, &after.text));
    set.chain(removed).chain(lists.into_iter().flatten()).collect()
}
