//! The attributes that name objects and values.

use super::fields::Fields;
use super::values::{self, Read, ValueError};
use crate::model::{Locator, Subject, TagPattern};
use crate::vocabulary::ROLES;

pub(super) const FINDERS: &[&str] = &["tag", "text", "text-matches", "role", "with"];

/// The names of the attributes that find an object: [`FINDERS`], and then the index.
pub(super) type LocatorNames = [&'static str; 6];
const OF_OBJECT: LocatorNames = ["tag", "text", "text-matches", "role", "with", "index"];
pub(super) const OF_DESTINATION: LocatorNames =
    ["to-tag", "to-text", "to-text-matches", "to-role", "to-with", "to-index"];

pub(super) fn locator(fields: &mut Fields) -> Option<Locator> {
    locator_by(fields, OF_OBJECT)
}

pub(super) fn locator_by(fields: &mut Fields, names: LocatorNames) -> Option<Locator> {
    let [by_tag, by_text, by_pattern, by_role, by_type, by_index] = names;
    if fields.any_of(&names[..FINDERS.len()]).is_none() {
        let reason = format!("picks among the objects that `{by_tag}`, `{by_text}` or `{by_type}` finds");
        fields.forbid(by_index, &reason, None);
        return None;
    }
    if fields.has(by_text) {
        fields.forbid(by_pattern, &format!("cannot be combined with `{by_text}`"), None);
    }
    let role = |text: &str| {
        let roles = Vec::from_iter(ROLES.iter().map(|role| (*role, *role)));
        values::choice(text, &roles, "a role of a widget").map(str::to_owned)
    };
    Some(Locator {
        tag: fields.get(by_tag, tag),
        text: fields.get(by_text, |text| Ok(Locator::normalise_text(text))),
        with: fields.get(by_type, values::list).unwrap_or_default(),
        index: fields.get(by_index, |text| values::whole(text, 0..=u32::MAX)),
        text_matches: fields.get(by_pattern, values::pattern),
        role: fields.get(by_role, role),
    })
}

/// An item of a list: a tag, or a component as `[Type]`.
pub(super) fn tag_or_type(item: &str) -> Read<Locator> {
    Ok(match item.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(name) => Locator { with: vec![values::name(name)?], ..Locator::default() },
        None => Locator { tag: Some(tag(item)?), ..Locator::default() },
    })
}

fn tag(text: &str) -> Read<TagPattern> {
    TagPattern::parse(&values::filled(text)?).ok_or_else(|| {
        ValueError::new("has an empty part").help("write \\/ for a slash that is part of a tag")
    })
}

/// `None` when the element names no subject, which has then been reported.
pub(super) fn subject(fields: &mut Fields) -> Option<Subject> {
    let Some(global) = fields.any_of(&["resource", "state"]) else {
        return of_object(fields);
    };
    for &other in FINDERS.iter().chain(&["index", "component", "state"]) {
        if other != global {
            fields.forbid(
                other,
                &format!("cannot be combined with `{global}`"),
                Some("use an element for each"),
            );
        }
    }
    let name = fields.get(global, values::name).unwrap_or_default();
    if global == "state" {
        fields.forbid("property", "cannot be combined with `state`, which is taken as a whole", None);
        return Some(Subject::State(name));
    }
    Some(Subject::Resource { name, property: optional_name(fields, "property") })
}

fn of_object(fields: &mut Fields) -> Option<Subject> {
    let Some(locator) = locator(fields) else {
        let component = fields.get("component", values::name);
        let help = component.map(|name| format!("with=\"{name}\" finds the object that has this component"));
        fields.lacks("an object (`tag`, `text` or `with`), a `resource` or a `state`", help.as_deref());
        return None;
    };
    Some(match (optional_name(fields, "component"), optional_name(fields, "property")) {
        (None, None) => Subject::Object(locator),
        (component, property) => Subject::Component { locator, component, property },
    })
}

/// It is `Some` whenever the attribute is there, so that the kind of subject never depends on a value.
fn optional_name(fields: &mut Fields, name: &str) -> Option<String> {
    fields.has(name).then(|| fields.get(name, values::name).unwrap_or_default())
}
