//! What a game gives off and does not keep: its messages and its sounds.

use std::any::TypeId;

use bevy_reflect::{PartialReflect, TypeInfo};
use retake_protocol::Problem;

#[derive(Clone, Copy)]
pub(crate) struct MessageType {
    pub(crate) id: TypeId,
    /// `None` for one that is not reflected.
    pub(crate) info: Option<&'static TypeInfo>,
}

/// A message or an observers' event.
pub(crate) struct Sent {
    /// The id of its [`MessageType`].
    pub(crate) kind: TypeId,
    /// `None` if it is not reflected, or if the game took it out of its queue before it could be read.
    pub(crate) value: Option<Box<dyn PartialReflect>>,
}

pub(crate) trait Signals {
    /// The type of this name, if its messages are being heard.
    fn message_type(&self, _name: &str) -> Result<MessageType, Problem> {
        Err(unheard("messages"))
    }

    /// Those since the last call, in order within each type.
    fn take_messages(&mut self) -> Vec<Sent> {
        Vec::new()
    }

    /// Fails if some of the game's sounds could go unheard.
    fn hears_sounds(&self) -> Result<(), Problem> {
        Err(unheard("sounds"))
    }

    /// The asset paths of those that have become audible so far, after the first `skipped`. `None` if none can be heard.
    fn sounds(&self, _skipped: usize) -> Option<Vec<String>> {
        None
    }

    /// The asset paths of those that are loaded.
    fn known_sounds(&self) -> Vec<String> {
        Vec::new()
    }

    /// The paths of all the game's assets, loaded or not. `None` if their source cannot list them.
    fn asset_files(&self) -> Option<&[String]> {
        None
    }
}

fn unheard(what: &str) -> Problem {
    Problem::Unplayable {
        reason: format!("Retake hears no {what} of a game with its own loop"),
        remedy: Some("give a line to `Hooks::log`, and look for it with <CheckLog>".to_owned()),
    }
}
