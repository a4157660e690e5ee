//! The history of a game's state that a `<Baseline>` takes, and the file that keeps it. A [`History`] is all of version 1,
//! and the outline of a [`FrameHistory`], which is version 2.
//!
//! These types are stored as they are, so none may change: see docs/stored-formats.md.

mod cells;
mod content;
mod file;
mod frames;
mod lives;
mod trail;
mod value;

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::cells::{Cells, Digest};
pub use self::content::{Content, blend, hash_floats, hash_text};
pub use self::file::{BASELINE_EXTENSION, ReadError, StoredBaseline};
pub use self::frames::{
    Change, Channel, Column, FrameHistory, Hashes, Layer, Life, Sample, Sending, StoredField, Values,
};
pub use self::trail::{Cursor, Trail};
pub use self::value::{Target, Value, mix};

/// The state on each sampled frame.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// In rising order.
    pub frames: Vec<u64>,
    /// Whether the last sample is of the replay's end.
    pub has_ended: bool,
    /// The types that the game uses, by name. Of the engine's, only those that a baseline covers.
    pub types: BTreeMap<String, TypeUse>,
    /// What happened to each kind of object.
    pub kinds: BTreeMap<Kind, KindHistory>,
}

/// Whose a type is, and how much of it a history holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeUse {
    /// Whose it is.
    pub owner: Owner,
    /// How much of it is held.
    pub coverage: Coverage,
}

/// Who has defined a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    /// A crate that is no dependency from a registry or a repository.
    Game,
    /// Such a dependency.
    Plugin,
    /// Bevy.
    Engine,
}

/// How much of a type a history holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    /// All of it.
    Whole,
    /// Only where it is present, since it is not reflected.
    Unreadable,
    /// Nothing.
    LeftOut,
}

/// Objects that are compared with each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// The one holder of all states.
    States,
    /// The one holder of all resources.
    Resources,
    /// Those with this path of tags.
    Tagged(String),
    /// Those with no tag of their own.
    Untagged {
        /// The path of their ancestors' tags. It may be empty.
        within: String,
        /// The names of the components that say what they are, sorted.
        types: Vec<String>,
    },
}

/// What happened to the objects of one kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KindHistory {
    /// How many there are.
    pub count: Track<u32>,
    /// For a crowd: the sum of the field that its [`Digest::tie`]s are tied to.
    pub anchor: Track<u32>,
    /// What they hold. It means nothing while there are none.
    pub fields: BTreeMap<Field, Track<Cells>>,
}

/// One piece of a component, a resource or a state.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Field {
    /// The type's name, [`Field::PARENT`] or [`Field::TAG`].
    pub type_name: String,
    /// As a check's `property`, with `[*]` for all the items of a long collection.
    pub path: String,
    /// What it says of that.
    pub aspect: Aspect,
}

/// What a [`Field`] says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Aspect {
    /// Whether the type is there.
    Presence,
    /// How many items a collection has.
    Length,
    /// A value, or an enum's variant.
    Value,
}

/// A value over time: the frames on which it changed, in rising order. Before the first it is the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track<T>(pub Vec<(u64, T)>);

impl<T: Clone + Default + PartialEq> Track<T> {
    /// The value on a frame, unless it has never been set by then.
    pub fn get(&self, frame: u64) -> Option<&T> {
        let passed = self.0.partition_point(|(since, _)| *since <= frame);
        self.0[..passed].last().map(|(_, value)| value)
    }

    /// The value on a frame.
    pub fn at(&self, frame: u64) -> T {
        self.get(frame).cloned().unwrap_or_default()
    }

    /// Gives it a value from this frame on, which must be later than all so far.
    pub fn set(&mut self, frame: u64, value: T) {
        if self.0.last().map_or_else(|| value != T::default(), |(_, last)| *last != value) {
            self.0.push((frame, value));
        }
    }
}

impl History {
    /// Adds the samples that follow. What `later` does not mention stays as it is.
    pub fn append(&mut self, later: Self) {
        self.frames.extend(later.frames);
        self.has_ended = later.has_ended;
        self.types.extend(later.types);
        for (kind, changes) in later.kinds {
            let known = self.kinds.entry(kind).or_default();
            known.count.0.extend(changes.count.0);
            known.anchor.0.extend(changes.anchor.0);
            for (field, track) in changes.fields {
                known.fields.entry(field).or_default().0.extend(track.0);
            }
        }
    }

    /// Forgets the samples after this frame.
    pub fn truncate(&mut self, last: u64) {
        self.has_ended &= self.frames.last().is_some_and(|frame| *frame <= last);
        self.frames.retain(|frame| *frame <= last);
        self.kinds.retain(|_, kind| {
            kind.count.0.retain(|(frame, _)| *frame <= last);
            kind.anchor.0.retain(|(frame, _)| *frame <= last);
            kind.fields.retain(|_, track| {
                track.0.retain(|(frame, _)| *frame <= last);
                !track.0.is_empty()
            });
            !kind.count.0.is_empty()
        });
    }

    /// Whose a type is. One that is not listed is the engine's.
    pub fn owner(&self, type_name: &str) -> Owner {
        self.types.get(type_name).map_or(Owner::Engine, |known| known.owner)
    }
}

impl Field {
    /// Stands for a type in the field that holds an object's parent.
    pub const PARENT: &str = "(parent)";
    /// The same for the tag of an object whose kind is [`unnumbered`].
    pub const TAG: &str = "(tag)";

    /// Whether it says that an object has a type.
    pub fn is_whole_type(&self) -> bool {
        self.aspect == Aspect::Presence && self.path.is_empty()
    }

    /// Whether `name`, a type or `Type.field`, is this field or has it inside.
    pub fn is_within(&self, name: &str) -> bool {
        let (type_name, path) = name.split_once('.').unwrap_or((name, ""));
        let is_inside = |rest: &str| path.is_empty() || rest.is_empty() || rest.starts_with(['.', '[']);
        self.type_name == type_name && self.path.strip_prefix(path).is_some_and(is_inside)
    }
}

/// A tag or a path with `#` for each number in it, if it has any.
pub fn unnumbered(tag: &str) -> Option<String> {
    let mut pieces = tag.split(|character: char| character.is_ascii_digit());
    let (first, last) = pieces.next().zip(pieces.next_back())?;
    let between = pieces.filter(|piece| !piece.is_empty());
    Some(between.chain([last]).fold(first.to_owned(), |tag, piece| tag + "#" + piece))
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        let length = if self.aspect == Aspect::Length { ".len()" } else { "" };
        write!(f, "{}{dot}{}{length}", self.type_name, self.path)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States => f.write_str("(states)"),
            Self::Resources => f.write_str("(resources)"),
            Self::Tagged(path) => f.write_str(path),
            Self::Untagged { within, types } => {
                let slash = if within.is_empty() { "" } else { "/" };
                let types = if types.is_empty() { "object".to_owned() } else { types.join(", ") };
                write!(f, "{within}{slash}[{types}]")
            }
        }
    }
}
