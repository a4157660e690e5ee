//! Why a replay failed, as data. The harness puts it into words.

use serde::{Deserialize, Serialize};

use super::{LogLine, ObjectState, Outline, Site};

/// One thing that went wrong in the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The event at fault, or the replay's root.
    pub site: Site,
    /// When.
    pub frame: u64,
    /// What.
    pub problem: Problem,
    /// The path of tags of the object concerned.
    pub object: Option<String>,
    /// That object, or the resource concerned, at that moment.
    pub state: Option<ObjectState>,
    /// How many frames the event had waited.
    pub waited: u64,
    /// The author's words.
    pub message: Option<String>,
    /// What else may explain it, such as an asset that failed to load.
    pub notes: Vec<String>,
}

impl Failure {
    /// One with no object and nothing to add.
    pub fn new(site: Site, frame: u64, problem: Problem) -> Self {
        Self { site, frame, problem, object: None, state: None, waited: 0, message: None, notes: Vec::new() }
    }
}

/// What a type is needed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TypeRole {
    /// A part of an object.
    Component,
    /// A global value.
    Resource,
    /// A state of the game.
    State,
    /// Something to `Send`.
    Message,
}

/// The kinds of failure. Each `near` lists valid words like the wrong one, the nearest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Problem {
    /// A condition does not hold. `expected` reads like `true`, `above 100` or `count 3`.
    Mismatch { expected: String, actual: String },
    /// No object matches `wanted`, a locator's attributes. `existed`: one did earlier in the run.
    NotFound { wanted: String, near: Vec<String>, existed: bool },
    /// One object was needed and `count` match. `objects` are the paths of the first few.
    Several { wanted: String, count: u64, objects: Vec<String> },
    /// The object is hidden, by itself or by the ancestor `by`.
    Hidden { by: Option<String> },
    /// The object `by` lies over the place to click.
    Covered { by: String },
    /// The pointer cannot get there, for this reason.
    Unreachable { reason: String },
    /// The object lacks this component, or the game this resource or state. `has`: what is there.
    Absent { role: TypeRole, name: String, has: Vec<String> },
    /// The game knows no such type.
    UnknownType { role: TypeRole, name: String, near: Vec<String> },
    /// Several types have this short name; these are their full paths.
    AmbiguousType { name: String, paths: Vec<String> },
    /// The type exists but cannot be read. `remedy` is the Rust to add to the game.
    NotReflected { role: TypeRole, name: String, remedy: String },
    /// `owner`, a type or an object, has no such property. `valid` is what it has at that step.
    NoProperty { owner: String, property: String, near: Vec<String>, valid: Vec<String> },
    /// Several components of the object have this property.
    AmbiguousProperty { property: String, components: Vec<String> },
    /// `value` makes no sense for a `type_name`.
    BadValue { value: String, type_name: String, reason: String, near: Vec<String> },
    /// No line like `wanted` was logged. `recent`: the last few that were looked at. `earlier`: one
    /// that matches, but came before the line that the last `CheckLog` took.
    LogMissing { wanted: String, recent: Vec<LogLine>, earlier: Option<Box<LogLine>> },
    /// This line was logged, against `exists="false"` or the suite's `fail-on-log`.
    LogForbidden { line: LogLine, by_suite: bool },
    /// The state's checksum is not the stored one. `last_good`: the last frame on which it was.
    Checksum { expected: String, actual: String, last_good: Option<u64> },
    /// A `Checksums` element has `stored` values for `needed` frames. With none, it wants blessing.
    ChecksumCount { stored: u64, needed: u64 },
    /// The game quit with this code before the replay's end.
    QuitEarly { code: i32 },
    /// The event cannot be played in this game or this build; `remedy` says what would help.
    Unplayable { reason: String, remedy: Option<String> },
    /// The object takes no input, by its own state or that of the ancestor `by`.
    Disabled { by: Option<String> },
    /// The game's step or check of this name gave this error.
    CallFailed { name: String, error: String },
    /// All that is wrong with a layout; one thing at least.
    Layout { flaws: Vec<Flaw> },
    /// The kinds of which more are left than there were; one at least.
    Leaks { leaks: Vec<Leak> },
    /// Peers disagree on `count` fields. `fields` are the first few, each with every peer's name and value.
    NotSame { fields: Vec<(String, Vec<(String, String)>)>, count: u64 },
}

/// One thing that is wrong with a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flaw {
    /// Of what sort.
    pub kind: FlawKind,
    /// The path of tags of the text or the button.
    pub object: String,
    /// Its text, if it has one.
    pub text: Option<String>,
    /// It continues a sentence that begins with the object.
    pub detail: String,
    /// Where it shows in the primary window, with what else is concerned.
    pub outlines: Vec<Outline>,
}

/// The sorts of [`Flaw`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FlawKind {
    /// A text reaches out of its box.
    Spills,
    /// A clip or the window's edge hides some of a text or a button, and no scrolling would show it.
    CutOff,
    /// A text has letters that are not drawn.
    LacksLetters,
    /// A button lies on another.
    Overlaps,
    /// No pointer gets to a button.
    Unreachable,
}

impl Flaw {
    /// What it has in common with the same flaw on another frame.
    pub fn identity(&self) -> String {
        let caption = self.text.as_ref().filter(|_| self.object.ends_with(']'));
        let name = format!("{} {}", self.object, caption.map_or("", String::as_str));
        format!("{:?} {}", self.kind, name.replace(|letter: char| letter.is_ascii_digit(), "").trim_end())
    }
}

/// As in `Menu/Title "Hello" is cut off by the window`.
impl std::fmt::Display for Flaw {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.object)?;
        self.text.iter().try_for_each(|text| write!(f, " \"{text}\""))?;
        write!(f, " {}", self.detail)
    }
}

/// One kind of thing that is left over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leak {
    /// `entity`, `observer` or `asset`.
    pub class: String,
    /// A path of tags, a system or a type.
    pub kind: String,
    /// How many more there are than before.
    pub more: u64,
}

impl Problem {
    /// In [`Self::NotSame`], the value of a peer that lacks the field.
    pub const ABSENT: &str = "not there";

    /// Whether the game behaved otherwise than a sound check asks, which is all that `known-failure`
    /// excuses. What could be a typo does not count.
    pub fn is_unmet_condition(&self) -> bool {
        match self {
            Self::NotFound { near, existed, .. } => *existed || near.is_empty(),
            Self::LogForbidden { by_suite, .. } => !by_suite,
            Self::Mismatch { .. }
            | Self::Absent { .. }
            | Self::LogMissing { .. }
            | Self::Checksum { .. }
            | Self::Layout { .. }
            | Self::Leaks { .. }
            | Self::NotSame { .. }
            | Self::CallFailed { .. } => true,
            _ => false,
        }
    }
}
