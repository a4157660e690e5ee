//! What a game draws.

use retake_format::model::{Screenshot, StateSelection};
use retake_protocol::{Paint, Picture, Problem, Site};

use super::hierarchy::ObjectId;
use super::unsupported::needs_engine;

pub(crate) trait Rendering {
    /// What each camera draws of these objects, or of all, as the body of a snapshot.
    fn layers(&self, _roots: Option<&[ObjectId]>, _selection: &StateSelection) -> Result<String, Problem> {
        Err(needs_engine("list layers", "ui"))
    }

    /// Asks for a picture of this frame, which the engine reports before the next Update. The `masked` objects are blanked
    /// out.
    fn screenshot(
        &mut self,
        _site: Site,
        _shot: &Screenshot,
        _object: Option<ObjectId>,
        _masked: &[ObjectId],
    ) -> Result<(), Problem> {
        Err(needs_engine("take a screenshot", "render"))
    }

    /// The primary window's logical size.
    fn window_size(&self) -> Option<[f32; 2]> {
        None
    }

    /// That window, fitted to `size` or as it is, or why it cannot be pictured.
    fn picture(&mut self, _size: Option<[u32; 2]>) -> Result<Picture, String> {
        Err("only a Bevy game with the `render` feature of retake-hooks can be pictured".to_owned())
    }

    /// The colour behind everything, and what is drawn on it, back to front.
    fn paints(&self) -> (Option<[u8; 4]>, Vec<(ObjectId, Paint)>) {
        (None, Vec::new())
    }
}
