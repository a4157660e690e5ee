//! Putting a schedule and its systems on the stopwatch.

use bevy::ecs::error::ErrorHandler;
use bevy::ecs::schedule::{
    FixedBitSet, SingleThreadedExecutor, SystemExecutor, SystemSchedule, SystemWithAccess,
};
use bevy::ecs::system::{Adapt, RunSystemError};
use bevy::prelude::*;
use retake_protocol::Work;

use super::wrapping::wrap_new_systems;
use crate::stopwatch::{self, Account};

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
    let label = name_of(schedule);
    wrap_new_systems(schedule, |system, name| {
        // Such as those that play silent sounds. In play they do not run.
        let account = match name.starts_with("retake_hooks::") {
            true => Some(Account::REPLAY),
            false => Account::open(Work::System { schedule: label.clone(), name: name.to_string() }),
        };
        (Timed(account), system)
    });
}

fn name_of(schedule: &Schedule) -> String {
    format!("{:?}", schedule.label())
}

struct Timed(Option<Account>);

impl Adapt<SystemWithAccess> for Timed {
    type In = ();
    type Out = ();

    fn adapt(
        &mut self,
        (): (),
        run: impl FnOnce(()) -> Result<(), RunSystemError>,
    ) -> Result<(), RunSystemError> {
        match self.0 {
            Some(account) => account.charge(|| run(())),
            None => run(()),
        }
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
