//! One fixed order for systems.
//!
//! Bevy's own order among unordered systems depends on which other systems exist, and a window has more
//! of them than a headless run. Here systems run in the order in which they were added, each pulling
//! forward what it must come after. Adding a system leaves the order of the others as it was.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs as bevy_ecs;
use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::graph::{DiGraph, Direction};
use bevy::ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph,
    SingleThreadedExecutor, SystemKey, SystemSetKey,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use indexmap::IndexSet;
use xxhash_rust::xxh64::xxh64;

/// Two systems with no order of their own, and what they contend for.
#[derive(Debug)]
pub(super) struct Contention {
    pub(super) schedule: String,
    pub(super) systems: [String; 2],
    pub(super) components: Vec<ComponentId>,
}

/// Marks a schedule that has been given its order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pinned;

#[derive(Clone, Debug, Default)]
pub(super) struct SystemOrder {
    /// Asks for another order, a different one for each number.
    pub(super) shuffle: Option<u64>,
    /// Where to list contentions, if anybody wants them.
    pub(super) contentions: Option<Arc<Mutex<Vec<Contention>>>>,
}

impl SystemOrder {
    /// Cheap when there is nothing new, so it is called on every frame: games add schedules late.
    pub(super) fn pin_schedules(&self, world: &mut World) {
        let Some(mut schedules) = world.get_resource_mut::<Schedules>() else { return };
        let pinned = Pinned.intern();
        for (label, schedule) in schedules.bypass_change_detection().iter_mut() {
            if schedule.is_changed() && schedule.graph().system_sets.get_key(pinned).is_none() {
                schedule
                    .configure_sets(Pinned)
                    .set_executor(SingleThreadedExecutor::new())
                    .add_build_pass(Chain { order: self.clone(), schedule: format!("{label:?}") });
            }
        }
    }

    /// The first shuffle is the reverse, which turns every unordered pair round.
    fn arrange(&self, systems: &mut [SystemKey]) {
        match self.shuffle {
            None => systems.sort_unstable(),
            Some(0 | 1) => systems.sort_unstable_by(|left, right| right.cmp(left)),
            Some(seed) => systems.sort_by_cached_key(|system| xxh64(format!("{system:?}").as_bytes(), seed)),
        }
    }

    fn sequence(&self, graph: &DiGraph<SystemKey>) -> Vec<SystemKey> {
        let arranged = |mut systems: Vec<SystemKey>| {
            self.arrange(&mut systems);
            systems.into_iter().rev().map(|system| (system, false))
        };
        let (mut sequence, mut visited) = (Vec::new(), HashSet::with_hasher(FixedHasher));
        let mut pending: Vec<(SystemKey, bool)> = arranged(graph.nodes().collect()).collect();
        while let Some((system, is_ready)) = pending.pop() {
            if is_ready {
                sequence.push(system);
            } else if visited.insert(system) {
                pending.push((system, true));
                pending.extend(arranged(graph.neighbors_directed(system, Direction::Incoming).collect()));
            }
        }
        sequence
    }
}

/// Chains a schedule's systems. It runs after the pass that places sync points, and so adds none.
#[derive(Debug)]
struct Chain {
    order: SystemOrder,
    schedule: String,
}

impl ScheduleBuildPass for Chain {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut dependencies: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        if let Some(contentions) = &self.order.contentions {
            let analysis = dependencies.analyze().map_err(ScheduleBuildError::FlatDependencySort)?;
            let conflicts =
                graph.systems.get_conflicting_systems(&analysis, &default(), &default(), &BTreeSet::new());
            let name = |system: SystemKey| graph.systems[system].name().to_string();
            let found = conflicts.0.into_iter().filter(|(.., components)| !components.is_empty());
            let mut contentions = contentions.lock().unwrap_or_else(PoisonError::into_inner);
            contentions.retain(|known| known.schedule != self.schedule);
            contentions.extend(found.map(|(first, second, components)| Contention {
                schedule: self.schedule.clone(),
                systems: [name(first), name(second)],
                components: components.into(),
            }));
        }
        let (_, flat) = dependencies.toposort_and_graph().map_err(ScheduleBuildError::FlatDependencySort)?;
        for pair in self.order.sequence(flat).windows(2) {
            dependencies.add_edge(pair[0], pair[1]);
        }
        Ok(())
    }
}
