//! Finding out which system changes each value, by reading what was written before and after it runs.
//!
//! A change tick names only the last system that has borrowed a component, and nobody for a command. This costs several times
//! a frame's own time, so it is on only while a baseline is taken, and for the frame that a report explains.

use std::cell::RefCell;
use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::schedule::SystemWithAccess;
use bevy::ecs::system::{
    Adapt, PipeSystem, RunSystemError, SystemMeta, SystemParam, SystemParamValidationError,
};
use bevy::ecs::world::unsafe_world_cell::UnsafeWorldCell;
use bevy::prelude::*;
use retake_format::model::Action;
use retake_protocol::Request;

use super::posts::Queues;
use super::{Effects, LeftOut, Lookup};
use crate::catalog::Dependencies;
use crate::engine::compat::names;
use crate::engine::compat::version::ParamAccess;
use crate::engine::wrapping::wrap_new_systems;
use crate::stage::{Write, Writes};
use crate::state::table::{Depth, Table};

/// A larger world is watched only for a report, since each system's turn means a look at all of it.
const MOST_OBJECTS: usize = 3000;

thread_local! {
    /// Systems run on the thread of the driver, and cannot borrow from it.
    static WATCHER: RefCell<Option<Watcher>> = const { RefCell::new(None) };
}

struct Watcher {
    lookup: Lookup,
    table: Table,
    queues: Queues,
    dependencies: Dependencies,
    /// By their numbers, each with whether it is the game's own.
    systems: Vec<(Arc<str>, bool)>,
    takes_baseline: bool,
    /// The frames for which the engine's systems are watched too.
    closely: Option<(u64, u64)>,
    is_on: bool,
    /// Whether systems that are not watched have run since the table was last read.
    is_stale: bool,
    writes: Writes,
}

/// Does nothing unless the request needs the writers.
pub(crate) fn prepare(world: &mut World, request: &Request, left_out: Vec<LeftOut>) {
    let baseline = request
        .replay
        .events()
        .find_map(|event| if let Action::Baseline(baseline) = &event.action { Some(baseline) } else { None });
    let Some(baseline) = baseline.filter(|_| request.takes_baselines || request.probe.writers.is_some())
    else {
        return;
    };
    let dependencies = Dependencies::new(request.dependencies.clone());
    WATCHER.set(Some(Watcher {
        lookup: Lookup::new(world, left_out),
        table: Table::new(baseline, dependencies.clone()),
        queues: Queues::default(),
        dependencies,
        systems: Vec::new(),
        takes_baseline: request.takes_baselines,
        closely: request.probe.writers,
        is_on: false,
        is_stale: false,
        writes: Writes::default(),
    }));
}

fn with_watcher<R>(work: impl FnOnce(&mut Watcher) -> R) -> Option<R> {
    WATCHER.try_with(|watcher| watcher.borrow_mut().as_mut().map(work)).ok()?
}

/// Call it before the Update or the start-up that leads to this frame.
pub(crate) fn begin_frame(world: &mut World, frame: u64) {
    with_watcher(|watcher| {
        let is_close = watcher.closely.is_some_and(|(first, last)| (first..=last).contains(&frame));
        watcher.is_on = is_close || watcher.takes_baseline && watcher.table.rows.len() <= MOST_OBJECTS;
        watcher.writes =
            Writes { writes: Vec::new(), schedule: is_close.then(Default::default), posts: Some(Vec::new()) };
        if watcher.is_on {
            watcher.read(world, None);
        }
    });
}

pub(super) fn of_last_update() -> Writes {
    let writes = with_watcher(|watcher| {
        let mut writes = watcher.writes.clone();
        if let Some((_, known)) = &mut writes.schedule {
            known.extend(watcher.systems.iter().map(|(name, _)| Arc::clone(name)));
        }
        writes
    });
    writes.unwrap_or_default()
}

impl Watcher {
    /// Puts all that has changed down to the system with this number, or to nobody.
    fn read(&mut self, world: &mut World, system: Option<usize>) {
        let mut effects = Effects::default();
        let stage = self.lookup.stage(world, &mut effects);
        let depth = if self.writes.schedule.is_some() { Depth::Likely } else { Depth::Written };
        // The baseline itself reports a type that it cannot take.
        let _ = self.table.refresh(&stage, depth);
        self.is_stale = false;
        let table = &self.table;
        if let Some((system, is_games)) = system.map(|number| &self.systems[number]) {
            let changes = table.edits.iter().map(|edit| {
                (
                    edit.slot as usize,
                    Some(table.fields.info(edit.field).key),
                    edit.hashes[1].unwrap_or(0) as u8,
                )
            });
            let removals = table.gone.iter().map(|&slot| (slot, None, 0));
            let write = |(slot, field, step): (usize, Option<u64>, u8)| Write {
                object: table.rows[slot].id,
                field,
                step,
                system: Arc::clone(system),
                is_games: *is_games,
            };
            self.writes.writes.extend(changes.chain(removals).map(write));
        }
    }

