//! The assets that failed to load, which explain many a failed check.

use bevy::asset::UntypedAssetLoadFailedEvent;
use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

const MOST_NOTES: usize = 5;

#[derive(Default)]
pub(crate) struct FailedLoads {
    cursor: MessageCursor<UntypedAssetLoadFailedEvent>,
    pub(crate) notes: Vec<String>,
}

impl FailedLoads {
    pub(crate) fn gather(&mut self, world: &World) {
        let Some(messages) = world.get_resource() else { return };
        for failure in self.cursor.read(messages) {
            let note = format!("the asset {} failed to load: {}", failure.path, failure.error);
            if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}
