//! Changing a game directly, and not through its input.

use bevy_reflect::PartialReflect;
use retake_protocol::Problem;

use super::hierarchy::ObjectId;
use crate::catalog::TypeKey;

/// Changes a value in place.
pub(crate) type Edit<'a> = Box<dyn FnOnce(&mut dyn PartialReflect) -> Result<(), Problem> + 'a>;

pub(crate) trait Editing {
    /// Changes a value that is there. For a state, it asks for the transition.
    fn edit(&mut self, holder: Option<ObjectId>, key: TypeKey, edit: Edit<'_>) -> Result<(), Problem>;

    /// Checks a message now, and sends it before the next Update.
    fn send(&mut self, type_name: &str, ron: &str) -> Result<(), Problem>;

    /// Runs one of the game's own steps now. Objects may have other ids afterwards.
    fn call(&mut self, name: &str, ron: &str) -> Result<(), Problem>;

    /// Brings a clipboard of the engine's into step with [the test's](crate::clipboard). Fails if it is the system's.
    fn share_clipboard(&mut self) -> Result<(), Problem> {
        Ok(())
    }

    /// Has the game quit during the next Update, as it would by its own choice. Says false if it cannot be asked.
    fn ask_to_quit(&mut self) -> bool {
        false
    }
}
