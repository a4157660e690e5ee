//! How a file names objects.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The attributes that find objects. It has one at least beside `index`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Locator {
    /// The object's tag, perhaps after those of some ancestors.
    pub tag: Option<TagPattern>,
    /// The text that it shows, [normalised](Self::normalise_text).
    pub text: Option<String>,
    /// Components that it has.
    pub with: Vec<String>,
    /// Its place among the matches, in hierarchy order.
    pub index: Option<u32>,
    /// A regular expression that is found in that text, and known to compile.
    pub text_matches: Option<String>,
    /// What kind of widget it is, by AccessKit's name.
    pub role: Option<String>,
}

impl Locator {
    /// Whether it goes by the text that objects show.
    pub fn has_text(&self) -> bool {
        self.text.is_some() || self.text_matches.is_some()
    }

    /// Whether it can find nothing until the game has been laid out.
    pub fn needs_layout(&self) -> bool {
        self.has_text() || self.role.is_some()
    }

    /// Its attributes and their values, in the order in which they are written.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let attributes = [
            ("tag", self.tag.as_ref().map(ToString::to_string)),
            ("role", self.role.clone()),
            ("text", self.text.clone()),
            ("text-matches", self.text_matches.clone()),
            ("with", (!self.with.is_empty()).then(|| self.with.join(", "))),
            ("index", self.index.map(|index| index.to_string())),
        ];
        attributes.into_iter().filter_map(|(name, value)| Some((name, value?)))
    }

    /// Drops invisible formatting marks, trims the ends, and makes each run of white space one space.
    pub fn normalise_text(text: &str) -> String {
        text.replace(is_formatting_mark, "").split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Marks of direction and of line breaking, such as Fluent puts around a number. The joiners change what is
/// drawn, so they are none.
fn is_formatting_mark(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Shows the locator as its attributes, for messages. It is not escaped for XML.
impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attributes = self.attributes().map(|(name, value)| format!("{name}=\"{value}\""));
        f.write_str(&Vec::from_iter(attributes).join(" "))
    }
}

/// A path of tags, in which each part is a descendant of the one before. It has one part at least.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TagPattern(pub Vec<TagPart>);

/// One tag of a path: the literal pieces between its wildcards.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TagPart(Vec<String>);

impl TagPattern {
    /// Reads `Players/Player *`. `\/`, `\*` and `\\` are literal, and so is any other backslash.
    /// Gives `None` when a part is empty.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut parts, mut pieces, mut piece) = (Vec::new(), Vec::new(), String::new());
        let mut chars = text.chars().peekable();
        loop {
            match chars.next() {
                Some('\\') => piece.push(chars.next_if(|next| "/*\\".contains(*next)).unwrap_or('\\')),
                Some('*') => pieces.push(std::mem::take(&mut piece)),
                end @ (Some('/') | None) => {
                    if pieces.is_empty() && piece.is_empty() {
                        return None;
                    }
                    pieces.push(std::mem::take(&mut piece));
                    parts.push(TagPart(std::mem::take(&mut pieces)));
                    if end.is_none() {
                        return Some(Self(parts));
                    }
                }
                Some(other) => piece.push(other),
            }
        }
    }
}

impl fmt::Display for TagPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(TagPart::to_string).collect::<Vec<_>>().join("/"))
    }
}

impl TagPart {
    /// The part that matches this tag alone.
    pub fn literal(tag: &str) -> Self {
        Self(vec![tag.to_owned()])
    }

    /// `*`, which matches every tag.
    pub fn any() -> Self {
        Self(vec![String::new(); 2])
    }

    /// The one tag that it matches, unless it has a wildcard.
    pub fn exact(&self) -> Option<&str> {
        match self.0.as_slice() {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The same wildcards, with other text between them.
    #[must_use]
    pub fn respelt(&self, respell: impl Fn(&str) -> String) -> Self {
        Self(self.0.iter().map(|piece| respell(piece)).collect())
    }

    /// Whether it matches the whole of `tag`.
    pub fn matches(&self, tag: &str) -> bool {
        let [first, middle @ .., last] = self.0.as_slice() else {
            return self.exact() == Some(tag);
        };
        tag.strip_prefix(first.as_str())
            .and_then(|rest| {
                middle.iter().try_fold(rest, |rest, piece| Some(rest.split_once(piece.as_str())?.1))
            })
            .is_some_and(|rest| rest.ends_with(last.as_str()))
    }
}

impl fmt::Display for TagPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escape = |piece: &String| piece.replace('\\', "\\\\").replace('/', "\\/").replace('*', "\\*");
        f.write_str(&self.0.iter().map(escape).collect::<Vec<_>>().join("*"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_match_within_a_part() {
        for (pattern, tag, matches) in [
            ("Drone", "Drone", true),
            ("Drone", "Drone 1", false),
            ("Drone*", "Drone", true),
            ("*one*1", "Drone 21", true),
            ("a*a", "a", false),
            (r"a\*", "a*", true),
            (r"a\*", "ab", false),
            (r"On\/Off", "On/Off", true),
        ] {
            let parsed = TagPattern::parse(pattern).unwrap();
            assert_eq!(parsed.0[0].matches(tag), matches, "{pattern} on {tag}");
            assert_eq!(parsed.to_string(), pattern);
        }
    }

    #[test]
    fn an_empty_part_is_refused() {
        for pattern in ["", "/a", "a//b", "a/"] {
            assert_eq!(TagPattern::parse(pattern), None, "{pattern}");
        }
    }
}
