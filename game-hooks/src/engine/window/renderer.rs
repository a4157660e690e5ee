//! The renderer of a window, run by hand so that a turn can hold any number of Updates.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

type Extract = Box<dyn FnMut(&mut World, &mut World) + Send>;

pub(super) struct Renderer {
    extract: Option<Extract>,
    schedule: Option<InternedScheduleLabel>,
}

impl Renderer {
    pub(super) fn take(render_app: &mut SubApp) -> Self {
        Self { extract: render_app.take_extract(), schedule: render_app.update_schedule.take() }
    }

    pub(super) fn draw(&mut self, world: &mut World, render_world: &mut World) {
        self.extract.iter_mut().for_each(|extract| extract(world, render_world));
        self.schedule.into_iter().for_each(|schedule| render_world.run_schedule(schedule));
    }

    pub(super) fn keep_up(&mut self, world: &mut World, render_world: &mut World) {
        self.draw(world, render_world);
        render_world.clear_trackers();
    }
}
