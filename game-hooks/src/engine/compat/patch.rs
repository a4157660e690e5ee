//! Changing systems that are in a schedule already, before it first runs. Their places in the order stay.

use std::sync::LazyLock;

use bevy::ecs::schedule::{SystemKey, SystemWithAccess, Systems};
use bevy::prelude::*;

use super::owner::is_engine;
use super::pattern::Pattern;

/// Whether `RETAKE_SPEED_PATCHES` leaves the speed patches on.
pub(crate) fn speed_patches_are_on() -> bool {
    static ARE_ON: LazyLock<bool> = LazyLock::new(|| {
        !cfg!(feature = "inert")
            && std::env::var_os("RETAKE_SPEED_PATCHES").is_none_or(|value| value != "off")
    });
    *ARE_ON
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The game's state is the same without it.
    Speed,
    Correctness,
}

/// Some systems of the engine, or one of a plugin, in whichever schedules they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    purpose: Purpose,
    systems: Pattern,
}

impl Patch {
    pub(crate) const fn new(purpose: Purpose, systems: &'static str) -> Self {
        Self { purpose, systems: Pattern(systems) }
    }

    pub(super) fn matches(self, name: &str) -> bool {
        // A pattern with a star could fit a plugin's system too.
        self.systems.0 == name || self.systems.matches(name) && is_engine(name)
    }

    fn for_each(self, world: &mut World, mut change: impl FnMut(&mut Systems, SystemKey)) {
        if self.purpose == Purpose::Speed && !speed_patches_are_on() {
            return;
        }
        for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
            let systems = &mut schedule.graph_mut().systems;
            let named = systems.iter().filter(|(_, system, _)| self.matches(&system.name()));
            let keys: Vec<SystemKey> = named.map(|(key, ..)| key).collect();
            for key in keys {
                change(systems, key);
            }
        }
    }

    /// Puts `other` in the place of each system, and gives those that were there.
    pub(crate) fn replace<Marker>(
        self,
        world: &mut World,
        other: impl IntoSystem<(), (), Marker> + Copy,
    ) -> Vec<SystemWithAccess> {
        let mut replaced = Vec::new();
        self.for_each(world, |systems, key| {
            let other = SystemWithAccess::new(Box::new(IntoSystem::into_system(other)));
            replaced.extend(systems.get_mut(key).map(|system| std::mem::replace(system, other)));
        });
        replaced
    }

    /// Takes the systems out.
    pub(crate) fn take(self, world: &mut World) -> Vec<SystemWithAccess> {
        self.replace(world, || {})
    }

    /// Gives each system one more run condition.
    pub(crate) fn run_only_if<Marker>(
        self,
        world: &mut World,
        condition: impl SystemCondition<Marker> + Clone,
    ) {
        self.for_each(world, |systems, key| {
            let condition = Box::new(IntoSystem::into_system(condition.clone()));
            let condition = bevy::ecs::schedule::ConditionWithAccess::new(condition);
            if let Some(conditions) = systems.get_conditions_mut(key) {
                conditions.push(condition);
            }
        });
    }
}
