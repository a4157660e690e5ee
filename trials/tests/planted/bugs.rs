//! The planted bugs, and how each shows.

pub(crate) const GAMES: [&str; 3] = ["cliffs", "crypt", "smithy"];

pub(crate) struct Bug {
    /// The value of `TRIAL_BUG`, and the name of the witness.
    pub(crate) name: &'static str,
    /// Words of the line in which the explorer says that it has met the bug.
    pub(crate) headline: &'static str,
    /// Words of the failure of a replay that meets it.
    pub(crate) failure: &'static str,
}

pub(crate) static BUGS: [Bug; 10] = [
    not_finite("cliffs-1", "NaN, NaN"),
    saying("cliffs-2", "a load has a body to weigh"),
    saying("cliffs-3", "the gems do not add up"),
    saying("crypt-1", "more hearts than the bar holds"),
    saying("crypt-2", "loot must lie on solid ground"),
    not_finite("crypt-3", "inf, inf"),
    saying("crypt-4", "a gate has bars to bend"),
    saying("smithy-1", "a price is not below nothing"),
    saying("smithy-2", "the weapon is in the bag"),
    saying("smithy-3", "lost for want of a slot"),
];

const fn saying(name: &'static str, words: &'static str) -> Bug {
    Bug { name, headline: words, failure: words }
}

/// The check also fails if its object never comes, so only the value tells that the bug was met.
const fn not_finite(name: &'static str, value: &'static str) -> Bug {
    Bug { name, headline: "not finite", failure: value }
}

impl Bug {
    pub(crate) fn game(&self) -> &'static str {
        self.name.split_once('-').unwrap().0
    }
}
