//! One fixed order for systems.
//!
//! Bevy's own order among unordered systems depends on which other systems exist, and a window has more
//! of them than a headless run. Here systems run in the order in which they were added. If a system must
//! run after one that was added later, that one runs early.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::ecs as bevy_ecs;
use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::graph::{DiGraph, Direction};
use bevy::ecs::schedule::{
    AmbiguousSystemConflictsWarning, ConflictingSystems, FlattenedDependencies, LogLevel, NodeId,
    ScheduleBuildError, ScheduleBuildPass, ScheduleBuildWarning, ScheduleGraph, SystemKey, SystemSetKey,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use indexmap::IndexSet;
use xxhash_rust::xxh64::xxh64;

use crate::engine::compat::names::is_engine;
use crate::engine::compat::version;
use crate::engine::timing;
use crate::maps::HashSet;

/// Two systems with no order of their own, and what they contend for.
#[derive(Debug)]
pub(crate) struct Contention {
    pub(crate) schedule: String,
    pub(crate) systems: [String; 2],
    pub(crate) components: Vec<ComponentId>,
}

pub(crate) type Contentions = Arc<Mutex<Vec<Contention>>>;

/// Marks a schedule that has been given its order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pinned;

#[derive(Clone, Debug, Default)]
pub(crate) struct SystemOrder {
    /// Asks for another order, a different one for each number.
    pub(crate) shuffle: Option<u64>,
    /// Where to list contentions, if anybody wants them.
    pub(crate) contentions: Option<Contentions>,
    /// The game's and its plugins' systems that ask for the main thread, as those that use winit must.
    pub(crate) main_thread_systems: Arc<Mutex<BTreeSet<String>>>,
}

impl SystemOrder {
    /// Cheap when there is nothing new, so it is called on every frame: games add schedules late.
    pub(crate) fn pin_schedules(&self, world: &mut World) {
        let Some(mut schedules) = world.get_resource_mut::<Schedules>() else { return };
        let pinned = Pinned.intern();
        for (label, schedule) in schedules.bypass_change_detection().iter_mut() {
            if !schedule.is_changed() {
                continue;
            }
            let is_new = schedule.graph().system_sets.get_key(pinned).is_none();
            if is_new {
                timing::set_executor(schedule.configure_sets(Pinned));
            }
            timing::time_new_systems(schedule);
            // The game may turn detection on after the schedule was pinned. A second pass replaces the first.
            let detection = schedule.get_build_settings().ambiguity_detection;
            if is_new || detection != LogLevel::Ignore {
                schedule.add_build_pass(Chain {
                    order: self.clone(),
                    schedule: format!("{label:?}"),
                    detection,
                });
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
        let (mut sequence, mut visited) = (Vec::new(), HashSet::default());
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
    detection: LogLevel,
}

/// The pairs that Bevy's `ambiguity_detection` would report if the systems were not chained.
///
/// Only a build knows the game's `ambiguous_with`. One from inside a pass runs no pass, so it lacks the order
/// that sync points give, which `unordered` has.
fn detected(
    world: &mut World,
    graph: &mut ScheduleGraph,
    mut unordered: ConflictingSystems,
) -> ConflictingSystems {
    let ignored = world.get_resource_or_init::<Schedules>().ignored_scheduling_ambiguities.clone();
    let _ = graph.build_schedule(world, &ignored);
    let reported = graph.conflicting_systems();
    unordered.0.retain(|&(a, b, _)| reported.iter().any(|&(c, d, _)| (a, b) == (c, d) || (a, b) == (d, c)));
    unordered
}

fn unordered(
    graph: &ScheduleGraph,
    dependencies: &mut FlattenedDependencies<'_>,
) -> Result<ConflictingSystems, ScheduleBuildError> {
    let analysis = dependencies.analyze().map_err(ScheduleBuildError::FlatDependencySort)?;
    Ok(graph.systems.get_conflicting_systems(&analysis, &default(), &default(), &BTreeSet::new()))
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
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut dependencies: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        if self.detection != LogLevel::Ignore {
            let unordered = unordered(graph, &mut dependencies)?;
            let pairs = detected(world, graph, unordered);
            if !pairs.is_empty() {
                let warning = ScheduleBuildWarning::Ambiguity(AmbiguousSystemConflictsWarning(pairs));
                if self.detection == LogLevel::Error {
                    return Err(warning.into());
                }
                warn!(
                    "{} schedule built successfully, however: {}",
                    self.schedule,
                    warning.to_string(graph, world)
                );
            }
        }
        let on_main_thread = graph
            .systems
            .iter()
            .filter(|&(key, system, _)| !system.is_send() && !version::is_exclusive(&graph.systems[key]));
        let names =
            on_main_thread.map(|(_, system, _)| system.name().to_string()).filter(|name| !is_engine(name));
        self.order.main_thread_systems.lock().unwrap_or_else(PoisonError::into_inner).extend(names);
        if let Some(contentions) = &self.order.contentions {
            let conflicts = unordered(graph, &mut dependencies)?;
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
