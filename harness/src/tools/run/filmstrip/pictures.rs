//! A still's picture, kept as its file.

use retake_protocol::Picture;

use crate::judge::golden::{decode_picture, encode_picture};

#[derive(PartialEq)]
pub(super) struct Png {
    pub(super) file: Vec<u8>,
}

impl Png {
    pub(super) fn of(picture: &Picture) -> Option<Self> {
        encode_picture(picture).ok().map(|file| Self { file })
    }

    /// Halves its sides, and says whether it could.
    pub(super) fn halve(&mut self) -> bool {
        let whole = decode_picture(&self.file).ok().filter(|whole| whole.width.max(whole.height) > 1);
        let half = whole.and_then(|whole| {
            Self::of(&whole.fitted([whole.width, whole.height].map(|side| side.div_ceil(2))))
        });
        half.map(|half| *self = half).is_some()
    }
}
