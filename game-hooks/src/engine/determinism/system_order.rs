//! One fixed order for systems.
//!
//! Bevy's own order among unordered systems depends on which other systems exist, and a window has more
//! of them than a headless run. Here systems run in the order in which they were added. If a system must
//! run after one that was added later, that one runs early.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::fmt;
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
use retake_protocol::{Order, Report, Request, Swap};
use xxhash_rust::xxh64::xxh64;

use crate::catalog::{Dependencies, short_name};
use crate::engine::compat::names::{is_engine, is_games};
use crate::engine::compat::version;
use crate::engine::timing;
use crate::link;
use crate::maps::{HashMap, HashSet};

/// Marks a schedule that has been given its order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pinned;

#[derive(Clone, Default)]
pub(crate) struct SystemOrder {
    usual: Order,
    /// See [`Probe::other_order`](retake_protocol::Probe::other_order).
    other: Option<Order>,
    swaps: Arc<[Swap]>,
    dependencies: Dependencies,
    /// The game's and its plugins' systems that ask for the main thread, as those that use winit must.
    pub(crate) main_thread_systems: Arc<Mutex<BTreeSet<String>>>,
}

impl SystemOrder {
    pub(crate) fn of(request: &Request) -> Self {
        Self {
            usual: request.order,
            other: request.probe.other_order,
            swaps: request.probe.swaps.clone().into(),
            dependencies: Dependencies::new(request.dependencies.clone()),
            main_thread_systems: Arc::default(),
        }
    }

    /// The same, but no system of a sub-app's is taken for one that needs the window.
    pub(crate) fn for_sub_app(&self) -> Self {
        Self { main_thread_systems: Arc::default(), ..self.clone() }
    }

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
}

/// `engines` is Bevy's own order. The first shuffle is the reverse of the usual one, which turns every unordered pair round.
fn sequence(order: Order, graph: &DiGraph<SystemKey>, engines: &[SystemKey]) -> Vec<SystemKey> {
    let ranks = HashMap::<SystemKey, usize>::from_iter(
        engines.iter().copied().zip(0..).filter(|_| order == Order::Engine),
    );
    let arranged = |mut systems: Vec<SystemKey>| {
        match order {
            Order::Added => systems.sort_unstable(),
            Order::Engine => systems.sort_by_key(|system| ranks.get(system)),
            Order::Shuffled(0 | 1) => systems.sort_unstable_by(|left, right| right.cmp(left)),
            Order::Shuffled(seed) => {
                systems.sort_by_cached_key(|&system| xxh64(key_of(system).as_bytes(), seed))
            }
        }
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

fn key_of(system: SystemKey) -> String {
    format!("{system:?}")
}

/// Chains a schedule's systems. It runs after the pass that places sync points, and so adds none.
struct Chain {
    order: SystemOrder,
    schedule: String,
    detection: LogLevel,
}

impl fmt::Debug for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Chain").finish_non_exhaustive()
    }
}

impl Chain {
    /// The pairs that contend, and that have another order in the second sequence than in the first. One of each is the
    /// game's, or the game could not order them.
    fn swaps(
        &self,
        world: &World,
        graph: &ScheduleGraph,
        pairs: ConflictingSystems,
        sequences: [&[SystemKey]; 2],
    ) -> Vec<Swap> {
        let [usual, other] =
            sequences.map(|all| HashMap::<SystemKey, usize>::from_iter(all.iter().copied().zip(0..)));
        let swap = |(one, another, components): (SystemKey, SystemKey, Box<[ComponentId]>)| {
            let pair = if other.get(&one) < other.get(&another) { [one, another] } else { [another, one] };
            let systems = pair.map(|system| graph.systems[system].name().to_string());
            let is_sync_point =
                |&system: &SystemKey| graph.systems[system].system_type() == TypeId::of::<ApplyDeferred>();
            let types =
                components.iter().filter_map(|&id| Some(short_name(&world.components().get_name(id)?)));
            (usual.get(&pair[0]) > usual.get(&pair[1])
                && systems.iter().any(|name| is_games(name, &self.order.dependencies))
                && !pair.iter().any(is_sync_point))
            .then(|| Swap {
                schedule: self.schedule.clone(),
                systems,
                keys: pair.map(key_of),
                types: types.collect(),
            })
        };
        // A swap of two that are far apart passes all between them too, and so must be the last to be suspected.
        let mut pairs = pairs.0;
        pairs.sort_by_key(|(one, another, _)| {
            usual.get(one).zip(usual.get(another)).map(|(one, another)| one.abs_diff(*another))
        });
        pairs.into_iter().filter_map(swap).collect()
    }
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
        let pairs = self.order.other.map(|_| unordered(graph, &mut dependencies)).transpose()?;
        let engines =
            dependencies.toposort_and_graph().map_err(ScheduleBuildError::FlatDependencySort)?.0.to_vec();
        for swap in self.order.swaps.iter().filter(|swap| swap.schedule == self.schedule) {
            let keyed = |key: &String| engines.iter().copied().find(|&system| key_of(system) == *key);
            if let [Some(first), Some(second)] = swap.keys.each_ref().map(keyed) {
                dependencies.add_edge(first, second);
            }
        }
        let (_, flat) = dependencies.toposort_and_graph().map_err(ScheduleBuildError::FlatDependencySort)?;
        let mut chosen = sequence(self.order.usual, flat, &engines);
        if let Some((other, pairs)) = self.order.other.zip(pairs) {
            let usual = std::mem::replace(&mut chosen, sequence(other, flat, &engines));
            link::send(&Report::Swaps(self.swaps(world, graph, pairs, [&usual, &chosen])));
        }
        for pair in chosen.windows(2) {
            dependencies.add_edge(pair[0], pair[1]);
        }
        Ok(())
    }
}
