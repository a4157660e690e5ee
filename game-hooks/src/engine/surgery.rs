//! Changing systems that are in a schedule already, before it first runs.
//!
//! They are found by name, since the engine keeps most of its own private. Their places in the order stay.

use bevy::ecs::schedule::{ScheduleLabel, SystemKey, SystemWithAccess, Systems};
use bevy::prelude::*;

fn named(systems: &Systems, is_meant: impl Fn(&str) -> bool) -> Vec<SystemKey> {
    systems.iter().filter(|(_, system, _)| is_meant(&system.name())).map(|(key, ..)| key).collect()
}

/// Puts `other` in the place of each system with such a name.
pub(super) fn replace<Marker>(
    world: &mut World,
    label: impl ScheduleLabel,
    is_meant: impl Fn(&str) -> bool,
    other: impl IntoSystem<(), (), Marker> + Copy,
) {
    let mut schedules = world.resource_mut::<Schedules>();
    let Some(systems) = schedules.get_mut(label).map(|schedule| &mut schedule.graph_mut().systems) else {
        return;
    };
    for key in named(systems, is_meant) {
        if let Some(system) = systems.get_mut(key) {
            *system = SystemWithAccess::new(Box::new(IntoSystem::into_system(other)));
        }
    }
}

/// Gives the system with this name one more run condition, in whichever schedule it is.
#[cfg(feature = "render")]
pub(super) fn run_only_if<Marker>(
    world: &mut World,
    name: &str,
    condition: impl SystemCondition<Marker> + Clone,
) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        let systems = &mut schedule.graph_mut().systems;
        for key in named(systems, |other| other == name) {
            if let Some(conditions) = systems.get_conditions_mut(key) {
                let condition = Box::new(IntoSystem::into_system(condition.clone()));
                conditions.push(bevy::ecs::schedule::ConditionWithAccess::new(condition));
            }
        }
    }
}
