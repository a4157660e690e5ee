//! A game in its real window, under the replay's clock and cut off from real devices.

use bevy::prelude::*;
use retake_protocol::Job;

use super::intercept_updates;
use super::play::Playback;
use super::record::Recording;
use super::shell::Shell;
use super::turn::{Controller, Turn};
use crate::engine::config::Config;
use crate::engine::driver::Driver;
use crate::engine::platform::real::RealDevices;
use crate::engine::platform::{self, Backend};
use crate::seal::Mode;

pub(crate) fn install(app: &mut App, mut driver: Driver, config: &Config) {
    let handles_close = platform::handles_close(app);
    let (world, job) = (app.world_mut(), driver.run.job.clone());
    let mut controller: Box<dyn Controller> = match job {
        Job::Play { skip_to, speed } => Box::new(Playback::new(skip_to, speed)),
        Job::Record => Box::new(Recording::new(world, driver.run.settings().clone(), config.clone())),
        Job::Shell { headed: true } => Box::new(Shell::new(&mut driver)),
        _ => Box::new(Test),
    };
    let mut real =
        RealDevices::new(world, driver.backend == Backend::Real, job == Job::Record, handles_close);
    let mut has_ended = false;
    // Between the game's frames, this thread is the window's.
    Mode::Engine.enter();
    intercept_updates(app, move |world| {
        if has_ended {
            return;
        }
        real.shut_out(world);
        let exit = controller.take_turn(&mut Turn {
            world,
            driver: &mut driver,
            real: &mut real,
            has_updated: false,
        });
        has_ended = exit.is_some();
        match exit {
            Some(exit) => _ = world.write_message(exit),
            None if job.is_watched() => driver.draw(world),
            None => {}
        }
        real.let_in(world);
    });
}

/// A test under `display="true"`. It has one Update a turn, so that winit opens a new window on a fixed frame.
struct Test;

impl Controller for Test {
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        turn.real.inputs.clear();
        turn.driver.step(turn.world)
    }
}
