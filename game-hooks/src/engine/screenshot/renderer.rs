//! Runs the render world by hand: as seldom as it can, and again and again for one picture.
//!
//! Nothing here runs a system or a task of the game's, so a picture cannot change what the game does.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache};
use bevy::render::{Render, RenderStartup, RenderSystems};
use bevy::shader::Shader;
use retake_format::model::Action;
use retake_format::protocol::{Picture, Problem, Request};

use super::super::extraction::{self, Spare};
use super::super::types::is_engine;
use super::backlog::{Backlog, allow_missed_frames};
use super::canvas::{Canvas, redirect_cameras};
use super::unplayable;

/// A picture that is still changing after this many passes has an effect that never rests.
const MOST_PASSES: u32 = 8;
/// How long shaders may take to load on threads of their own.
const SHADER_PATIENCE: Duration = Duration::from_secs(20);

pub(in crate::engine) struct Renderer {
    app: SyncCell<SubApp>,
    /// Between passes it is the real one, so that extracting only does what `StandIn` does.
    extraction: Spare,
    /// `None` when it sees every frame.
    backlog: Option<Backlog>,
    /// Whether it draws every frame too, which keeps effects that build on earlier frames true.
    always_draws: bool,
    has_threads: bool,
    is_due: bool,
    /// Of this frame.
    picture: Option<Picture>,
}

impl Renderer {
    pub(super) fn new(mut app: SubApp, world: &mut World, order: &Request) -> Self {
        let redirect =
            redirect_cameras.after(RenderSystems::ExtractCommands).before(RenderSystems::CreateViews);
        app.add_systems(Render, redirect);
        if !order.renders_every_frame {
            allow_missed_frames(&mut app);
        }
        // Start-up asks for shaders, which must load during the first Update for a picture of it.
        app.world_mut().run_schedule(RenderStartup);
        app.add_schedule(Schedule::new(RenderStartup));

        // One order of systems gives one picture.
        let mut schedules = app.world_mut().resource_mut::<Schedules>();
        let mut extraction = schedules.insert(extraction::empty());
        for schedule in schedules.iter_mut().map(|(_, schedule)| schedule).chain(&mut extraction) {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        // The executor held this setting. The render schedule applies these commands.
        extraction.iter_mut().for_each(|schedule| _ = schedule.set_apply_final_deferred(false));

        let takes_pictures = order.replay.events().any(|event| matches!(event.action, Action::Screenshot(_)));
        Self {
            app: SyncCell::new(app),
            extraction: Spare(extraction),
            backlog: (!order.renders_every_frame).then(|| Backlog::new(world)),
            always_draws: order.renders_every_frame && takes_pictures,
            has_threads: order.threads,
            is_due: false,
            picture: None,
        }
    }

    pub(in crate::engine) fn after_update(&mut self, world: &mut World) {
        self.app.get().extract(world);
        self.is_due = self.backlog.as_mut().is_none_or(|backlog| backlog.is_due(world));
        self.picture = None;
    }

    /// Makes the frame's pass, unless a picture has. It comes this late because some plugins hand their
    /// shapes to the first pass alone.
    pub(in crate::engine) fn after_checks(&mut self, world: &mut World) {
        if self.is_due {
            let canvas = self.always_draws.then(|| Canvas::new(world, self.app.get().world()).ok());
            self.pass(world, canvas.flatten());
        }
    }

    /// The whole window.
    pub(super) fn picture(&mut self, world: &mut World) -> Result<&Picture, Problem> {
        let picture = self.picture.take().map_or_else(|| self.draw_until_steady(world), Ok)?;
        Ok(self.picture.insert(picture))
    }

    fn draw_until_steady(&mut self, world: &mut World) -> Result<Picture, Problem> {
        let (started, mut passes, mut previous) = (Instant::now(), 0, None);
        loop {
            let canvas = Canvas::new(world, self.app.get().world())?;
            let before = world.increment_change_tick();
            if !self.pass(world, Some(canvas.clone())) {
                return Err(unplayable(
                    "the renderer has stopped after an error",
                    "the game's output says which",
                ));
            }
            passes += 1;
            let render_world = self.app.get().world();
            let picture = canvas.read(render_world)?;
            let pipelines = render_world.resource::<PipelineCache>();
            let has_news = pipelines.waiting_pipelines().next().is_some();
            let is_steady = self.always_draws && !has_news
                || previous.as_ref() == Some(&picture)
                || was_taken_from(world, before);
            match unready_pipeline(pipelines) {
                None if is_steady || passes >= MOST_PASSES => return Ok(picture),
                None => previous = Some(picture),
                Some(_) if self.has_threads && has_news && started.elapsed() < SHADER_PATIENCE => {
                    passes = 0;
                    receive_shaders(world);
                }
                Some(why) if passes >= MOST_PASSES => {
                    return Err(unplayable(
                        format!("the picture would be incomplete: {why}"),
                        "mend the shader, or, if it is still loading, take the screenshot a frame later",
                    ));
                }
                Some(_) => previous = None,
            }
        }
    }

    /// Extracts and renders once. False if the renderer has stopped.
    fn pass(&mut self, world: &mut World, canvas: Option<Canvas>) -> bool {
        let app = self.app.get();
        self.extraction.swap(app.world_mut());
        canvas.into_iter().for_each(|canvas| app.world_mut().insert_resource(canvas));
        app.extract(world);
        let before = app.world_mut().increment_change_tick();
        app.update();
        app.world_mut().remove_resource::<Canvas>();
        self.extraction.swap(app.world_mut());

        self.is_due = false;
        self.backlog.iter_mut().for_each(|backlog| backlog.clear(world));
        // Every run of the render schedule works on the pipelines.
        let now = app.world().read_change_tick();
        app.world().get_resource_change_ticks::<PipelineCache>().is_some_and(|it| it.is_changed(before, now))
    }
}

/// Whether a plugin's extraction has written to its own values in the game's world. An immediate-mode UI
/// moves its shapes out like that, so another pass would draw none of them.
fn was_taken_from(world: &World, since: Tick) -> bool {
    let now = world.read_change_tick();
    world.archetypes().iter().any(|archetype| {
        let is_plugins =
            |&id: &ComponentId| world.components().get_name(id).is_some_and(|it| !is_engine(&it));
        archetype.iter_components().filter(is_plugins).any(|id| {
            let ticks =
                archetype.entities().iter().map(|it| world.entity(it.id()).get_change_ticks_by_id(id));
            ticks.flatten().any(|ticks| ticks.is_changed(since, now))
        })
    })
}

fn unready_pipeline(pipelines: &PipelineCache) -> Option<String> {
    pipelines.pipelines().find_map(|pipeline| match &pipeline.state {
        CachedPipelineState::Ok(_) => None,
        CachedPipelineState::Err(error) => Some(error.to_string()),
        _ => Some("a shader has not loaded".to_owned()),
    })
}

/// Does for shaders what the next Update would. Other assets may arrive with them, which only a run whose
/// tasks keep to no frame can allow.
fn receive_shaders(world: &mut World) {
    let loaded = |world: &World| world.resource::<Assets<Shader>>().ids().collect::<HashSet<_>>();
    let before = loaded(world);
    bevy::asset::handle_internal_asset_events(world);
    for &id in loaded(world).difference(&before) {
        world.write_message(AssetEvent::Added { id });
    }
}
