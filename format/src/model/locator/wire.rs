//! A locator as the protocol sends it. One that has only the attributes of version 1 keeps that version's bytes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::TagPattern;

#[derive(Serialize, Deserialize)]
pub(super) struct Locator {
    tag: Option<TagPattern>,
    words: Words,
    with: Vec<String>,
    index: Option<u32>,
}

/// The first two are encoded as an `Option` is.
#[derive(Serialize, Deserialize)]
enum Words {
    None,
    Text(String),
    All { text: Option<String>, text_matches: Option<String>, role: Option<String> },
}

impl super::Locator {
    /// Whether the first version of the protocol can carry it.
    pub(crate) fn is_of_version_1(&self) -> bool {
        self.text_matches.is_none() && self.role.is_none()
    }
}

impl From<super::Locator> for Locator {
    fn from(locator: super::Locator) -> Self {
        let is_plain = locator.is_of_version_1();
        let super::Locator { tag, text, with, index, text_matches, role } = locator;
        let words = match is_plain {
            true => text.map_or(Words::None, Words::Text),
            false => Words::All { text, text_matches, role },
        };
        Self { tag, words, with, index }
    }
}

impl From<Locator> for super::Locator {
    fn from(Locator { tag, words, with, index }: Locator) -> Self {
        let (text, text_matches, role) = match words {
            Words::None => (None, None, None),
            Words::Text(text) => (Some(text), None, None),
            Words::All { text, text_matches, role } => (text, text_matches, role),
        };
        Self { tag, text, with, index, text_matches, role }
    }
}

/// Shows what is sent.
impl fmt::Debug for super::Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Locator");
        fields.field("tag", &self.tag).field("text", &self.text);
        fields.field("with", &self.with).field("index", &self.index);
        if !self.is_of_version_1() {
            fields.field("text_matches", &self.text_matches).field("role", &self.role);
        }
        fields.finish()
    }
}
