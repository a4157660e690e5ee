//! Drawing one frame again and again, until its picture is whole.
//!
//! Nothing here runs a task or one of the main world's systems, so a picture cannot move the game on.

use std::time::Duration;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, PipelineDescriptor};
use bevy::shader::Shader;
use retake_protocol::{Picture, Problem};

use super::canvas::Canvas;
use super::render_world::RenderWorld;
use super::unplayable;
use crate::engine::compat::names::is_engine;
use crate::host;
use crate::maps::HashSet;

/// A picture that is still changing after this many passes has an effect that never rests.
const MOST_PASSES: u32 = 8;
/// How long shaders may take to load on threads of their own.
const SHADER_PATIENCE: Duration = Duration::from_secs(20);

/// One pass that has drawn to a canvas.
pub(super) struct Drawn {
    pub(super) canvas: Canvas,
    began: Tick,
    is_running: bool,
}

impl Drawn {
    pub(super) fn now(render_world: &mut RenderWorld, world: &mut World, canvas: Canvas) -> Self {
        let began = world.increment_change_tick();
        Self { is_running: render_world.pass(world, Some(canvas.clone())), canvas, began }
    }
}

/// `first` is this frame's pass, in a run that draws every frame.
pub(super) fn when_steady(
    render_world: &mut RenderWorld,
    world: &mut World,
    mut first: Option<Drawn>,
    has_threads: bool,
) -> Result<Picture, Problem> {
    let (started, mut passes, mut previous) = (host::now(), 0, None);
    let draws_every_frame = first.is_some();
    loop {
        let drawn = match first.take() {
            Some(drawn) => drawn,
            None => {
                let canvas = Canvas::new(world, render_world.app().world())?;
                Drawn::now(render_world, world, canvas)
            }
        };
        if !drawn.is_running {
            return Err(unplayable(
                "the renderer has stopped after an error",
                "the game's output says which",
            ));
        }
        passes += 1;
        let picture = drawn.canvas.read(render_world.app().world())?;
        let pipelines = render_world.app().world().resource::<PipelineCache>();
        let has_news = pipelines.waiting_pipelines().next().is_some();
        let is_steady = draws_every_frame && !has_news
            || previous.as_ref() == Some(&picture)
            || was_taken_from(world, drawn.began);
        match unready_pipeline(pipelines) {
            None if is_steady || passes >= MOST_PASSES => return Ok(picture),
            None => previous = Some(picture),
            Some(_) if has_threads && has_news && host::now() - started < SHADER_PATIENCE => {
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

/// Whether a plugin's extraction has written to its own values in the game's world. An immediate-mode UI
/// moves its shapes out like that, so another pass would draw none of them.
fn was_taken_from(world: &World, since: Tick) -> bool {
    let now = world.read_change_tick();
    world.archetypes().iter().any(|archetype| {
        let is_plugins =
            |&id: &ComponentId| world.components().get_name(id).is_some_and(|name| !is_engine(&name));
        archetype.iter_components().filter(is_plugins).any(|id| {
            let ticks = archetype
                .entities()
                .iter()
                .map(|member| world.entity(member.id()).get_change_ticks_by_id(id));
            ticks.flatten().any(|ticks| ticks.is_changed(since, now))
        })
    })
}

fn unready_pipeline(pipelines: &PipelineCache) -> Option<String> {
    // On WebGL, which has no compute shaders, Bevy queues one with no shader and never uses it.
    let is_placeholder = |descriptor: &PipelineDescriptor| matches!(descriptor, PipelineDescriptor::ComputePipelineDescriptor(it) if it.shader == Handle::default());
    pipelines.pipelines().find_map(|pipeline| match &pipeline.state {
        _ if is_placeholder(&pipeline.descriptor) => None,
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
