//! A test's loop in a browser, which runs the game's tasks only once a turn has returned to it.

use bevy::app::PluginsState;
use bevy::prelude::*;
use retake_protocol::Opening;

use super::Handover;
use crate::engine::driver::{Driver, exit_code};
use crate::log::hint;
use crate::{host, page};

/// The runner returns at once, as winit's does on the web.
pub(crate) fn set_runner(app: &mut App, opening: &Opening) {
    let pins_loads = !opening.threads;
    app.set_runner(move |mut app| {
        let mut driver: Option<Driver> = None;
        page::take_turns(pins_loads, move || {
            let Some(playing) = &mut driver else {
                driver = start_up(&mut app);
                return;
            };
            if let Some(exit) = playing.step(app.world_mut()) {
                // The game's destructors are part of its test.
                drop((driver.take(), std::mem::replace(&mut app, App::empty())));
                host::exit(exit_code(&exit));
            }
            app.world_mut().clear_trackers();
        });
        AppExit::Success
    });
}

/// `None` while a plugin is not ready.
fn start_up(app: &mut App) -> Option<Driver> {
    if app.plugins_state() == PluginsState::Adding {
        return None;
    }
    app.finish();
    app.cleanup();
    let Handover(mut driver) = app.world_mut().remove_non_send().unwrap_or_else(|| host::exit(1));
    driver.start_up(app.world_mut());
    Some(driver)
}

pub(super) fn explain_own_runner() {
    hint(
        "the game sets a runner after `replayable()`, so in a browser no task or load can finish during the test. \
         Leave the runner out where `ReplayContext::is_replaying`",
    );
}
