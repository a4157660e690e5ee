//! Runs a Bevy app under the player: start-up, and then one frame at a time.

use std::sync::Arc;
use std::time::Duration;

use bevy::app::MainScheduleOrder;
use bevy::ecs as bevy_ecs;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::time::{TimeReceiver, TimeUpdateStrategy};
use retake_format::input::Input;
use retake_format::protocol::{Mode, Problem, Request};

use super::input::Devices;
use super::order::SystemOrder;
use super::plugins::{Choices, ReseedHook};
use super::stage::Index;
use super::types::Types;
use super::{logging, send, tasks};
use crate::ReplayContext;
use crate::player::Frame;
use crate::run::Run;

pub(super) struct Driver {
    pub(super) run: Run,
    pub(super) index: Index,
    pub(super) devices: Devices,
    /// The schedule that the app ran on each update before it was taken over.
    main: InternedScheduleLabel,
    reseed_hooks: Vec<ReseedHook>,
    log: logging::Access,
    late_tasks: u64,
    /// How many Updates have finished. `None` before start-up.
    updates: Option<u64>,
    #[cfg(feature = "ui")]
    picking: super::picking::Clock,
    #[cfg(feature = "render")]
    stand_in: Option<super::render::StandIn>,
}

/// What the app runs on each update instead of its own schedule.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Retake;

/// Makes `App::update` call `update`, whoever the runner is.
pub(super) fn intercept_updates(app: &mut App, update: impl FnMut(&mut World) + Send + Sync + 'static) {
    let mut schedule = Schedule::new(Retake);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(update);
    app.add_schedule(schedule).main_mut().update_schedule = Some(Retake.intern());
}

impl Driver {
    pub(super) fn new(app: &mut App, order: Request, choices: Choices, log: logging::Access) -> Self {
        let is_inspected = matches!(order.mode, Mode::Inspect { .. });
        let systems =
            SystemOrder { shuffle: order.probe.system_order, contentions: is_inspected.then(Arc::default) };
        // The renderer's clock. It would panic on finding that a frame's reading was not taken.
        app.world_mut().remove_resource::<TimeReceiver>();
        Self {
            index: Index::new(app, &order, Types::new(choices.left_out), systems),
            devices: Devices::new(app),
            main: app.main().update_schedule.unwrap_or(Main.intern()),
            reseed_hooks: choices.reseed_hooks,
            log,
            late_tasks: order.probe.late_tasks.into(),
            updates: None,
            #[cfg(feature = "ui")]
            picking: default(),
            #[cfg(feature = "render")]
            stand_in: app.world_mut().remove_resource(),
            run: Run::new(order),
        }
    }

    /// How many Updates have finished, which is the number of the frame that comes next.
    pub(super) fn frame(&self) -> u64 {
        self.updates.unwrap_or(0)
    }

    /// Bevy runs start-up inside its first update, but frame 0 lies between the two.
    fn start_up(&mut self, world: &mut World) {
        self.updates = Some(0);
        let seed = self.run.settings().seed;
        self.reseed_hooks.iter().for_each(|hook| hook(world, seed));
        let labels = world
            .get_resource_mut::<MainScheduleOrder>()
            .map(|mut order| std::mem::take(&mut order.startup_labels));
        for label in labels.into_iter().flatten() {
            self.index.order.pin_schedules(world);
            let _ = tasks::while_game_runs(|| world.try_run_schedule(label));
        }
        tasks::settle();
        if self.log == logging::Access::Denied {
            let reason = "the game installs its own log subscriber, so its log cannot be checked".to_owned();
            let remedy = Some("leave that to `LogPlugin`, or install it only outside replays".to_owned());
            self.run.player.fail_whole(&self.index.stage(world), Problem::Unplayable { reason, remedy });
        }
    }

    /// Plays the replay's events of this frame. Nothing that it returns has reached the game yet.
    pub(super) fn play(&mut self, world: &mut World) -> Frame {
        if self.updates.is_none() {
            self.start_up(world);
        }
        let frame = self.run.play(&mut self.index.stage(world));
        #[cfg(feature = "render")]
        if let Some(renderer) = self.index.screenshots.renderer().filter(|_| !frame.over) {
            renderer.after_checks(world);
        }
        for (seed, stream) in &frame.seeds {
            world.get_resource_or_init::<ReplayContext>().reseed(*seed, stream.as_deref());
            self.reseed_hooks.iter().filter(|_| stream.is_none()).for_each(|hook| hook(world, *seed));
        }
        frame
    }

    pub(super) fn deliver(&mut self, world: &mut World, inputs: &[Input]) {
        if let Err(problem) = inputs.iter().try_for_each(|input| self.devices.deliver(world, input)) {
            self.run.player.fail_whole(&self.index.stage(world), problem);
        }
        send::deliver(world, &mut self.index.outbox);
    }

    /// Runs one Update and the background work that it starts. Gives the exit that the game asks for.
    pub(super) fn update(&mut self, world: &mut World, step: Duration) -> Option<AppExit> {
        self.index.order.pin_schedules(world);
        *world.get_resource_or_init() = TimeUpdateStrategy::ManualDuration(step);
        #[cfg(feature = "ui")]
        self.picking.advance(world, step);
        tasks::while_game_runs(|| world.run_schedule(self.main));
        self.updates = Some(self.frame() + 1);
        if self.frame().is_multiple_of(self.late_tasks + 1) {
            tasks::settle();
        }
        #[cfg(feature = "render")]
        self.stand_in.iter_mut().for_each(|stand_in| stand_in.sync(world));
        #[cfg(feature = "render")]
        self.index.screenshots.renderer().into_iter().for_each(|renderer| renderer.after_update(world));
        let exits = world.get_resource::<Messages<AppExit>>().filter(|exits| !exits.is_empty())?;
        let mut cursor = exits.get_cursor();
        Some(cursor.read(exits).find(|exit| exit.is_error()).cloned().unwrap_or(AppExit::Success))
    }

    pub(super) fn game_quit(&mut self, world: &mut World, exit: &AppExit) {
        let code = match exit {
            AppExit::Success => 0,
            AppExit::Error(code) => i32::from(code.get()),
        };
        self.run.game_quit(&mut self.index.stage(world), code);
    }

    pub(super) fn finish(&mut self, world: &mut World) {
        self.run.finish(&self.index.stage(world));
    }
}
