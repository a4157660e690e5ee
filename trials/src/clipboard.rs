//! Doing without the system's clipboard, which other trials need and Bevy's default features do not have.

use bevy::clipboard::Clipboard;
use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::prelude::*;
use bevy::text::apply_text_edits;

/// For a game with no text field. While the clipboard is open, a search cannot copy the game's process.
pub(crate) fn close(app: &mut App) {
    app.remove_systems_in_set(PostUpdate, apply_text_edits, ScheduleCleanupPolicy::RemoveSystemsOnly)
        .expect("Bevy edits text in PostUpdate");
    app.world_mut().remove_resource::<Clipboard>();
}
