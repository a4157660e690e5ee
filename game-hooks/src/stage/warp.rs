//! Noticing that a game has moved the pointer by itself.

use retake_format::input::Input;

/// In logical pixels. An engine keeps the pointer in physical ones, and the way there and back rounds.
const ROUNDING: f32 = 1.0 / 64.0;

/// Holds [`Layout::pointer`](super::Layout::pointer) against the input that the game was given. The player
/// and the recorder both use it, so that they agree on what a warp is.
#[derive(Clone, Default)]
pub(crate) struct WarpDetector {
    expected: Option<[f32; 2]>,
    /// A new scale factor gives the pointer another logical position, although nothing has moved it.
    is_rescaled: bool,
    is_warped: bool,
}

impl WarpDetector {
    /// Takes the input of each frame.
    pub(crate) fn sent(&mut self, inputs: &[Input]) {
        for input in inputs {
            match *input {
                Input::Pointer(position) => *self = Self { expected: Some(position), ..Self::default() },
                Input::PointerLeave => *self = Self::default(),
                Input::Resize(_, Some(_)) => self.is_rescaled = true,
                _ => {}
            }
        }
    }

    /// Gives `actual` back if that is not where input has left the pointer. Call it on each frame.
    pub(crate) fn warped_to(&mut self, actual: Option<[f32; 2]>) -> Option<[f32; 2]> {
        let actual = actual?;
        if std::mem::take(&mut self.is_rescaled) && !self.is_warped {
            self.expected = Some(actual);
        }
        let is_near =
            |expected: [f32; 2]| (0..2).all(|axis| (expected[axis] - actual[axis]).abs() <= ROUNDING);
        self.is_warped = !self.expected.is_some_and(is_near);
        self.is_warped.then_some(actual)
    }
}
