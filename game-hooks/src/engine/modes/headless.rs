//! The loop of a test: no window, and as fast as the processor allows.

#[cfg(web)]
mod browser;

use bevy::prelude::*;
#[cfg(not(web))]
use retake_protocol::Opening;

#[cfg(web)]
pub(crate) use self::browser::set_runner;
use super::intercept_updates;
use crate::engine::driver::Driver;

/// The driver, until a loop takes it.
struct Handover(Driver);

pub(crate) fn install(app: &mut App, driver: Driver) {
    app.insert_non_send(Handover(driver));
    // A game may set a runner of its own after ours. The whole replay then plays in its first update.
    intercept_updates(app, |world| {
        if let Some(exit) = play(world) {
            world.write_message(exit);
        }
    });
}

#[cfg(not(web))]
pub(crate) fn set_runner(app: &mut App, _: &Opening) {
    app.set_runner(|mut app| {
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
            crate::engine::determinism::tasks::settle();
        }
        app.finish();
        app.cleanup();
        play(app.world_mut()).unwrap_or(AppExit::error())
    });
}

/// `None` if the replay has been played already.
fn play(world: &mut World) -> Option<AppExit> {
    #[cfg(web)]
    browser::explain_own_runner();
    let Handover(mut driver) = world.remove_non_send()?;
    loop {
        if let Some(exit) = driver.step(world) {
            return Some(exit);
        }
        world.clear_trackers();
    }
}
