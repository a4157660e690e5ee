//! Writing a device's report to each queue that it has in play.

use bevy::input::gamepad::RawGamepadEvent;
use bevy::prelude::*;
use bevy::window::WindowEvent;

/// A game on `MinimalPlugins` may lack any queue.
pub(super) fn write<M: Message>(world: &mut World, message: M) {
    if let Some(mut queue) = world.get_resource_mut::<Messages<M>>() {
        queue.write(message);
    }
}

/// Picking reads only the queue of all window events, and games mostly the typed ones.
pub(super) fn from_window<M: Message + Clone + Into<WindowEvent>>(world: &mut World, message: M) {
    write(world, message.clone().into());
    write(world, message);
}

pub(super) fn from_pad<M: Message + Clone + Into<RawGamepadEvent>>(world: &mut World, message: M) {
    write(world, message.clone().into());
    write(world, message);
}
