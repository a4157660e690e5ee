//! Letting a frame with shadows be drawn twice.
//!
//! Every Update writes each light's list of shadow casters. Bevy 0.20's extraction takes a light whose list has not been
//! written since the last pass for one that is gone, and its renderer then panics.

use bevy::camera::visibility::{CascadesVisibleEntities, CubemapVisibleEntities, VisibleMeshEntities};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;

/// Marks the lists as written, as an Update would have.
pub(crate) fn renew_casters(world: &mut World) {
    renew::<CubemapVisibleEntities>(world);
    renew::<VisibleMeshEntities>(world);
    renew::<CascadesVisibleEntities>(world);
}

fn renew<List: Component<Mutability = Mutable>>(world: &mut World) {
    // `query` would register the type in a game that has no lights.
    if let Some(mut lists) = world.try_query::<&mut List>() {
        for mut list in lists.iter_mut(world) {
            list.set_changed();
        }
    }
}
