//! A baseline as the bytes of a file.

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::de::DeserializeOwned;

use super::{Cells, FrameHistory, Hashes, History, KindHistory, Track};
use crate::limits;

/// The ending of a baseline's file name.
pub const BASELINE_EXTENSION: &str = "baseline";

/// The first byte is no text, and the zero makes version control take the file for binary.
const MAGIC: &[u8] = b"\x89RTB\0";
const VERSION: u8 = 2;
const COMPRESSION_LEVEL: u8 = 9;

/// Why bytes are no baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// They are some other file.
    #[error("it does not begin like a baseline")]
    Foreign,
    /// They have this version.
    #[error("it has format version {0}, and this Retake reads up to {VERSION}; update Retake")]
    Newer(u8),
    /// They were cut short or changed.
    #[error("it is damaged or cut short")]
    Damaged,
    /// They unpack to too much.
    #[error("it unpacks to more than the limit of {} MiB", limits::BASELINE_BYTES >> 20)]
    TooLarge,
}

/// The content of a baseline's file.
#[derive(Clone, Debug, PartialEq)]
pub enum StoredBaseline {
    /// Version 1, which has a sample now and then. It is read, and no longer written.
    Sampled(History),
    /// Version 2.
    Frames(Box<FrameHistory>),
}

impl StoredBaseline {
    /// Reads a file's content.
    ///
    /// # Errors
    ///
    /// If it is no sound baseline of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        match unpack(bytes)? {
            (1, plain) => decode(&plain, History::is_sound).map(Self::Sampled),
            (_, plain) => {
                let is_sound = |history: &FrameHistory| history.is_sound() && history.outline.is_sound();
                decode(&plain, is_sound).map(|history| Self::Frames(Box::new(history)))
            }
        }
    }

    /// Whether a file says that it is of version 1.
    pub fn is_of_first_version(bytes: &[u8]) -> bool {
        bytes.strip_prefix(MAGIC).is_some_and(|rest| rest.starts_with(&[1]))
    }

    /// Its samples of the gameplay state.
    pub fn into_outline(self) -> History {
        match self {
            Self::Sampled(history) => history,
            Self::Frames(history) => history.outline,
        }
    }
}

impl Hashes {
    /// Reads no more of a file of version 2 than a passing run needs.
    ///
    /// # Errors
    ///
    /// If it is no sound baseline of that version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        let (VERSION, plain) = unpack(bytes)? else { return Err(ReadError::Damaged) };
        postcard::from_bytes(&plain).ok().filter(Self::is_sound).ok_or(ReadError::Damaged)
    }
}

impl FrameHistory {
    /// The content of its file.
    ///
    /// # Errors
    ///
    /// If the file would be too large to be read again.
    pub fn to_bytes(&self) -> Result<Vec<u8>, ReadError> {
        let plain = postcard::to_allocvec(self).map_err(|_| ReadError::Damaged)?;
        if plain.len() > limits::BASELINE_BYTES {
            return Err(ReadError::TooLarge);
        }
        Ok([MAGIC, &[VERSION], &compress_to_vec_zlib(&plain, COMPRESSION_LEVEL)].concat())
    }
}

/// Gives the file's version, and what it holds.
fn unpack(bytes: &[u8]) -> Result<(u8, Vec<u8>), ReadError> {
    let (version, packed) = match bytes.strip_prefix(MAGIC).ok_or(ReadError::Foreign)? {
        [version @ 1..=VERSION, packed @ ..] => (*version, packed),
        [newer, ..] if *newer > VERSION => return Err(ReadError::Newer(*newer)),
        _ => return Err(ReadError::Damaged),
    };
    let plain = decompress_to_vec_zlib_with_limit(packed, limits::BASELINE_BYTES).map_err(|error| {
        if error.status == TINFLStatus::HasMoreOutput { ReadError::TooLarge } else { ReadError::Damaged }
    })?;
    Ok((version, plain))
}

fn decode<T: DeserializeOwned>(plain: &[u8], is_sound: impl Fn(&T) -> bool) -> Result<T, ReadError> {
    match postcard::take_from_bytes::<T>(plain) {
        Ok((whole, [])) if is_sound(&whole) => Ok(whole),
        _ => Err(ReadError::Damaged),
    }
}

impl History {
    fn is_sound(&self) -> bool {
        !self.frames.is_empty()
            && self.frames.is_sorted_by(|one, next| one < next)
            && self.kinds.values().all(KindHistory::is_sound)
    }
}

impl KindHistory {
    fn is_sound(&self) -> bool {
        let fits = |(frame, cells): &(u64, Cells)| match cells {
            Cells::Each(values) => values.len() == self.count.at(*frame) as usize,
            Cells::All(_) | Cells::Crowd(_) => true,
        };
        self.count.is_in_order()
            && self.anchor.is_in_order()
            && self.fields.values().all(|track| track.is_in_order() && track.0.iter().all(fits))
    }
}

impl<T> Track<T> {
    fn is_in_order(&self) -> bool {
        self.0.is_sorted_by(|(one, _), (next, _)| one < next)
    }
}
