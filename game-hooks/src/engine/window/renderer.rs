//! The renderer of a window, run by hand so that a turn can hold any number of Updates.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use crate::engine::extraction::{self, Spare};
use crate::engine::screenshot::backlog::{Backlog, allow_missed_frames};

type Extract = Box<dyn FnMut(&mut World, &mut World) + Send>;

pub(super) struct Renderer {
    extract: Option<Extract>,
    schedule: Option<InternedScheduleLabel>,
    extraction: Spare,
    /// From the first frame that is drawn.
    backlog: Option<Backlog>,
}

impl Renderer {
    pub(super) fn take(render_app: &mut SubApp) -> Self {
        allow_missed_frames(render_app);
        let (extract, schedule) = (render_app.take_extract(), render_app.update_schedule.take());
        Self { extract, schedule, extraction: Spare(Some(extraction::empty())), backlog: None }
    }

    pub(super) fn draw(&mut self, world: &mut World, render_world: &mut World) {
        self.extract(world, render_world);
        self.schedule.into_iter().for_each(|schedule| render_world.run_schedule(schedule));
        self.backlog.get_or_insert_with(|| Backlog::new(world)).clear(world);
    }

    /// Draws only a frame that brings an asset or a removal, of which the renderer would not hear later.
    pub(super) fn keep_up(&mut self, world: &mut World, render_world: &mut World) {
        if self.backlog.as_mut().is_none_or(|backlog| backlog.is_due(world)) {
            self.draw(world, render_world);
            render_world.clear_trackers();
        } else {
            self.extraction.swap(render_world);
            self.extract(world, render_world);
            self.extraction.swap(render_world);
        }
    }

    fn extract(&mut self, world: &mut World, render_world: &mut World) {
        self.extract.iter_mut().for_each(|extract| extract(world, render_world));
    }
}
