//! Keeps real windows and devices from the game.
//!
//! winit writes to the world between two turns of its loop. So each queue that it writes to has a double, and
//! so has each `Window`: winit gets one, and the game the other.

mod pads;
mod queues;
mod window;

use bevy::ecs::schedule::SystemWithAccess;
use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, PrimaryWindow, WindowEvent};
use retake_format::input::Input;

use self::pads::RealPads;
use self::queues::Queues;
use self::window::Double;
use super::translate;
use super::windows::Windows;
use crate::engine::compat::names;
use crate::engine::compat::optional::{self, Swap};
use crate::engine::compat::patch::Patch;

pub(crate) struct RealDevices {
    /// What they have done since these were last taken.
    pub(crate) inputs: Vec<Input>,
    pub(crate) wants_to_close: bool,
    /// Whether a person plays, and so the game may grab the pointer, move it and go fullscreen.
    is_played: bool,
    /// Whether a person plays a game that decides for itself what its close button does.
    game_handles_close: bool,
    /// Whether the next press of that button is input.
    passes_close_on: bool,
    queues: Queues,
    settings: Swap,
    windows: Vec<Double>,
    /// winit's systems that pass the game's changes on. They run on its side of the doubles.
    winit_systems: Vec<SystemWithAccess>,
    pads: Option<RealPads>,
}

fn take(world: &mut World, patch: Patch) -> Vec<SystemWithAccess> {
    let systems = patch.take(world);
    if systems.is_empty() {
        error!("this Bevy lacks {patch:?}, so real devices may reach the game");
    }
    systems
}

impl RealDevices {
    /// `has_winit` is false for a game that runs under some other loop.
    pub(crate) fn new(world: &mut World, has_winit: bool, is_played: bool, handles_close: bool) -> Self {
        let mut winit_systems = Vec::new();
        if has_winit {
            take(world, names::WINIT_FOCUS);
            winit_systems = take(world, names::WINIT_WINDOWS);
            winit_systems.extend(take(world, names::WINIT_CURSORS).into_iter().filter(|_| is_played));
            for system in winit_systems.iter_mut() {
                system.initialize(world);
            }
        }
        let mut devices = Self {
            inputs: Vec::new(),
            wants_to_close: false,
            is_played,
            game_handles_close: is_played && handles_close,
            passes_close_on: is_played && handles_close,
            queues: Queues::new(),
            settings: optional::continuous_updates(),
            windows: Vec::new(),
            winit_systems,
            pads: is_played.then(RealPads::new),
        };
        devices.let_in(world);
        devices
    }

    /// Takes what winit has written, and puts the game's own queues and windows back.
    pub(crate) fn shut_out(&mut self, world: &mut World) {
        let primary = world.query_filtered::<Entity, With<PrimaryWindow>>().iter(world).next();
        if let Some(double) = self.windows.iter_mut().find(|double| Some(double.entity) == primary) {
            let events = world.get_resource::<Messages<WindowEvent>>();
            for event in events.into_iter().flat_map(Messages::iter_current_update_messages) {
                match translate::from_window(event, double.entity).filter(|input| double.is_news(input)) {
                    // A second press in a row gets past a game that never closes.
                    Some(Input::CloseWindow) if !std::mem::take(&mut self.passes_close_on) => {
                        self.wants_to_close = true
                    }
                    input => {
                        let is_answer =
                            matches!(input, Some(Input::Key { pressed: true, .. } | Input::Mouse(_, true)));
                        self.passes_close_on |= is_answer && self.game_handles_close;
                        self.inputs.extend(input);
                    }
                }
            }
        }
        for double in &mut self.windows {
            double.show_game(world);
        }
        self.queues.show_game(world);
        (self.settings)(world);
        hide_monitors(world);
        if let Some(pads) = &mut self.pads {
            pads.read(&mut self.inputs);
        }
    }

    /// Gives winit its side of the doubles, with what the game has changed.
    pub(crate) fn let_in(&mut self, world: &mut World) {
        let entities: Vec<Entity> = world.query_filtered::<Entity, With<Window>>().iter(world).collect();
        self.windows.retain(|double| entities.contains(&double.entity));
        let warp = world.resource_mut::<Windows>().warp.take().filter(|_| self.is_played);
        for entity in entities {
            if self.windows.iter().all(|double| double.entity != entity) {
                self.windows.push(Double::new(entity));
            }
        }
        for double in &mut self.windows {
            let warp = warp.filter(|(window, _)| *window == double.entity).map(|(_, position)| position);
            double.show_winit(world, self.is_played, warp);
        }
        self.queues.show_winit(world);
        (self.settings)(world);
        for system in &mut self.winit_systems {
            let _ = system.run((), world);
        }
    }
}

/// winit keeps the entities of real monitors, so they stay, with nothing on them.
fn hide_monitors(world: &mut World) {
    let pinned = world.resource::<Windows>().monitor();
    let mut monitors = world.query_filtered::<Entity, With<Monitor>>();
    for real in Vec::from_iter(monitors.iter(world).filter(|&monitor| Some(monitor) != pinned)) {
        world.entity_mut(real).remove_with_requires::<(Monitor, PrimaryMonitor)>();
    }
}
