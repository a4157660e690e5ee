//! The messages of bevy_winit's `despawn_windows`. With real windows that system stays, and sends them itself.

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy::window::{ClosingWindow, WindowClosed, WindowClosing};

use crate::engine::platform::messages::write;

#[derive(Default)]
pub(super) struct Closing(MessageCursor<AppExit>);

impl Closing {
    /// `windows` are those of the last frame, and the new ones.
    pub(super) fn announce(&mut self, world: &mut World, windows: impl Iterator<Item = Entity>) {
        let is_exiting = world.get_resource().is_some_and(|exits| self.0.read(exits).count() > 0);
        for window in windows {
            if world.get::<Window>(window).is_none() {
                write(world, WindowClosed { window });
            } else if is_exiting || world.get::<ClosingWindow>(window).is_some() {
                write(world, WindowClosing { window });
            }
        }
    }
}
