//! Running the render app by hand, or only the part of it that the game can notice.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::render::render_resource::{PipelineCache, PollType};
use bevy::render::renderer::RenderDevice;
use bevy::render::{ExtractSchedule, Render, RenderStartup, RenderSystems};
use bevy::window::PresentMode;

use super::canvas::{Canvas, redirect_cameras};
use crate::engine::compat::{names, version};

pub(super) struct RenderWorld {
    app: SyncCell<SubApp>,
    /// The real `ExtractSchedule`, between passes. The render world then holds an empty one.
    extraction: Option<Schedule>,
    /// Until it has run.
    startup: Option<Schedule>,
    entities_to_sync: Option<ComponentId>,
    synced_at: Tick,
}

impl RenderWorld {
    pub(super) fn new(mut app: SubApp, world: &World) -> Self {
        app.add_systems(
            Render,
            redirect_cameras.after(RenderSystems::ExtractCommands).before(RenderSystems::CreateViews),
        );
        let mut schedules = app.world_mut().resource_mut::<Schedules>();
        let startup = schedules.insert(Schedule::new(RenderStartup));
        let mut extraction = schedules.insert(Schedule::new(ExtractSchedule));
        // One order of systems gives one picture.
        for schedule in schedules.iter_mut().map(|(_, schedule)| schedule).chain(&mut extraction) {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        // The executor held this setting. The render schedule applies these commands.
        for schedule in extraction.iter_mut() {
            schedule.set_apply_final_deferred(false);
        }
        let queue =
            version::components(world).find(|(_, info)| names::ENTITIES_TO_SYNC.matches(&info.name()));
        Self {
            app: SyncCell::new(app),
            extraction,
            startup,
            entities_to_sync: queue.map(|(id, _)| id),
            synced_at: world.last_change_tick(),
        }
    }

    pub(super) fn app(&mut self) -> &mut SubApp {
        self.app.get()
    }

    /// The schedules that the render world does not hold between passes, and that world.
    pub(super) fn extraction(&mut self) -> (Option<&mut Schedule>, &mut World) {
        (self.extraction.as_mut(), self.app.get().world_mut())
    }

    /// Start-up asks for shaders, which must load during the first Update for a picture of it.
    pub(super) fn start_up(&mut self) {
        if let Some(mut startup) = self.startup.take() {
            startup.run(self.app.get().world_mut());
        }
    }

    /// After each Update the renderer adds a component to every new object that it may draw. That moves the
    /// object to another table, and so changes the order in which the game's queries find it. A run that
    /// draws nothing must do the same, or it would not replay what was recorded in a window.
    pub(super) fn sync_entities(&mut self, world: &mut World) {
        let ticks = self.entities_to_sync.and_then(|queue| world.get_resource_change_ticks_by_id(queue));
        if ticks.is_none_or(|ticks| ticks.is_changed(self.synced_at, world.change_tick())) {
            self.app.get().extract(world);
        }
        self.synced_at = world.increment_change_tick();
    }

    /// For a render world that never runs, whose records of removals would pile up.
    pub(super) fn forget_removals(&mut self) {
        self.app.get().world_mut().clear_trackers();
    }

    /// Extracts and renders once. False if the renderer has stopped.
    pub(super) fn pass(&mut self, world: &mut World, canvas: Option<Canvas>) -> bool {
        #[cfg(feature = "bevy-0-20")]
        crate::engine::compat::shadows::renew_casters(world);
        self.swap_extraction();
        let app = self.app.get();
        if let Some(canvas) = canvas {
            app.world_mut().insert_resource(canvas);
        }
        without_vsync(world, |world| app.extract(world));
        let before = app.world_mut().increment_change_tick();
        app.update();
        app.world_mut().remove_resource::<Canvas>();
        self.swap_extraction();
        // Every run of the render schedule works on the pipelines.
        let render_world = self.app.get().world();
        let now = render_world.read_change_tick();
        render_world
            .get_resource_change_ticks::<PipelineCache>()
            .is_some_and(|ticks| ticks.is_changed(before, now))
    }

    /// So that what the game reads back from the GPU arrives on a fixed frame.
    pub(super) fn wait_for_gpu(&mut self) {
        let _ = self.app.get().world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
    }

    /// A new pipeline counts as waiting for one more frame, even when it is compiled at once. Which ones a frame
    /// brings depends on the device and the window, so a game that watches the count must never see them.
    pub(super) fn finish_pipelines(&mut self) {
        let mut pipelines = self.app.get().world_mut().resource_mut::<PipelineCache>();
        // The first call starts those that were queued while drawing.
        pipelines.process_queue();
        pipelines.process_queue();
    }

    fn swap_extraction(&mut self) {
        let mut schedules = self.app.get().world_mut().resource_mut::<Schedules>();
        self.extraction = self.extraction.take().and_then(|other| schedules.insert(other));
    }
}

/// The replay sets the pace, and the monitor must not. The game goes on seeing its own setting.
fn without_vsync(world: &mut World, extract: impl FnOnce(&mut World)) {
    let mut windows = world.query::<(Entity, &mut Window)>();
    let turn_off = |(entity, mut window): (Entity, Mut<Window>)| {
        (
            entity,
            std::mem::replace(&mut window.bypass_change_detection().present_mode, PresentMode::AutoNoVsync),
        )
    };
    let modes: Vec<(Entity, PresentMode)> = windows.iter_mut(world).map(turn_off).collect();
    extract(world);
    for (entity, mode) in modes {
        if let Some(mut window) = world.get_mut::<Window>(entity) {
            window.bypass_change_detection().present_mode = mode;
        }
    }
}
