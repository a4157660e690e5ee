//! When the render world runs: as seldom as the test, the game and a watching person allow.

use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::gpu_readback::Readback;
use retake_format::model::Action;
use retake_protocol::{Picture, Problem, Request};

use super::adapter::{self, Adapter};
use super::backlog::{Backlog, allow_missed_frames};
use super::canvas::Canvas;
use super::game_screenshots::GameScreenshots;
use super::needs;
use super::picture::{self, Drawn};
use super::render_world::RenderWorld;
use crate::engine::compat::{names, shader_stubs};
use crate::log::hint;
use crate::seal::Mode;

enum Pace {
    Never,
    /// For pictures, and on the frames that it must not miss.
    OnDemand {
        backlog: Backlog,
        is_due: bool,
    },
    /// `to_canvas`: a test's frames are drawn too, so that the pipelines and effects are those of play.
    EveryFrame {
        to_canvas: bool,
    },
}

pub(crate) struct Renderer {
    world: RenderWorld,
    adapter: Adapter,
    pace: Pace,
    /// Whether the suite has `gpu="true"`, and so the game gets real pictures.
    has_gpu: bool,
    has_threads: bool,
    game_screenshots: Option<GameScreenshots>,
    /// Until the hint has been given.
    readbacks: Option<QueryState<(), With<Readback>>>,
    /// This frame's pass and picture.
    drawn: Option<Drawn>,
    picture: Option<Picture>,
}

impl Renderer {
    /// Takes the render app out of `app`, if there is one. It must be the last step of the app's `cleanup`.
    pub(crate) fn take(app: &mut App, request: &Request, adapter: Adapter, is_watched: bool) -> Option<Self> {
        #[cfg(feature = "bevy-0-19")]
        if needs::has_own_extraction(app.get_sub_app(RenderApp)?) {
            crate::engine::compat::mipmaps::add(app);
        }
        let mut render_app = app.remove_sub_app(RenderApp)?;
        render_app.cleanup();
        if adapter == Adapter::Noop {
            adapter::ignore_errors(render_app.world());
        }
        if !is_watched {
            names::WINDOW_SURFACES.take(render_app.world_mut());
        }
        let game = app.world_mut();
        let mut world = RenderWorld::new(render_app, game);
        let has_gpu = request.renders_every_frame;
        let takes_pictures =
            request.replay.events().any(|event| matches!(event.action, Action::Screenshot(_)));
        let is_needed = request.render_world || needs::writes_to_game(&mut world, game);
        let pace = if is_needed || has_gpu {
            Pace::EveryFrame { to_canvas: !is_watched && (is_needed || takes_pictures) }
        } else if adapter == Adapter::Real {
            allow_missed_frames(world.app());
            Pace::OnDemand { backlog: Backlog::new(game), is_due: false }
        } else {
            Pace::Never
        };
        if !matches!(pace, Pace::EveryFrame { .. }) {
            needs::explain_idle_systems(&mut world);
        }
        if matches!(pace, Pace::Never) {
            shader_stubs::turn_on();
            names::MESH_LISTS.take(game);
        } else {
            world.start_up();
        }
        Some(Self {
            world,
            adapter,
            pace,
            has_gpu,
            has_threads: request.threads,
            game_screenshots: GameScreenshots::new(game),
            readbacks: (!has_gpu).then(|| game.query_filtered()),
            drawn: None,
            picture: None,
        })
    }

    /// Makes the last frame's pass if it is due and no picture has made it. It comes this late because some
    /// plugins hand their shapes to the first pass alone.
    pub(crate) fn before_update(&mut self, world: &mut World) {
        match self.pace {
            Pace::OnDemand { is_due: true, .. } => self.draw_to_window(world),
            Pace::EveryFrame { .. } => self.world.finish_pipelines(),
            Pace::OnDemand { .. } | Pace::Never => {}
        }
        if let Some(screenshots) = &mut self.game_screenshots {
            screenshots.pass_on_the_engines();
        }
    }

    pub(crate) fn after_update(&mut self, world: &mut World) {
        self.picture = None;
        let wanted = self
            .game_screenshots
            .as_mut()
            .map(|screenshots| screenshots.claim(world, self.has_gpu))
            .unwrap_or_default();
        match &mut self.pace {
            Pace::Never => {
                self.world.sync_entities(world);
                self.world.forget_removals();
            }
            Pace::OnDemand { backlog, is_due } => {
                self.world.sync_entities(world);
                *is_due = backlog.is_due(world);
            }
            &mut Pace::EveryFrame { to_canvas } => self.run_frame(world, to_canvas),
        }
        for wanted in wanted {
            let is_real = self.has_gpu && wanted.is_of_primary_window;
            let picture = is_real.then(|| self.picture(world).ok().flatten().cloned()).flatten();
            if let Some(screenshots) = &mut self.game_screenshots {
                screenshots.take(world, &wanted, picture.clone());
            }
        }
        if self.readbacks.take_if(|readbacks| readbacks.iter(world).next().is_some()).is_some() {
            hint(
                "the game reads back from the GPU, which gives real values only with gpu=\"true\" in its suite",
            );
        }
    }

    fn run_frame(&mut self, world: &mut World, to_canvas: bool) {
        // Nobody sees what a noop adapter draws, so its canvas need not be cleared.
        let kept = self
            .drawn
            .take()
            .map(|drawn| drawn.canvas)
            .filter(|canvas| self.adapter == Adapter::Noop && canvas.fits(world));
        let canvas = kept.or_else(|| to_canvas.then(|| Canvas::new(world, self.world.app().world()).ok())?);
        match canvas {
            Some(canvas) => self.drawn = Some(Drawn::now(&mut self.world, world, canvas)),
            None => _ = self.world.pass(world, None),
        }
        self.world.wait_for_gpu();
    }

    /// Shows the present frame to a person. A renderer that runs on every frame has done so already.
    pub(crate) fn draw_to_window(&mut self, world: &mut World) {
        if matches!(self.pace, Pace::OnDemand { .. }) {
            self.world.pass(world, None);
            self.note_pass(world);
        }
    }

    fn note_pass(&mut self, world: &World) {
        if let Pace::OnDemand { backlog, is_due } = &mut self.pace {
            backlog.clear(world);
            *is_due = false;
        }
    }

    /// The whole primary window. `None` where the machine has no adapter.
    pub(crate) fn picture(&mut self, world: &mut World) -> Result<Option<&Picture>, Problem> {
        if self.adapter == Adapter::Real && self.picture.is_none() {
            let picture = Mode::Engine
                .run(|| picture::when_steady(&mut self.world, world, self.drawn.take(), self.has_threads));
            self.note_pass(world);
            self.picture = Some(picture?);
        }
        Ok(self.picture.as_ref())
    }
}
