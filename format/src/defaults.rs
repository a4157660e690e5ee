//! The values of attributes that are left out, where the reader and the writer must agree.

/// The middle of an object's box.
pub(crate) const CENTRE: [f32; 2] = [0.5, 0.5];

/// Rasterisers round differently by a level, and blending can double that.
pub(crate) const SCREENSHOT_TOLERANCE: u8 = 2;

/// A sprite of 16 by 16 pixels is 0.00012 of a 1920 by 1080 frame, so losing one still fails there.
pub(crate) const HISTOGRAM_DISTANCE: f64 = 0.0001;

/// The RON of a message with no fields.
pub(crate) const UNIT_RON: &str = "()";

/// How many frames `Click`, `Move` and `CheckExit` wait.
pub(crate) fn patience(fps: u32) -> u64 {
    10 * u64::from(fps)
}

/// How many frames a game has to tidy up in, if a `CheckLeaks` gives no `within`.
pub(crate) fn tidying(fps: u32) -> u64 {
    2 * u64::from(fps)
}
