//! The limit on how much a packed file may unpack to.

use super::UnpackError;

/// What is left of the limit on a file's size.
pub(super) struct Budget {
    pub(super) bytes: usize,
    /// This pass builds nothing, and only finds out whether the tree fits.
    pub(super) measuring: bool,
}

impl Budget {
    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), UnpackError> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(UnpackError::TooLarge)?;
        Ok(())
    }
}
