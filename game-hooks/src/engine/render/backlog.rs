//! Tells which frames the renderer must not miss.
//!
//! It finds most changes by their ticks, however long ago they were. But it hears of assets and of
//! removals through messages, which are gone two Updates later.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use bevy::render::camera::DirtySpecializations;
use bevy::render::view::ExtractedView;
use bevy::render::{Render, RenderSystems};

use crate::engine::compat::{names, version};

/// Bounds the memory that an idle render world piles up, and the age of its ticks.
const MOST_MISSED: u32 = 10_000;

pub(super) struct Backlog {
    asset_events: Vec<ComponentId>,
    /// The entities that the renderer keeps records of from frame to frame.
    retained: EntityHashSet,
    looked_at: Tick,
    missed: u32,
}

impl Backlog {
    pub(super) fn new(world: &World) -> Self {
        let components = version::components(world);
        Self {
            asset_events: components
                .filter(|(_, info)| names::ASSET_EVENTS.matches(&info.name()))
                .map(|(id, _)| id)
                .collect(),
            retained: EntityHashSet::new(),
            looked_at: world.read_change_tick(),
            missed: 0,
        }
    }

    /// Whether the Update that has just ended left something that would be lost.
    pub(super) fn is_due(&mut self, world: &mut World) -> bool {
        let now = world.increment_change_tick();
        let since = std::mem::replace(&mut self.looked_at, now);
        let was_written =
            |&id| world.get_resource_change_ticks_by_id(id).is_some_and(|ticks| ticks.is_changed(since, now));
        let mut removals =
            world.removed_components().iter().flat_map(|(_, removed)| removed.iter_current_update_messages());
        self.missed += 1;
        self.missed > MOST_MISSED
            || self.asset_events.iter().any(was_written)
            || !self.retained.is_empty()
                && removals.any(|removal| self.retained.contains(&Entity::from(removal.clone())))
    }

    /// Notes that the renderer has seen the world as it is.
    pub(super) fn clear(&mut self, world: &World) {
        let kinds = version::retained_by_renderer(world);
        let archetypes =
            world.archetypes().iter().filter(|archetype| kinds.iter().any(|&kind| archetype.contains(kind)));
        self.retained =
            archetypes.flat_map(|archetype| archetype.entities()).map(|entry| entry.id()).collect();
        self.missed = 0;
    }
}

/// Readies a renderer to miss frames.
pub(super) fn allow_missed_frames(render_app: &mut SubApp) {
    render_app.add_systems(
        Render,
        forget_views.after(RenderSystems::CreateViews).before(RenderSystems::Specialize),
    );
}

/// The game lists on each frame the meshes whose material has changed. The lists of missed frames are
/// gone, so every mesh is looked at afresh.
fn forget_views(mut dirty: ResMut<DirtySpecializations>, views: Query<&ExtractedView>) {
    dirty.views.extend(views.iter().map(|view| view.retained_view_entity));
}
