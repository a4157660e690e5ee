//! Noticing what has been written to the queues of the game's own messages.

use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use retake_protocol::TypeRole;

use crate::catalog::{Dependencies, short_name};
use crate::engine::compat::{names, queue, version};
use crate::stage::{Post, Stage};
use crate::value::show::{Line, Writer};

#[derive(Default)]
pub(super) struct Queues {
    all: Vec<Queue>,
    components_known: usize,
}

struct Queue {
    component: ComponentId,
    path: String,
    message: Arc<str>,
    written: Option<Tick>,
    /// How many messages it had had when it was last read.
    read: usize,
}

impl Queues {
    /// The indexes of those that were written since the last call.
    pub(super) fn written(&mut self, world: &World, dependencies: &Dependencies) -> Vec<usize> {
        let count = world.components().num_registered();
        if std::mem::replace(&mut self.components_known, count) != count {
            for (component, info) in version::components(world) {
                let path = info.name().to_string();
                let message = names::MESSAGE_QUEUE.inside(&path);
                let is_new = |message: &&str| {
                    names::is_games(message, dependencies)
                        && self.all.iter().all(|queue| queue.component != component)
                };
                if let Some(message) = message.filter(is_new).map(|message| short_name(message).into()) {
                    self.all.push(Queue { component, path, message, written: None, read: 0 });
                }
            }
        }
        let is_written = |queue: &mut Queue| {
            let ticks = world.get_resource_change_ticks_by_id(queue.component);
            let written = ticks.filter(|ticks| ticks.changed != ticks.added).map(|ticks| ticks.changed);
            std::mem::replace(&mut queue.written, written) != written && written.is_some()
        };
        self.all
            .iter_mut()
            .map(is_written)
            .enumerate()
            .filter_map(|(index, is_written)| is_written.then_some(index))
            .collect()
    }

    /// What is new in one of them, as this system's. `None` if it was only borrowed.
    pub(super) fn read(&mut self, index: usize, stage: &dyn Stage, system: &Arc<str>) -> Option<Post> {
        let Queue { path, message, read, .. } = &mut self.all[index];
        let key = stage.catalog().resolve(TypeRole::Resource, path).ok();
        let values = match key.and_then(|key| queue::reflected_contents(stage.value(None, key)?)) {
            Some((count, waiting)) => {
                let new = count.checked_sub(std::mem::replace(read, count)).filter(|new| *new > 0)?;
                waiting[waiting.len().saturating_sub(new)..].iter().map(|&value| show(value, stage)).collect()
            }
            None => Vec::new(),
        };
        Some(Post { system: Arc::clone(system), message: Arc::clone(message), values })
    }
}

fn show(message: &dyn PartialReflect, stage: &dyn Stage) -> String {
    let writer = Writer::exact(stage);
    let field = |Line { path, value }: Line<'_>| match path.trim_start_matches('.') {
        "" => writer.line(value),
        path => format!("{path} = {}", writer.line(value)),
    };
    Vec::from_iter(writer.flatten(message).into_iter().map(field)).join("; ")
}