    /// What was sent before a system's start is nobody's.
    fn listen(&mut self, world: &mut World, Edge { system, is_end }: Edge) {
        for queue in self.queues.written(world, &self.dependencies) {
            let mut effects = Effects::default();
            let post =
                self.queues.read(queue, &self.lookup.stage(world, &mut effects), &self.systems[system].0);
            self.writes.posts.get_or_insert_default().extend(post.filter(|_| is_end));
        }
    }

    fn pass(&mut self, world: &mut World, Edge { system, is_end }: Edge, is_running: bool) {
        let (name, is_games) = &self.systems[system];
        let is_watched = *is_games || self.writes.schedule.is_some();
        if let Some((ran, _)) = self.writes.schedule.as_mut().filter(|_| is_running && !is_end) {
            ran.push(Arc::clone(name));
        }
        match (is_watched, is_end) {
            (false, _) => self.is_stale = true,
            (true, true) => self.read(world, Some(system)),
            (true, false) if self.is_stale => self.read(world, None),
            (true, false) => {}
        }
    }
}

/// The start or the end of a system's turn, or of its commands'.
#[derive(Clone, Copy)]
struct Edge {
    system: usize,
    is_end: bool,
}

impl Edge {
    fn pass(self, world: &mut World, is_running: bool) {
        with_watcher(|watcher| {
            if watcher.systems[self.system].1 {
                watcher.listen(world, self);
            }
            watcher.is_on.then(|| watcher.pass(world, self, is_running))
        });
    }
}

/// Gives a system the world, and a turn when commands are applied, without declaring either. A declaration would add sync
/// points and ambiguities, and so change the game.
struct Backdoor<'w, 's>(UnsafeWorldCell<'w>, &'s mut Option<Edge>);

// SAFETY: it touches nothing by itself. Its one user says why it may use the world.
unsafe impl SystemParam for Backdoor<'_, '_> {
    type State = Option<Edge>;
    type Item<'w, 's> = Backdoor<'w, 's>;

    fn init_state(_: &mut World) -> Self::State {
        None
    }

    fn init_access(_: &Self::State, _: &mut SystemMeta, _: &mut ParamAccess, _: &mut World) {}

    fn apply(edge: &mut Self::State, _: &SystemMeta, world: &mut World) {
        if let Some(edge) = edge.take() {
            edge.pass(world, false);
        }
    }

    unsafe fn get_param<'w, 's>(
        edge: &'s mut Self::State,
        _: &SystemMeta,
        world: UnsafeWorldCell<'w>,
        _: Tick,
    ) -> Result<Backdoor<'w, 's>, SystemParamValidationError> {
        Ok(Backdoor(world, edge))
    }
}

fn at(edge: Edge) -> impl System<In = (), Out = ()> {
    IntoSystem::into_system(move |Backdoor(world, for_commands): Backdoor<'_, '_>| {
        *for_commands = Some(edge);
        // SAFETY: only pinned schedules get such systems, and those have the single-threaded executor. It lends one system at
        // a time the whole world, and the system that this one is piped to has not begun, or has returned.
        edge.pass(unsafe { world.world_mut() }, true);
    })
}

/// Only gives the watched systems a type to be known by.
struct Watched;

impl Adapt<SystemWithAccess> for Watched {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        run(())
    }
}

/// Call it right after the schedules have been pinned.
pub(crate) fn watch_new_systems(world: &mut World) {
    with_watcher(|watcher| {
        let Some(mut schedules) = world.get_resource_mut::<Schedules>() else { return };
        for (_, schedule) in
            schedules.bypass_change_detection().iter_mut().filter(|(_, schedule)| schedule.is_changed())
        {
            wrap_new_systems::<Watched>(schedule, |system, name| {
                let [start, end] =
                    [false, true].map(|is_end| at(Edge { system: watcher.systems.len(), is_end }));
                watcher.systems.push((name.to_string().into(), names::is_games(name, &watcher.dependencies)));
                let piped = PipeSystem::new(start, PipeSystem::new(system, end, name.clone()), name.clone());
                (Watched, SystemWithAccess::new(Box::new(piped)))
            });
        }
    });
}
