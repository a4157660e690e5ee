//! Checks against what an earlier run gave.

use serde::{Deserialize, Serialize};

use super::Locator;

/// The part of the state that a `Snapshot` or `CheckHash` covers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateSelection {
    /// These objects with their descendants. Without it: every object, and the game's own resources.
    pub root: Option<Locator>,
    /// Only these types; when empty, the default choice.
    pub components: Vec<String>,
    /// Types, or fields as `Type.field`, to leave out.
    pub exclude: Vec<String>,
    /// The decimals to round numbers to.
    pub precision: Option<u8>,
}

/// What a `Snapshot` lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SnapshotKind {
    /// Reflected values.
    State,
    /// What each camera draws, back to front.
    Layers,
}

/// `<Screenshot>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Screenshot {
    /// The golden's plain file name, without `.png`.
    pub name: String,
    /// What it shows.
    pub region: Region,
    /// How it is compared.
    pub compare: Comparison,
    /// What is blanked out.
    pub mask: Vec<Mask>,
}

/// A part of the frame that a screenshot blanks out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mask {
    /// `x, y, width, height` in logical pixels.
    Rectangle([f32; 4]),
    /// The boxes of all these objects and their descendants. It has a tag, or else one component.
    Objects(Locator),
}

impl Mask {
    /// What a picture has in its place.
    pub const COLOUR: [u8; 4] = [255, 0, 255, 255];
}

/// The part of the frame that a screenshot keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Region {
    /// All of it.
    Window,
    /// `x, y, width, height` in logical pixels.
    Rectangle([f32; 4]),
    /// The box around an object.
    Object(Locator),
}

/// When two pictures count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Comparison {
    /// Pixel by pixel.
    Pixels {
        /// The levels by which a channel may differ.
        tolerance: u8,
        /// How many pixels may differ by more.
        outliers: u64,
    },
    /// By how the colours are distributed.
    Histogram {
        /// The levels by which colours may shift for free.
        tolerance: u8,
        /// The greatest distance allowed, from 0 (the same colours) to 1 (none in common).
        distance: f64,
    },
}

/// `<Baseline>`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Baseline {
    /// The golden's plain file name, without its ending.
    pub name: String,
    /// The frames between two samples, if it says; at least 1.
    pub every: Option<u64>,
    /// Only these types; when empty, the default choice.
    pub components: Vec<String>,
    /// What to leave out: types, fields as `Type.field`, and objects as `[Type]`.
    pub exclude: Vec<String>,
    /// Whether something new or renamed is a difference.
    pub strict: bool,
    /// Whether it covers how things look.
    pub looks: bool,
    /// Whether it covers sounds.
    pub sounds: bool,
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            name: Self::DEFAULT_NAME.to_owned(),
            every: None,
            components: Vec::new(),
            exclude: Vec::new(),
            strict: false,
            looks: true,
            sounds: true,
        }
    }
}

impl Baseline {
    /// The name of one that gives none.
    pub const DEFAULT_NAME: &str = "state";

    /// The frames between two samples.
    pub fn interval(&self) -> u64 {
        self.every.unwrap_or(1)
    }

    /// The same for its outline, in a replay with so many frames in a second.
    pub fn outline_interval(&self, fps: u64) -> u64 {
        self.every.filter(|every| *every > 1).unwrap_or(fps)
    }

    /// The types whose objects it leaves out.
    pub fn excluded_objects(&self) -> impl Iterator<Item = &str> {
        self.exclude.iter().filter_map(|name| name.strip_prefix('[')?.strip_suffix(']'))
    }

    /// The types and the fields that it leaves out.
    pub fn excluded_fields(&self) -> impl Iterator<Item = &str> {
        self.exclude.iter().map(String::as_str).filter(|name| !name.starts_with('['))
    }
}

/// `<Checksums>`: the first is for its starting frame, the next for `every` frames later, and so on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checksums {
    /// At least 1.
    pub every: u64,
    /// How many low bytes of each checksum are kept, from 1 to 8. Each is two hexadecimal digits.
    pub bytes: u8,
    /// Empty until it is blessed.
    pub values: Vec<u64>,
}

impl Checksums {
    /// The width that blessing gives an empty list.
    pub const DEFAULT_BYTES: u8 = 4;

    /// The version that blessing gives an empty list.
    pub const NEWEST_VERSION: u8 = 2;

    /// Cuts a full checksum to this list's width.
    pub fn narrow(&self, checksum: u64) -> u64 {
        checksum & (u64::MAX >> (64 - 8 * u32::from(self.bytes.clamp(1, 8))))
    }

    /// A checksum as this list writes it.
    pub fn show(&self, checksum: u64) -> String {
        format!("{:01$x}", self.narrow(checksum), usize::from(self.bytes) * 2)
    }
}
