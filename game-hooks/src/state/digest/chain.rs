//! The hashes that a baseline stores of a sum.

use retake_format::baseline::blend;

/// Makes each hash of a sum depend on all before it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Chain {
    sum: Option<u64>,
    hash: u64,
}

impl Chain {
    /// That of a column, which has no hash until an object has it.
    pub(crate) const OF_COLUMN: Self = Self { sum: Some(0), hash: 0 };

    /// The new hash, if the sum has changed.
    #[inline]
    pub(crate) fn advance(&mut self, frame: u64, sum: u64) -> Option<u32> {
        (self.sum.replace(sum) != Some(sum)).then(|| {
            self.hash = blend(blend(self.hash, frame), sum);
            self.hash as u32
        })
    }

    /// The same, but its lowest byte depends on this step alone. Like objects that come and go then give like bytes, which
    /// pack well.
    #[inline]
    pub(crate) fn advance_column(&mut self, frame: u64, sum: u64) -> Option<u32> {
        let step = sum.wrapping_sub(self.sum.unwrap_or(0));
        self.advance(frame, sum).map(|hash| hash & !0xff | u32::from(blend(step, 1) as u8))
    }
}
