//! `KeyboardFocusLost`, which bevy_winit sends at the end of the frame. The player releases the keys itself.

use bevy::ecs as bevy_ecs;
use bevy::input::keyboard::KeyboardFocusLost;
use bevy::prelude::*;

use super::messages::from_window;

/// What has happened to the focus on this frame.
#[derive(Resource, Default)]
pub(super) struct Focus {
    was_lost: bool,
    was_gained: bool,
}

pub(super) fn note(world: &mut World, focused: bool) {
    let mut focus = world.resource_mut::<Focus>();
    focus.was_lost |= !focused;
    focus.was_gained |= focused;
}

pub(super) fn end_frame(world: &mut World) {
    if let Focus { was_lost: true, was_gained: false } = std::mem::take(&mut *world.resource_mut()) {
        from_window(world, KeyboardFocusLost);
    }
}
