//! What a person sees in the window, and can point at.

use retake_format::protocol::Problem;

use super::hierarchy::{Hierarchy, ObjectId};
use super::unsupported::needs_engine;

pub(crate) trait Layout: Hierarchy {
    /// Whether it can tell what is shown and what is hidden.
    fn sees(&self) -> bool {
        true
    }

    /// The text that the object itself shows, with its spans joined.
    fn text(&self, _object: ObjectId) -> Option<String> {
        None
    }

    /// At least every object that has a [text](Self::text).
    fn text_objects(&self) -> Vec<ObjectId> {
        self.objects()
    }

    /// The object or the ancestor that keeps it from being seen.
    fn hidden_by(&self, _object: ObjectId) -> Option<ObjectId> {
        None
    }

    /// The window position of a place in the object's box.
    fn aim(&self, _object: ObjectId, _at: [f32; 2]) -> Result<[f32; 2], Problem> {
        Err(needs_engine("aim at an object", "ui"))
    }

    /// What would take a click at `point` instead of the object.
    fn cover(&self, _object: ObjectId, _point: [f32; 2]) -> Option<ObjectId> {
        None
    }

    /// Where the last Update left the pointer, which the game may have moved by itself. `None` if that is
    /// not known.
    fn pointer(&self) -> Option<[f32; 2]> {
        None
    }
}
