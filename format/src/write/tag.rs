//! Putting an element together, with defaults left out.

use std::fmt::Display;

use crate::escape::literal;
use crate::xml::{Attribute, Element};

pub(super) struct Tag(pub(super) Element);

impl Tag {
    pub(super) fn new(name: &str) -> Self {
        Self(Element { name: name.to_owned(), ..Element::default() })
    }

    pub(super) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0.attributes.push(Attribute::new(name, literal(&value.to_string())));
        self
    }

    pub(super) fn maybe(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.with(name, value))
    }

    /// Values are compared as text, which tells -0 from 0.
    pub(super) fn unless<T: Display>(self, name: &str, value: T, default: T) -> Self {
        self.maybe(name, Some(value.to_string()).filter(|value| *value != default.to_string()))
    }

    pub(super) fn list(self, name: &str, items: &[String]) -> Self {
        self.maybe(name, (!items.is_empty()).then(|| items.join(", ")))
    }

    pub(super) fn text(mut self, text: &str) -> Self {
        self.0.text = literal(text);
        self
    }

    /// Moves in the attributes of another, ahead of its own.
    pub(super) fn led_by(mut self, lead: Self) -> Self {
        self.0.attributes.splice(..0, lead.0.attributes);
        self
    }
}

pub(super) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Whole seconds where that is exact, and otherwise frames.
pub(super) fn span(frames: u64, fps: u32) -> String {
    match frames.checked_rem(u64::from(fps)) {
        Some(0) if frames > 0 => format!("{}s", frames / u64::from(fps)),
        _ => frames.to_string(),
    }
}

/// Exactly, in decimals.
pub(super) fn seconds(time: std::time::Duration) -> String {
    let exact = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    exact.trim_end_matches('0').trim_end_matches('.').to_owned()
}
