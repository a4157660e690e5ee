//! The packed form, `.retake`. docs/stored-formats.md gives its layout.
//!
//! It holds the same tree of elements as the XML, by name. So it follows no Rust type, a new element
//! needs no new code here, and one reader validates both forms.

mod budget;
mod columns;
mod decode;
mod encode;
mod lists;

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use self::columns::{Column, Columns};
use self::decode::Measured;
use crate::lean::EncodedReplay;
use crate::model::Replay;
use crate::xml::Element;

/// The ending of a packed file's name.
pub const PACKED_EXTENSION: &str = "retake";

/// The first byte is no text in UTF-8, so that nothing takes the file for XML.
const MAGIC: &[u8] = b"\x89RTK";
const VERSION: u8 = 1;

/// The words that every file knows without spelling them. Part of version 1: never change it.
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "Replay", "seed", "fps", "frames", "window", "scale", "rules", "build", "Option", "name", "value",
    "frame", "duration", "Checksums", "every", "1s", "Key", "key", "Mouse", "MovePath", "Deltas",
    "PadButton", "PadAxisPath", "pad", "button", "axis", "1280x720", "1920x1080",
];

/// The attributes whose numbers go to a column of their own, so that events share one shape.
const SLOTS: [(&str, Column); 2] = [("frame", Column::Frames), ("duration", Column::Durations)];

/// A value begins with a number, whose two low bits say what the rest of it is.
mod value {
    pub(super) const NUMBER: u128 = 0;
    pub(super) const KNOWN_WORD: u128 = 1;
    pub(super) const NEW_WORD: u128 = 2;
    pub(super) const SLOT: u128 = 3;
}

/// What an element holds. It is the three low bits of the number that counts its attributes.
mod content {
    pub(super) const NOTHING: u8 = 0;
    pub(super) const CHILDREN: u8 = 1;
    pub(super) const TEXT: u8 = 2;
    pub(super) const SINGLES: u8 = 3;
    pub(super) const PAIRS: u8 = 4;
    pub(super) const STEPS: u8 = 5;
    pub(super) const CHECKSUMS: u8 = 6;
}

/// Why bytes are no packed replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum UnpackError {
    #[error("this is not a packed replay: it does not begin like one")]
    Foreign,
    #[error(
        "the file is packed in version {0}, and this Retake reads up to version {VERSION}; update Retake"
    )]
    Newer(u8),
    #[error("the packed file is cut short")]
    Cut,
    #[error("the packed file is damaged: it fails its integrity check")]
    Damaged,
    #[error("the packed file is malformed, although it passes its integrity check")]
    Malformed,
    #[error("unpacked, {}", crate::limits::too_large())]
    TooLarge,
    #[error("{}", crate::limits::too_many_events())]
    TooManyEvents,
    #[error("{}", crate::limits::too_deep())]
    TooDeep,
    #[error("{}", crate::limits::no_memory())]
    NoMemory,
}

/// The replay as one small file that stands alone: what it includes is inside it.
pub fn pack(replay: &Replay) -> Vec<u8> {
    pack_tree(&crate::write::tree(replay, false))
}

/// As [`pack`], in a fraction of the memory.
pub fn pack_encoded(replay: &Arc<EncodedReplay>) -> Vec<u8> {
    pack_tree(&crate::write::folded_tree(replay))
}

/// Whether the path ends in `.retake`, in any letter case.
pub fn is_packed_path(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(PACKED_EXTENSION))
}

pub(crate) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The bytes among which all its names are spelt, but for [`WORDS`].
pub(crate) fn spelt_words(bytes: &[u8]) -> Option<Vec<u8>> {
    let (body, _check) = bytes.get(MAGIC.len() + 1..)?.split_last_chunk::<4>()?;
    let mut stored = Columns::locate(body).ok()?;
    for (index, column) in stored.iter_mut().enumerate() {
        if index != Column::Outline as usize {
            *column = (&[], None);
        }
    }
    Some(std::mem::take(&mut Columns::inflate(stored).ok()?.0[Column::Outline as usize]))
}

pub(crate) fn pack_tree(root: &Element) -> Vec<u8> {
    seal(&encode::encode(root).compress())
}

fn seal(body: &[u8]) -> Vec<u8> {
    let mut bytes = [MAGIC, &[VERSION], body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The elements get line 0, and their number in document order as their column.
pub(crate) fn unpack_tree(bytes: &[u8]) -> Result<Element, UnpackError> {
    open(bytes)?.tree()
}

/// As [`unpack_tree`], but a large root is folded.
pub(crate) fn unpack_folded(bytes: &[u8]) -> Result<Element, UnpackError> {
    Rc::new(open(bytes)?).folded_tree()
}

fn open(bytes: &[u8]) -> Result<Measured, UnpackError> {
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(bytes) { UnpackError::Cut } else { UnpackError::Foreign });
    };
    let (&version, rest) = rest.split_first().ok_or(UnpackError::Cut)?;
    if version > VERSION {
        return Err(UnpackError::Newer(version));
    }
    let (body, check) = rest.split_last_chunk().ok_or(UnpackError::Cut)?;
    let stored = Columns::locate(body);
    if crc32fast::hash(&bytes[..bytes.len() - check.len()]) != u32::from_le_bytes(*check) {
        return Err(if matches!(stored, Err(UnpackError::Cut)) {
            UnpackError::Cut
        } else {
            UnpackError::Damaged
        });
    }
    let columns = stored.and_then(Columns::inflate).and_then(Measured::of);
    columns.map_err(|error| if error == UnpackError::Cut { UnpackError::Malformed } else { error })
}

#[cfg(test)]
mod tests;
