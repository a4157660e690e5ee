//! All that differs between the versions of Bevy.

#[cfg(feature = "ui")]
use bevy::prelude::*;

/// Whether the entity listens for clicks by `Interaction`, which 0.20 deprecates but still serves.
#[cfg(feature = "ui")]
#[allow(deprecated, reason = "games still use it")]
pub(super) fn has_interaction(world: &World, entity: Entity) -> bool {
    world.get::<Interaction>(entity).is_some()
}
