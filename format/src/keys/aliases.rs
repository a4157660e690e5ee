//! What people call keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::KeyCode;

#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("Up", "ArrowUp"), ("Down", "ArrowDown"), ("Left", "ArrowLeft"), ("Right", "ArrowRight"),
    ("Esc", "Escape"), ("Ctrl", "ControlLeft"), ("Shift", "ShiftLeft"), ("Alt", "AltLeft"),
    ("Super", "SuperLeft"), ("Control", "ControlLeft"), ("Option", "AltLeft"), ("AltGr", "AltRight"),
    ("Cmd", "SuperLeft"), ("Command", "SuperLeft"), ("Win", "SuperLeft"), ("Windows", "SuperLeft"),
    ("LeftCtrl", "ControlLeft"), ("RightCtrl", "ControlRight"), ("LeftShift", "ShiftLeft"),
    ("RightShift", "ShiftRight"), ("LeftAlt", "AltLeft"), ("RightAlt", "AltRight"),
    ("Return", "Enter"), ("Spacebar", "Space"), ("Del", "Delete"), ("Ins", "Insert"),
    ("PgUp", "PageUp"), ("PgDn", "PageDown"),
];

static BY_LOWERCASE_WORD: LazyLock<BTreeMap<String, KeyCode>> = LazyLock::new(|| {
    let aliases = ALIASES.iter().filter_map(|(alias, name)| Some((*alias, KeyCode::named(name)?)));
    let words = KeyCode::all().map(|key| (key.name(), key)).chain(aliases);
    words.map(|(word, key)| (word.to_ascii_lowercase(), key)).collect()
});

impl KeyCode {
    /// The key that a file means by `word`, in any letter case: a [name](Self::name), what the key
    /// types without Shift on a US layout (`A`, `1`, `/`), or a common word (`Up`, `Esc`, `Ctrl`).
    pub fn parse(word: &str) -> Option<Self> {
        let word = word.trim();
        if let [character] = word.as_bytes() {
            let (key, shift) = Self::typing(char::from(character.to_ascii_lowercase()))?;
            return (!shift && character.is_ascii_graphic()).then_some(key);
        }
        BY_LOWERCASE_WORD.get(&word.replace(' ', "").to_ascii_lowercase()).copied()
    }

    /// What a person would call it, and [`parse`](Self::parse) reads back: `A`, `1`, `Up`, `Space`.
    pub fn short_name(self) -> &'static str {
        let name = self.name();
        ["Key", "Digit", "Arrow"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
    }

    /// Every word of more than one character that names a key.
    pub(crate) fn words() -> impl Iterator<Item = &'static str> {
        ALIASES.iter().map(|(alias, _)| *alias).chain(Self::all().map(Self::name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_by_both_its_names() {
        for key in KeyCode::all() {
            assert_eq!(KeyCode::parse(&key.name().to_uppercase()), Some(key));
            assert_eq!(KeyCode::parse(key.short_name()), Some(key));
        }
        assert!(KeyCode::words().all(|word| KeyCode::parse(word).is_some()));
    }

    #[test]
    fn a_character_names_the_key_that_types_it_without_shift() {
        for (word, name) in [("a", Some("KeyA")), ("/", Some("Slash")), ("?", None), ("é", None), (" ", None)]
        {
            assert_eq!(KeyCode::parse(word).map(KeyCode::name), name, "{word}");
        }
    }
}
