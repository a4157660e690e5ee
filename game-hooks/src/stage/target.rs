//! An object as something to point at.

use retake_protocol::Problem;

use super::hierarchy::ObjectId;

/// A place in a window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    /// `None` for the primary window.
    pub(crate) window: Option<ObjectId>,
    /// In logical pixels from the top left.
    pub(crate) point: [f32; 2],
}

impl From<[f32; 2]> for Spot {
    fn from(point: [f32; 2]) -> Self {
        Self { window: None, point }
    }
}

/// How the wheel could bring an object into view.
#[derive(Clone, Copy)]
pub(crate) struct Scrolling {
    /// Tells one list from another.
    pub(crate) list: u64,
    /// Where to hold the pointer: in the list's middle, or else at its edge.
    pub(crate) spots: [Spot; 2],
    /// 0 if it is to scroll sideways, and 1 if up or down.
    pub(crate) axis: usize,
    /// How far the object is to the right or below, in logical pixels.
    pub(crate) distance: f32,
    /// How much of that may be left, with the object in view.
    pub(crate) leeway: f32,
    /// How far the list can still go that way.
    pub(crate) room: f32,
}

/// An object on one frame. Each `at` is a place in its box, in fractions from the top left.
pub(crate) trait Target {
    /// Where that place shows, or why it does not.
    fn spot(&self, at: [f32; 2]) -> Result<Spot, Problem>;

    /// Whether a click there would get to the object.
    fn reach(&self, at: [f32; 2]) -> Result<(), Problem>;

    /// Whether a click there would get to it in one of the ways in which the game listens, if not in all.
    fn partly_reach(&self, _at: [f32; 2]) -> bool {
        false
    }

    /// The least and the greatest `at` of the part that shows, if any does.
    fn shown(&self) -> Option<[[f32; 2]; 2]> {
        Some([[0.0; 2], [1.0; 2]])
    }

    /// `None` unless that place is scrolled out of sight, in a list that can still move towards it.
    fn scrolling(&self, _at: [f32; 2]) -> Option<Scrolling> {
        None
    }

    /// Whether the game itself found the pointer over the object in its last Update, as far as it tells.
    fn confirm_hover(&self) -> Result<(), Problem> {
        Ok(())
    }

    /// Whether it is a part of a menu, which comes to rest, and not a thing of the world, which need not.
    fn settles(&self) -> bool {
        true
    }
}

pub(crate) fn unreachable(reason: impl Into<String>) -> Problem {
    Problem::Unreachable { reason: reason.into() }
}
