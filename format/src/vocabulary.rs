//! Every element and attribute, as data. The reader takes its valid names from here, and so does the
//! schema, with the sentences that editors show.

mod checks;
mod input;
mod peers;
mod roles;
mod structure;
pub(crate) mod words;

pub(crate) use self::roles::ROLES;
pub(crate) use self::structure::REPLAY_HEAD;

/// What an element may be.
pub(crate) struct Spec {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// Its attributes, in groups that elements share.
    pub(crate) groups: &'static [&'static [Attribute]],
    pub(crate) content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    Nothing,
    Text,
    /// Events, and the elements with these names.
    Events(&'static [&'static str]),
    /// Only the elements with these names.
    Only(&'static [&'static str]),
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub(crate) name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) required: bool,
    pub(crate) about: &'static str,
}

/// The form of a value, as far as a schema can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Text,
    Flag,
    Whole,
    Integer,
    Number,
    /// This many numbers, with commas between.
    Numbers(usize),
    Size,
    Time,
    TimeOrRest,
    WallTime,
    Key,
    MouseButton,
    PadButton,
    PadAxis,
    Role,
    Choice(&'static [&'static str]),
}

impl Spec {
    pub(crate) fn attributes(&self) -> impl Iterator<Item = &'static Attribute> + use<> {
        self.groups.iter().copied().flatten()
    }
}

pub(crate) const LEVELS: &[&str] = &["trace", "debug", "info", "warn", "error"];

/// The elements that a strip holds.
pub(crate) fn events() -> impl Iterator<Item = &'static Spec> {
    [input::PLAYED, structure::EVENTS, checks::CHECKS, checks::SETTERS, peers::EVENTS, input::RECORDED]
        .into_iter()
        .flatten()
}

pub(crate) fn elements() -> impl Iterator<Item = &'static Spec> {
    events().chain(structure::OTHERS)
}

/// The element with this name, in any letter case.
pub(crate) fn element(name: &str) -> Option<&'static Spec> {
    elements().find(|spec| spec.name.eq_ignore_ascii_case(name))
}

const fn optional(name: &'static str, kind: Kind, about: &'static str) -> Attribute {
    Attribute { name, kind, required: false, about }
}

const fn required(name: &'static str, kind: Kind, about: &'static str) -> Attribute {
    Attribute { name, kind, required: true, about }
}

const START: &[Attribute] = &[
    optional(
        "frame",
        Kind::Time,
        "When it starts, on its strip's clock. Otherwise it follows the element above.",
    ),
    optional("delay", Kind::Time, "The pause between the end of the element above and this one's start."),
];

const OBJECT: &[Attribute] = &[
    optional("tag", Kind::Text, "The object's tag (Bevy's Name), perhaps below others: Players/Player *."),
    optional("text", Kind::Text, "The whole text that a visible object shows."),
    optional(
        "text-matches",
        Kind::Text,
        "A regular expression that is found in the text of a visible object.",
    ),
    optional(
        "role",
        Kind::Role,
        "What kind of widget it is, by AccessKit's name: Button, CheckBox, TextInput.",
    ),
    optional("with", Kind::Text, "Components that the object has, separated by commas."),
    optional("index", Kind::Whole, "Picks one of several matches, counting from 0 in hierarchy order."),
];
