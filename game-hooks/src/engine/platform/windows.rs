//! A window system in miniature: it opens the game's windows, and answers the game's changes to them.
//!
//! As under X11, an answer comes at the start of the next frame.

mod closing;
mod input;
mod reactions;

use bevy::ecs as bevy_ecs;
use bevy::prelude::*;
use bevy::window::{AppLifecycle, PrimaryWindow};
use retake_format::model::Settings;

use self::closing::Closing;
use self::reactions::Answer;
use super::messages::from_window;
use super::{Backend, monitor};

#[derive(Resource)]
pub(crate) struct Windows {
    backend: Backend,
    all: QueryState<(Entity, Has<PrimaryWindow>), With<Window>>,
    /// The replay's logical size, until a primary window has taken it.
    wanted_size: Option<Vec2>,
    /// The monitor's.
    scale: f32,
    /// Its entity and physical size, from the first frame on.
    monitor: Option<(Entity, UVec2)>,
    known: Vec<Known>,
    answers: Vec<(Entity, Answer)>,
    closing: Closing,
    /// Where the game has last put the pointer, until a real pointer has been sent there.
    pub(super) warp: Option<(Entity, Vec2)>,
}

struct Known {
    entity: Entity,
    is_primary: bool,
    /// The window as it was last looked at. `None` until it is opened.
    seen: Option<Window>,
    /// The size and place to go back to from fullscreen, or from being maximised.
    restored: Option<(UVec2, WindowPosition)>,
}

/// Gives a window its logical size, in whole physical pixels.
fn set_size(window: &mut Window, size: Vec2) {
    let physical = (size * window.scale_factor()).round().as_uvec2();
    window.resolution.set_physical_resolution(physical.x, physical.y);
}

impl Windows {
    pub(super) fn new(world: &mut World, settings: &Settings, backend: Backend) -> Self {
        Self {
            backend,
            all: world.query_filtered(),
            wanted_size: settings.window.map(Vec2::from),
            scale: settings.scale,
            monitor: None,
            known: Vec::new(),
            answers: Vec::new(),
            closing: default(),
            warp: None,
        }
    }

    pub(crate) fn with<R>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> R) -> R {
        world.resource_scope(|world, mut windows: Mut<Self>| work(&mut windows, world))
    }

    pub(crate) fn primary(&self) -> Option<Entity> {
        self.known.iter().find(|known| known.is_primary).map(|known| known.entity)
    }

    pub(super) fn monitor(&self) -> Option<Entity> {
        self.monitor.map(|(entity, _)| entity)
    }

    /// Gives each new window the replay's scale, and the first primary one the replay's size.
    pub(crate) fn notice_new(&mut self, world: &mut World) {
        let is_new = |(entity, _): &(Entity, bool)| self.known.iter().all(|known| known.entity != *entity);
        for (entity, is_primary) in Vec::from_iter(self.all.iter(world).filter(is_new)) {
            let Some(mut window) = world.get_mut::<Window>(entity) else { continue };
            let size = self.wanted_size.take_if(|_| is_primary).unwrap_or(window.size());
            window.resolution.set_scale_factor(self.scale);
            // A replay that asks for a scale gets it, even from a game that has chosen its own.
            if self.scale != 1.0 && window.resolution.scale_factor_override().is_some() {
                window.resolution.set_scale_factor_override(Some(self.scale));
            }
            set_size(&mut window, size);
            self.known.push(Known { entity, is_primary, seen: None, restored: None });
        }
    }

    /// What winit does before the game's first frame.
    pub(crate) fn start(&mut self, world: &mut World) {
        self.notice_new(world);
        if self.backend == Backend::None {
            return;
        }
        let size = monitor::size_for(self.primary().and_then(|entity| world.get(entity)), self.scale);
        self.monitor = Some((monitor::spawn(world, size, self.scale), size));
        self.begin_frame(world);
        from_window(world, AppLifecycle::Running);
    }

    /// Opens the windows that were spawned in the last frame, and sends the answers that are due.
    pub(crate) fn begin_frame(&mut self, world: &mut World) {
        self.notice_new(world);
        let Some((monitor, screen)) = self.monitor else { return };
        for known in self.known.iter_mut().filter(|known| known.seen.is_none()) {
            known.open(world, monitor, screen);
        }
        for (entity, answer) in self.answers.drain(..) {
            for known in self.known.iter_mut().filter(|known| known.entity == entity) {
                known.send(world, answer);
            }
        }
    }

    /// Runs in `Last`.
    pub(super) fn react_to_game(&mut self, world: &mut World) {
        self.notice_new(world);
        if self.backend == Backend::Simulated {
            self.closing.announce(world, self.known.iter().map(|known| known.entity));
        }
        self.known.retain(|known| world.get::<Window>(known.entity).is_some());
        let Some((_, screen)) = self.monitor else { return };
        for known in &mut self.known {
            let answers = known.react(world, screen);
            if let Some(&Answer::Pointer(position)) =
                answers.iter().find(|answer| matches!(answer, Answer::Pointer(_)))
            {
                self.warp = Some((known.entity, position));
            }
            self.answers.extend(answers.into_iter().map(|answer| (known.entity, answer)));
        }
    }
}
