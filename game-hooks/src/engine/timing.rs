//! Putting a schedule and its systems on the stopwatch.
//!
//! A `System` of our own would not compile with Bevy's `hotpatching`, which adds a method to the trait.

use std::any::TypeId;

use bevy::ecs::error::ErrorHandler;
use bevy::ecs::schedule::{
    FixedBitSet, SingleThreadedExecutor, SystemExecutor, SystemSchedule, SystemWithAccess,
};
use bevy::ecs::system::{Adapt, AdapterSystem, RunSystemError};
use bevy::prelude::*;
use retake_protocol::Work;

use crate::stopwatch::{self, Account};

type TimedSystem = AdapterSystem<Timed, SystemWithAccess>;

/// Gives a schedule the single-threaded executor, which in a profile is timed.
pub(super) fn set_executor(schedule: &mut Schedule) {
    let executor = SingleThreadedExecutor::new();
    match stopwatch::is_running().then(|| Account::open(Work::Schedule(name_of(schedule)))).flatten() {
        Some(account) => schedule.set_executor(TimedExecutor { account, executor }),
        None => schedule.set_executor(executor),
    };
}

/// In a profile, times the systems that have been added since the schedule last ran.
pub(super) fn time_new_systems(schedule: &mut Schedule) {
    if !stopwatch::is_running() {
        return;
    }
    // The executor knows a sync point by its type.
    let left_alone = [TypeId::of::<TimedSystem>(), TypeId::of::<ApplyDeferred>()];
    let all = schedule.graph().systems.iter();
    let new = all.filter(|(_, system, _)| !left_alone.contains(&system.system_type()));
    for (key, name) in Vec::from_iter(new.map(|(key, system, _)| (key, system.name()))) {
        let account = Account::open(Work::System { schedule: name_of(schedule), name: name.to_string() });
        if let Some((account, place)) = account.zip(schedule.graph_mut().systems.get_mut(key)) {
            let system = std::mem::replace(place, SystemWithAccess::new(Box::new(ApplyDeferred)));
            *place = SystemWithAccess::new(Box::new(TimedSystem::new(Timed(account), system, name)));
        }
    }
}

fn name_of(schedule: &Schedule) -> String {
    format!("{:?}", schedule.label())
}

struct Timed(Account);

impl Adapt<SystemWithAccess> for Timed {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        self.0.charge(|| run(()))
    }
}

struct TimedExecutor {
    account: Account,
    executor: SingleThreadedExecutor,
}

impl SystemExecutor for TimedExecutor {
    fn init(&mut self, schedule: &SystemSchedule) {
        self.executor.init(schedule);
    }

    fn run(
        &mut self,
        schedule: &mut SystemSchedule,
        world: &mut World,
        skipped: Option<&FixedBitSet>,
        on_error: ErrorHandler,
    ) {
        self.account.charge(|| self.executor.run(schedule, world, skipped, on_error));
    }

    fn set_apply_final_deferred(&mut self, applies: bool) {
        self.executor.set_apply_final_deferred(applies);
    }
}
