//! The keys of a keyboard, and what they mean on a US layout.

mod aliases;
mod names;

use std::fmt;

use serde::{Deserialize, Serialize};

use self::names::NAMES;

/// A physical key, whatever is printed on it.
///
/// ```
/// # use retake_format::keys::KeyCode;
/// let key = KeyCode::parse("W").unwrap();
/// assert_eq!(key.name(), "KeyW");
/// assert_eq!(key.meaning(false), "w");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KeyCode(u8);

/// The keys that type something other than a letter, with what they type without and with Shift.
#[rustfmt::skip]
const SYMBOLS: &[(&str, char, char)] = &[
    ("Digit1", '1', '!'), ("Digit2", '2', '@'), ("Digit3", '3', '#'), ("Digit4", '4', '$'),
    ("Digit5", '5', '%'), ("Digit6", '6', '^'), ("Digit7", '7', '&'), ("Digit8", '8', '*'),
    ("Digit9", '9', '('), ("Digit0", '0', ')'), ("Backquote", '`', '~'), ("Minus", '-', '_'),
    ("Equal", '=', '+'), ("BracketLeft", '[', '{'), ("BracketRight", ']', '}'),
    ("Backslash", '\\', '|'), ("Semicolon", ';', ':'), ("Quote", '\'', '"'), ("Comma", ',', '<'),
    ("Period", '.', '>'), ("Slash", '/', '?'), ("NumpadAdd", '+', '+'), ("NumpadSubtract", '-', '-'),
    ("NumpadMultiply", '*', '*'), ("NumpadDivide", '/', '/'), ("NumpadDecimal", '.', '.'),
    ("NumpadComma", ',', ','), ("NumpadEqual", '=', '='),
];

/// The named keys that type something.
const TYPING_NAMES: &[(&str, &str)] = &[
    ("Space", " "),
    ("Enter", "\r"),
    ("Tab", "\t"),
    ("Backspace", "\u{8}"),
    ("Escape", "\u{1b}"),
    ("Delete", "\u{7f}"),
];

impl KeyCode {
    /// A key that the system could not name.
    pub const UNIDENTIFIED: Self = Self(0);

    /// Every key.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..NAMES.len()).map(|index| Self(index as u8))
    }

    /// The key with exactly this name, such as `KeyA` or `ArrowUp`.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name() == name)
    }

    /// Its name, which is that of Bevy's `KeyCode`.
    pub fn name(self) -> &'static str {
        NAMES.get(usize::from(self.0)).unwrap_or(&NAMES[0])
    }

    /// Whether it is one of the two Shift keys.
    pub fn is_shift(self) -> bool {
        matches!(self.name(), "ShiftLeft" | "ShiftRight")
    }

    /// What it means on a US layout.
    ///
    /// A meaning is the characters that a key stands for (`a`, `é`), the W3C's name of a key that
    /// stands for none (`Enter`, `Shift`, `Unidentified`), or `Dead` followed by its accent if known.
    pub fn meaning(self, shift: bool) -> String {
        let name = self.name();
        if let Some(letter) = name.strip_prefix("Key") {
            return if shift { letter.to_owned() } else { letter.to_ascii_lowercase() };
        }
        if let Some((_, plain, shifted)) = SYMBOLS.iter().find(|(key, ..)| *key == name) {
            return (if shift { shifted } else { plain }).to_string();
        }
        let modifier = ["Shift", "Control", "Alt", "Super"].into_iter().find(|side| name.starts_with(side));
        modifier.or(name.strip_prefix("Numpad")).unwrap_or(name).to_owned()
    }

    /// The text that a press with this meaning types.
    pub fn text_of(meaning: &str) -> Option<&str> {
        if Self::is_name(meaning) {
            TYPING_NAMES.iter().find(|(name, _)| *name == meaning).map(|(_, text)| *text)
        } else {
            Some(meaning)
        }
    }

    /// Whether a meaning is a name such as `Enter`, rather than characters.
    pub fn is_name(meaning: &str) -> bool {
        meaning.starts_with("Dead")
            || meaning.len() > 1
                && meaning.starts_with(|first: char| first.is_ascii_uppercase())
                && meaning.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }

    /// The key that types `character` on a US layout, and whether it needs Shift.
    pub fn typing(character: char) -> Option<(Self, bool)> {
        if character.is_ascii_alphabetic() {
            let key = Self::named(&format!("Key{}", character.to_ascii_uppercase()))?;
            return Some((key, character.is_ascii_uppercase()));
        }
        let character = if character == '\n' { '\r' } else { character };
        let (name, shift) = SYMBOLS
            .iter()
            .find(|(_, plain, shifted)| character == *plain || character == *shifted)
            .map(|(name, plain, _)| (name, character != *plain))
            .or_else(|| {
                let (name, _) = TYPING_NAMES.iter().find(|(_, text)| text.starts_with(character))?;
                Some((name, false))
            })?;
        Some((Self::named(name)?, shift))
    }
}

impl fmt::Debug for KeyCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_character_has_a_key_that_types_it() {
        for character in ' '..='~' {
            let (key, shift) = KeyCode::typing(character).unwrap();
            assert_eq!(KeyCode::text_of(&key.meaning(shift)), Some(character.to_string().as_str()));
        }
        assert_eq!(KeyCode::typing('é'), None);
    }

    #[test]
    fn modifiers_lose_their_side_and_type_nothing() {
        let meaning = KeyCode::named("ControlRight").unwrap().meaning(false);
        assert_eq!((meaning.as_str(), KeyCode::text_of(&meaning)), ("Control", None));
    }
}
