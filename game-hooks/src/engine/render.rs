//! The renderer: off unless a picture is needed, with no difference that the game could notice.

use bevy::app::PluginGroupBuilder;
use bevy::ecs as bevy_ecs;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::settings::{Backends, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::tasks::block_on;
use retake_format::protocol::{Failure, Problem, Report, Request, Site};

use super::{extraction, optional, version};
use crate::link;

/// Does without the renderer where there is no graphics adapter, since the engine would panic.
pub(super) fn fit_to_machine(mut order: Request) -> Request {
    order.renderer = order.renderer && has_adapter();
    if order.renders_every_frame && !order.renderer {
        // Such a game cannot even be built without one, so this is as far as it goes.
        let problem = Problem::Unplayable {
            reason: "the suite has gpu=\"true\", and no graphics adapter was found".to_owned(),
            remedy: Some(
                "install a software one: `mesa-vulkan-drivers` on Debian, Ubuntu and Fedora, `vulkan-swrast` \
                 on Arch"
                    .to_owned(),
            ),
        };
        let site = Site { place: order.replay.settings.place, via: Vec::new() };
        link::send(&Report::Failure(Box::new(Failure::new(site, 0, problem))));
        link::send(&Report::Finished(default()));
        std::process::exit(0);
    }
    order
}

fn has_adapter() -> bool {
    let backends = WgpuSettings::default().backends.unwrap_or(Backends::all());
    let compiled_in = version::GpuInstance::enabled_backend_features();
    // Making an instance panics if there is none.
    !compiled_in.is_empty()
        && !block_on(version::GpuInstance::default().enumerate_adapters(backends)).is_empty()
}

/// Has pipelines compiled at once and not by tasks, and keeps the game's other settings.
struct BlockingPipelines;

impl Plugin for BlockingPipelines {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if let Some(render_app) = app.get_sub_app_mut(RenderApp)
            && let Some(cache) = version::blocking_pipeline_cache(render_app.world())
        {
            render_app.insert_resource(cache);
        }
    }
}

pub(super) fn configure(group: PluginGroupBuilder, renders: bool) -> PluginGroupBuilder {
    let group = optional::without_render_thread(group);
    if !group.enabled::<RenderPlugin>() {
        return group;
    }
    if renders {
        return group.add_after::<RenderPlugin>(BlockingPipelines);
    }
    #[cfg(feature = "bevy-0-19")]
    let group = optional::without_mipmap_shaders(group);
    group.set(RenderPlugin {
        render_creation: WgpuSettings { backends: None, ..default() }.into(),
        ..default()
    })
}

/// Stands in for a render world that is not there.
///
/// After each Update the renderer adds a component to every new object that it may draw. That moves the
/// object to another table, and so changes the order in which the game's queries find it. A headless
/// run must do the same, or it would not replay what was recorded in a window.
#[derive(Resource)]
pub(super) struct StandIn(SyncCell<SyncEntities>);

type SyncEntities = Box<dyn FnMut(&mut World) + Send>;

pub(super) fn stand_in(app: &mut App) {
    if !app.is_plugin_added::<RenderPlugin>() || app.get_sub_app(RenderApp).is_some() {
        return;
    }
    super::shaders::leave_unread(app);
    version::extract_plugin().build(app);
    // Removed at once, so that no later plugin takes it for a renderer.
    let Some(mut extract) = app.remove_sub_app(RenderApp).and_then(|mut sub_app| sub_app.take_extract())
    else {
        return;
    };
    let mut render_world = World::new();
    render_world.add_schedule(extraction::empty());
    let queue = version::components(app.world())
        .find(|(_, info)| info.name().contains("::PendingSyncEntity"))
        .map(|(id, _)| id);
    let mut synced_at = app.world().last_change_tick();
    let sync = move |world: &mut World| {
        let ticks = queue.and_then(|queue| world.get_resource_change_ticks_by_id(queue));
        if ticks.is_none_or(|ticks| ticks.is_changed(synced_at, world.change_tick())) {
            extract(world, &mut render_world);
            render_world.clear_trackers();
        }
        synced_at = world.increment_change_tick();
    };
    app.insert_resource(StandIn(SyncCell::new(Box::new(sync))));
}

impl StandIn {
    pub(super) fn sync(&mut self, world: &mut World) {
        self.0.get()(world);
    }
}
