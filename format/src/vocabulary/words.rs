//! The vocabulary's words, for completing what somebody types.

use super::{Kind, ROLES, element, elements};
use crate::input::{MouseButton, PadAxis, PadButton};
use crate::keys::KeyCode;

/// An element's or an attribute's name, and a sentence about it.
pub type Term = (&'static str, &'static str);

/// The elements that a replay may hold.
pub fn element_terms() -> Vec<Term> {
    let of_suites = |name: &str| match element("Suite").map(|suite| suite.content) {
        Some(super::Content::Only(names)) => names.contains(&name) && !super::REPLAY_HEAD.contains(&name),
        _ => false,
    };
    let in_replays =
        elements().filter(|spec| !["Suite", "Replay"].contains(&spec.name) && !of_suites(spec.name));
    in_replays.map(|spec| (spec.name, spec.about)).collect()
}

/// The attributes of the element with this name, those that say when it starts last.
pub fn attribute_terms(name: &str) -> Vec<Term> {
    let attributes = element(name).into_iter().flat_map(|spec| spec.attributes());
    let mut terms = Vec::from_iter(attributes.map(|attribute| (attribute.name, attribute.about)));
    terms.sort_by_key(|(name, _)| ["frame", "delay"].contains(name));
    terms
}

/// The words that an attribute's value may be, if it has a list of them.
pub fn value_words(name: &str, attribute: &str) -> Vec<&'static str> {
    fn names<T>(controls: &[(&'static str, T)]) -> Vec<&'static str> {
        controls.iter().map(|(name, _)| *name).collect()
    }
    let known = element(name).and_then(|spec| spec.attributes().find(|known| known.name == attribute));
    match known.map(|known| known.kind) {
        Some(Kind::Flag) => vec!["true", "false"],
        Some(Kind::TimeOrRest) => vec!["rest", "always"],
        Some(Kind::Key) => KeyCode::words().collect(),
        Some(Kind::MouseButton) => names(MouseButton::NAMED),
        Some(Kind::PadButton) => names(PadButton::NAMED),
        Some(Kind::PadAxis) => names(PadAxis::NAMED),
        Some(Kind::Role) => ROLES.to_vec(),
        Some(Kind::Choice(choices)) => choices.to_vec(),
        _ => Vec::new(),
    }
}
