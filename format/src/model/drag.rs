//! Carrying something from one place to another.

use serde::{Deserialize, Serialize};

use super::PointerTarget;
use crate::input::MouseButton;

/// `<Drag>`, or a `<Touch>` that ends on an object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    /// Where it presses.
    pub from: PointerTarget,
    /// Where it lets go.
    pub to: PointerTarget,
    /// What it presses with.
    pub gripper: Gripper,
    /// The frames of the way between the two; at least 1.
    pub duration: u64,
    /// How long it waits for its objects, in all.
    pub within: u64,
}

/// What holds a thing while it is dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gripper {
    /// The mouse.
    Button(MouseButton),
    /// A finger.
    Finger {
        /// Which.
        id: u64,
        /// Whether the system takes the touch away at its end.
        cancelled: bool,
    },
}

impl Drag {
    /// The `duration` of one that gives none.
    pub const USUAL_DURATION: u64 = 10;
    /// Beside its way, it takes a frame each to aim, to press, to rest at the end and to let go.
    pub const EXTRA_FRAMES: u64 = 4;
}
