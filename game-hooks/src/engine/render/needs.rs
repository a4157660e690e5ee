//! Whether the game depends on its render world.

use std::collections::BTreeSet;

use bevy::ecs::schedule::SystemKey;
use bevy::prelude::*;
use bevy::render::MainWorld;

use super::render_world::RenderWorld;
use crate::engine::compat::names::{crate_of, is_engine};
use crate::engine::compat::{plugins, version};
use crate::log::hint;

fn may_matter(system: &str) -> bool {
    !is_engine(system) && plugins::owner_of(system).is_none_or(|plugin| !plugin.only_draws)
}

/// Whether the game or a plugin extracts anything by a system of its own.
#[cfg(feature = "bevy-0-19")]
pub(super) fn has_own_extraction(render_app: &SubApp) -> bool {
    let extraction = render_app.get_schedule(bevy::render::ExtractSchedule);
    extraction.is_some_and(|schedule| {
        schedule.graph().systems.iter().any(|(_, system, _)| may_matter(&system.name()))
    })
}

/// Whether a system of the game's extraction can change the game's world, as a loading screen's does.
pub(super) fn writes_to_game(render_world: &mut RenderWorld, world: &mut World) -> bool {
    let systems =
        render_world.extraction().0.into_iter().flat_map(|schedule| schedule.graph().systems.iter());
    let keys: Vec<SystemKey> =
        systems.filter(|(_, system, _)| may_matter(&system.name())).map(|(key, ..)| key).collect();
    if keys.is_empty() {
        return false;
    }
    // A system says what it uses only when it is set up, for which it may need all that a first pass has.
    render_world.start_up();
    let (Some(extraction), render_world) = render_world.extraction() else { return false };
    let mut lent = MainWorld::default();
    std::mem::swap(&mut *lent, world);
    render_world.insert_resource(lent);
    let systems = &mut extraction.graph_mut().systems;
    let writes = keys.into_iter().any(|key| version::may_write::<MainWorld>(&mut systems[key], render_world));
    std::mem::swap(&mut **render_world.resource_mut::<MainWorld>(), world);
    render_world.remove_resource::<MainWorld>();
    writes
}

/// A system can also reach the game through a channel or an atomic, which nothing gives away.
pub(super) fn explain_idle_systems(render_world: &mut RenderWorld) {
    let (extraction, render_world) = render_world.extraction();
    let schedules = render_world
        .resource::<Schedules>()
        .iter()
        .map(|(_, schedule)| schedule)
        .chain(extraction.as_deref());
    let names = schedules
        .flat_map(|schedule| schedule.graph().systems.iter())
        .map(|(_, system, _)| system.name().to_string());
    let crates: BTreeSet<String> =
        names.filter(|name| may_matter(name)).map(|name| format!("`{}`", crate_of(&name))).collect();
    if !crates.is_empty() {
        hint(format!(
            "the render world did not run on every frame, and has systems of {}. If the game waits for them, \
             set render-world=\"always\" in its suite",
            Vec::from_iter(crates).join(", ")
        ));
    }
}
