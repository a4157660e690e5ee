//! Extracting for the renderer, or only doing the part of it that the game can notice.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::ExtractSchedule;

/// With this in place of the real schedule, extracting only syncs entities.
pub(super) fn empty() -> Schedule {
    let mut nothing = Schedule::new(ExtractSchedule);
    nothing.set_executor(SingleThreadedExecutor::new());
    nothing
}

/// Of the real schedule and the [`empty`] one, that which the render world does not hold now.
pub(super) struct Spare(pub(super) Option<Schedule>);

impl Spare {
    pub(super) fn swap(&mut self, render_world: &mut World) {
        self.0 = self.0.take().and_then(|spare| render_world.resource_mut::<Schedules>().insert(spare));
    }
}
