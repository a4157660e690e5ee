//! Putting something around each system of a schedule.
//!
//! A `System` of our own would not compile with Bevy's `hotpatching`, which adds a method to the trait.

use std::any::TypeId;

use bevy::ecs::schedule::SystemWithAccess;
use bevy::ecs::system::{Adapt, AdapterSystem};
use bevy::prelude::*;

/// Leaves those alone that have an `A` around them already.
pub(super) fn wrap_new_systems<A: Adapt<SystemWithAccess, In = (), Out = ()>>(
    schedule: &mut Schedule,
    mut wrap: impl FnMut(SystemWithAccess, &DebugName) -> (A, SystemWithAccess),
) {
    // The executor knows a sync point by its type.
    let left_alone = [TypeId::of::<AdapterSystem<A, SystemWithAccess>>(), TypeId::of::<ApplyDeferred>()];
    let all = schedule.graph().systems.iter();
    let new = all.filter(|(_, system, _)| !left_alone.contains(&system.system_type()));
    for (key, name) in Vec::from_iter(new.map(|(key, system, _)| (key, system.name()))) {
        let Some(place) = schedule.graph_mut().systems.get_mut(key) else { continue };
        let (adapter, system) =
            wrap(std::mem::replace(place, SystemWithAccess::new(Box::new(ApplyDeferred))), &name);
        *place = SystemWithAccess::new(Box::new(AdapterSystem::new(adapter, system, name)));
    }
}
