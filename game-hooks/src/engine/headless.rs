//! The loop of a test: no window, and as fast as the processor allows.

use std::sync::{Arc, Mutex, PoisonError};

use bevy::app::PluginsState;
use bevy::prelude::*;

use super::driver::{Driver, intercept_updates};
use super::tasks;

/// The driver, until a loop takes it.
#[derive(Clone)]
struct Handover(Arc<Mutex<Option<Driver>>>);

impl Handover {
    fn take(&self) -> Option<Driver> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

pub(super) fn install(app: &mut App, driver: Driver) {
    let handover = Handover(Arc::new(Mutex::new(Some(driver))));
    app.insert_non_send(handover.clone());
    // A game may set a runner of its own after ours. The whole replay then plays in its first update.
    intercept_updates(app, move |world| {
        if let Some(mut driver) = handover.take() {
            let exit = play(&mut driver, world);
            world.write_message(exit);
        }
    });
}

/// The app's runner.
pub(super) fn run(mut app: App) -> AppExit {
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
        tasks::settle();
    }
    app.finish();
    app.cleanup();
    let driver = app.world_mut().remove_non_send::<Handover>().and_then(|handover| handover.take());
    driver.map_or(AppExit::error(), |mut driver| play(&mut driver, &mut app))
}

/// Where frames are played: a whole app, or only its world under another runner.
trait Host {
    fn world(&mut self) -> &mut World;

    /// What `App::update` does after the main schedule.
    fn end_update(&mut self) {
        self.world().clear_trackers();
    }
}

impl Host for World {
    fn world(&mut self) -> &mut World {
        self
    }
}

impl Host for App {
    fn world(&mut self) -> &mut World {
        self.world_mut()
    }

    fn end_update(&mut self) {
        let apps = self.sub_apps_mut();
        for sub_app in apps.sub_apps.values_mut() {
            sub_app.extract(apps.main.world_mut());
            sub_app.update();
        }
        apps.main.world_mut().clear_trackers();
    }
}

fn play(driver: &mut Driver, host: &mut impl Host) -> AppExit {
    let exit = loop {
        let frame = driver.play(host.world());
        if frame.over {
            break AppExit::Success;
        }
        driver.deliver(host.world(), &frame.inputs);
        let exit = driver.update(host.world(), frame.step);
        host.end_update();
        if let Some(exit) = exit {
            driver.game_quit(host.world(), &exit);
            break exit;
        }
    };
    driver.finish(host.world());
    exit
}
