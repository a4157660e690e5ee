//! One turn of a real window's event loop, which can hold any number of Updates.

use std::time::Duration;

use bevy::prelude::*;
use retake_format::input::Input;

use crate::ReplayContext;
use crate::engine::compat::optional;
use crate::engine::driver::Driver;
use crate::engine::platform::real::RealDevices;

/// Decides which Updates a game in a window gets, and with what input.
pub(super) trait Controller: Send {
    /// An exit ends the game.
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Option<AppExit>;
}

pub(super) struct Turn<'a> {
    pub(super) world: &'a mut World,
    pub(super) driver: &'a mut Driver,
    pub(super) real: &'a mut RealDevices,
    pub(super) has_updated: bool,
}

impl Turn<'_> {
    /// Delivers input and runs one Update.
    pub(super) fn update(&mut self, inputs: &[Input], step: Duration) -> Option<AppExit> {
        // The app does this for the last Update of a turn.
        if std::mem::replace(&mut self.has_updated, true) {
            self.world.clear_trackers();
        }
        self.driver.update(self.world, inputs, step)
    }

    pub(super) fn set_fast_forwarding(&mut self, is_on: bool) {
        self.world.get_resource_or_init::<ReplayContext>().bypass_change_detection().fast_forwarding = is_on;
    }

    /// Shows a few words after the window's title. Anything drawn inside it would be part of the game.
    pub(super) fn show_status(&mut self, status: &str) {
        if let Some(entity) = self.driver.devices.window(self.world)
            && let Some(window) = self.world.get::<Window>(entity)
        {
            optional::set_title(entity, &format!("{} | {status}", window.title));
        }
    }
}
