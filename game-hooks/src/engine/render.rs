//! The renderer: off unless a picture is needed, with no difference that the game could notice.

use bevy::app::PluginGroupBuilder;
use bevy::ecs as bevy_ecs;
use bevy::prelude::*;
use bevy::render::extract_plugin::ExtractPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::render::{ExtractSchedule, RenderApp, RenderPlugin};

use super::optional;

pub(super) fn configure(group: PluginGroupBuilder, renders: bool) -> PluginGroupBuilder {
    let group = optional::without_render_thread(group);
    if renders || !group.enabled::<RenderPlugin>() {
        return group;
    }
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
pub(super) struct StandIn(bevy::platform::cell::SyncCell<Box<dyn FnMut(&mut World) + Send>>);

pub(super) fn stand_in(app: &mut App) {
    if !app.is_plugin_added::<RenderPlugin>() || app.get_sub_app(RenderApp).is_some() {
        return;
    }
    ExtractPlugin::default().build(app);
    // Removed at once, so that no later plugin takes it for a renderer.
    let Some(mut extract) = app.remove_sub_app(RenderApp).and_then(|mut sub_app| sub_app.take_extract())
    else {
        return;
    };
    let mut render_world = World::new();
    let mut nothing = Schedule::new(ExtractSchedule);
    nothing.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
    render_world.add_schedule(nothing);
    let sync = move |world: &mut World| {
        extract(world, &mut render_world);
        render_world.clear_trackers();
    };
    app.insert_resource(StandIn(bevy::platform::cell::SyncCell::new(Box::new(sync))));
}

impl StandIn {
    pub(super) fn sync(&mut self, world: &mut World) {
        self.0.get()(world);
    }
}
