//! The loops that a game runs in: a test, `retake play`, `retake record`, `retake shell`, and ordinary play that is recorded.

pub(super) mod headless;
mod pacer;
mod play;
pub(super) mod recent;
mod record;
mod shell;
mod turn;
pub(super) mod windowed;

use bevy::ecs as bevy_ecs;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

/// What the app runs on each update instead of its own schedule.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Retake;

/// Makes `App::update` call `update`, whoever the runner is.
fn intercept_updates(app: &mut App, update: impl FnMut(&mut World) + Send + 'static) {
    let (mut schedule, mut update) = (Schedule::new(Retake), SyncCell::new(update));
    schedule
        .set_executor(SingleThreadedExecutor::new())
        .add_systems(move |world: &mut World| update.get()(world));
    app.add_schedule(schedule).main_mut().update_schedule = Some(Retake.intern());
}
