//! A game in its real window, under the replay's clock and cut off from real devices.

pub(super) mod live;
pub(super) mod pacer;
mod play;
#[cfg(feature = "render")]
mod renderer;
pub(super) mod translate;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{PresentMode, PrimaryWindow};
use retake_format::input::Input;
use retake_format::model::Settings;
use retake_format::protocol::Mode;

use self::live::Live;
use super::driver::{Driver, intercept_updates};
use super::optional;
use super::plugins::Choices;
use super::record::Recordist;

/// Gives the window the replay's size and scale, whatever the monitor's are.
pub(super) fn size(world: &mut World, settings: &Settings) {
    for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
        let size = settings.window.map_or(window.size(), Vec2::from);
        super::input::resize(&mut window, size, settings.scale);
    }
}

/// Decides which Updates a game in a window gets, and with what input.
pub(super) trait Director: Send {
    /// Called on each turn of the window's event loop. An exit ends the game.
    fn direct(&mut self, set: &mut Set<'_>) -> Option<AppExit>;
}

/// What the renderer does after an Update.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drawing {
    Draw,
    /// It only keeps up with the world.
    Skip,
}

/// What a [`Director`] works with during one turn.
pub(super) struct Set<'a> {
    pub(super) world: &'a mut World,
    pub(super) driver: &'a mut Driver,
    pub(super) live: &'a mut Live,
    render: &'a mut dyn FnMut(&mut World, Drawing),
    has_updated: bool,
}

impl Set<'_> {
    /// Ends the previous Update of this turn without drawing it.
    fn next_frame(&mut self) {
        if std::mem::take(&mut self.has_updated) {
            (self.render)(self.world, Drawing::Skip);
            self.world.clear_trackers();
        }
    }

    /// Delivers input and runs one Update. The last Update of a turn is drawn.
    pub(super) fn update(&mut self, inputs: &[Input], step: Duration) -> Option<AppExit> {
        self.next_frame();
        self.driver.deliver(self.world, inputs);
        let exit = self.driver.update(self.world, step);
        live::swap_cursors(self.world);
        self.has_updated = true;
        exit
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

struct Studio {
    driver: Driver,
    live: Live,
    director: Box<dyn Director>,
    has_ended: bool,
}

impl Studio {
    fn turn(&mut self, world: &mut World, render: &mut dyn FnMut(&mut World, Drawing)) {
        if self.has_ended {
            return;
        }
        self.live.shut_out(world);
        let mut set =
            Set { world, driver: &mut self.driver, live: &mut self.live, render, has_updated: false };
        let exit = self.director.direct(&mut set);
        self.live.let_in(world);
        optional::update_continuously(world);
        match exit {
            Some(exit) => {
                self.has_ended = true;
                world.write_message(exit);
            }
            None => render(world, Drawing::Draw),
        }
    }
}

pub(super) fn install(app: &mut App, driver: Driver, choices: &Choices) {
    let world = app.world_mut();
    let is_recording = driver.run.mode == Mode::Record;
    for mut window in world.query_filtered::<&mut Window, With<PrimaryWindow>>().iter_mut(world) {
        // The replay sets the pace, and the monitor must not.
        window.present_mode = PresentMode::AutoNoVsync;
        window.resizable &= is_recording;
    }
    let director: Box<dyn Director> = match driver.run.mode {
        Mode::Play { skip_to, speed } => Box::new(play::Viewer::new(skip_to, speed)),
        _ => Box::new(Recordist::new(world, driver.run.settings().clone(), choices.clone())),
    };
    let live = Live::new(app, is_recording);
    #[allow(unused_mut, reason = "only the renderer's closure changes it in place")]
    let mut studio = Studio { driver, live, director, has_ended: false };

    // Several Updates in one turn each need the render world, which only its extraction gets to see.
    #[cfg(feature = "render")]
    if let Some(render_app) = app.get_sub_app_mut(bevy::render::RenderApp) {
        let mut renderer = renderer::Renderer::take(render_app);
        render_app.set_extract(move |world, render_world| {
            studio.turn(world, &mut |world, drawing| match drawing {
                Drawing::Draw => renderer.draw(world, render_world),
                Drawing::Skip => renderer.keep_up(world, render_world),
            });
        });
        app.main_mut().update_schedule = None;
        return;
    }
    let studio = Mutex::new(studio);
    intercept_updates(app, move |world| {
        studio.lock().unwrap_or_else(PoisonError::into_inner).turn(world, &mut |_, _| {});
    });
}
