//! What a game draws.

use retake_format::model::{Screenshot, StateSelection};
use retake_format::protocol::{Problem, Site};

use super::hierarchy::ObjectId;
use super::unsupported::needs_engine;
use crate::catalog::Version;

pub(crate) trait Rendering {
    /// What each camera draws of these objects, or of all, as the body of a snapshot.
    fn layers(
        &self,
        _roots: Option<&[ObjectId]>,
        _selection: &StateSelection,
        _version: Version,
    ) -> Result<String, Problem> {
        Err(needs_engine("list layers", "ui"))
    }

    /// Asks for a picture of this frame, which the engine reports before the next Update.
    fn screenshot(
        &mut self,
        _site: Site,
        _shot: &Screenshot,
        _object: Option<ObjectId>,
    ) -> Result<(), Problem> {
        Err(needs_engine("take a screenshot", "render"))
    }
}
