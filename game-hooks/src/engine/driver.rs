//! Runs a Bevy app under the player: start-up, and then one frame at a time.

#[cfg(any(unix, patches_imports))]
mod abrupt_exit;

use std::time::Duration;

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::{TimeReceiver, TimeUpdateStrategy};
use retake_format::input::Input;
use retake_protocol::{Problem, Report, Request};

use super::config::{Config, ReseedHook};
use super::determinism::entity_ids::Numbering;
use super::determinism::sub_apps::SubApps;
use super::determinism::system_order::SystemOrder;
use super::determinism::tasks;
use super::logging;
use super::platform::devices::Devices;
use super::platform::windows::Windows;
use super::platform::{Backend, hints};
use super::world::{Effects, Lookup, WorldStage, send, writers};
use crate::player::Frame;
use crate::run::Run;
use crate::seal::{self, Mode};
use crate::stage::ObjectId;
use crate::stopwatch::Account;
use crate::{ReplayContext, link};

pub(super) struct Driver {
    pub(super) run: Run,
    pub(super) devices: Devices,
    pub(super) backend: Backend,
    lookup: Lookup,
    effects: Effects,
    /// The schedule that the app ran on each update before it was taken over.
    main: InternedScheduleLabel,
    sub_apps: SubApps,
    order: SystemOrder,
    numbering: Numbering,
    reseed_hooks: Vec<ReseedHook>,
    log: logging::Access,
    late_tasks: u64,
    /// How many Updates have finished. `None` before start-up.
    updates: Option<u64>,
    #[cfg(feature = "ui")]
    picking: super::determinism::picking::Clock,
}

impl Driver {
    /// `effects` has the render app. The other sub-apps are taken here.
    pub(super) fn new(
        app: &mut App,
        request: Request,
        config: &Config,
        effects: Effects,
        backend: Backend,
        log: logging::Access,
    ) -> Self {
        let order = SystemOrder::of(&request);
        if backend == Backend::Simulated {
            hints::explain_panics(order.main_thread_systems.clone());
        }
        // The renderer's clock. It would panic on finding that a frame's reading was not taken.
        app.world_mut().remove_resource::<TimeReceiver>();
        let numbering = Numbering::new(&request.opening(), request.probe.id_shift);
        writers::prepare(app.world_mut(), &request, config.left_out.clone());
        let late_tasks = request.probe.late_tasks.into();
        let mut run = Run::new(request);
        run.threads = tasks::THREADS;
        run.link.send(&Report::Swaps(Vec::new()));
        if cfg!(unoptimised) {
            run.link.send(&Report::Unoptimised);
        }
        Self {
            devices: Devices::new(app),
            backend,
            lookup: Lookup::new(app.world_mut(), config.left_out.clone()),
            effects,
            main: app.main().update_schedule.unwrap_or(Main.intern()),
            sub_apps: SubApps::take(app),
            order,
            numbering,
            reseed_hooks: config.reseed_hooks.clone(),
            log,
            late_tasks,
            updates: None,
            #[cfg(feature = "ui")]
            picking: default(),
            run,
        }
    }

    /// How many Updates have finished, which is the number of the frame that comes next.
    pub(super) fn frame(&self) -> u64 {
        self.updates.unwrap_or(0)
    }

    /// The game as the player sees it, and the run to play on it.
    pub(super) fn stage<'w>(&'w mut self, world: &'w mut World) -> (&'w mut Run, WorldStage<'w>) {
        self.effects.failed_loads.gather(world);
        (&mut self.run, self.lookup.stage(world, &mut self.effects))
    }

    fn pin_schedules(&self, world: &mut World) {
        self.order.pin_schedules(world);
        writers::watch_new_systems(world);
    }

    fn fail(&mut self, world: &mut World, problem: Problem) {
        let (run, stage) = self.stage(world);
        run.player.fail_whole(&stage, problem);
    }

    /// Bevy runs start-up inside its first update, but frame 0 lies between the two.
    pub(super) fn start_up(&mut self, world: &mut World) {
        self.updates = Some(0);
        link::renew_panic_hook();
        self.numbering.apply_with_shift(world);
        Windows::with(world, Windows::start);
        // After a restart, it has text already.
        _ = self.effects.clipboard.share(world);
        let seed = self.run.settings().seed;
        for hook in &self.reseed_hooks {
            hook(world, seed);
        }
        let labels = world
            .get_resource_mut::<MainScheduleOrder>()
            .map(|mut order| std::mem::take(&mut order.startup_labels));
        writers::begin_frame(world, self.run.player.frame());
        for label in labels.into_iter().flatten() {
            self.pin_schedules(world);
            let _ = tasks::while_game_runs(|| self.effects.generator.lend(|| world.try_run_schedule(label)));
            Windows::with(world, Windows::notice_new);
        }
        link::renew_panic_hook();
        tasks::settle();
        if self.log == logging::Access::Denied {
            let reason =
                "the game installs its own log subscriber or logger, so its log cannot be checked".to_owned();
            let remedy = Some("leave that to `LogPlugin`, or install it only outside replays".to_owned());
            self.fail(world, Problem::Unplayable { reason, remedy });
        }
    }

    /// Plays the replay's events of this frame. Nothing that it returns has reached the game yet.
    pub(super) fn play(&mut self, world: &mut World) -> Frame {
        Mode::Game.run(|| self.play_events(world))
    }

    fn play_events(&mut self, world: &mut World) -> Frame {
        if self.updates.is_none() {
            self.start_up(world);
        }
        let (run, mut stage) = self.stage(world);
        let frame = run.play(&mut stage);
        let entity = |window: Option<ObjectId>| window.map(|window| Entity::from_bits(window.0));
        self.devices.aim(entity(frame.windows.pointer), entity(frame.windows.touch));
        for (seed, stream) in &frame.seeds {
            world.get_resource_or_init::<ReplayContext>().reseed(*seed, stream.as_deref());
            let hooks = self.reseed_hooks.iter().filter(|_| stream.is_none());
            self.effects.generator.lend(|| {
                for hook in hooks {
                    hook(world, *seed);
                }
            });
        }
        frame
    }

    fn deliver(&mut self, world: &mut World, inputs: &[Input]) {
        // In play, start-up and the first Update are one frame.
        if self.frame() > 0 {
            Windows::with(world, Windows::begin_frame);
        }
        // Only a replay that names the clipboard fails where it cannot have one.
        _ = self.effects.clipboard.share(world);
        if let Err(problem) = inputs.iter().try_for_each(|input| self.devices.deliver(world, input)) {
            self.fail(world, problem);
        }
        self.effects.generator.lend(|| send::deliver(world, &mut self.effects.outbox));
    }

    /// Runs one Update with this input, and the background work that it starts. Gives the exit that the game
    /// asks for. The caller clears the world's trackers.
    pub(super) fn update(&mut self, world: &mut World, inputs: &[Input], step: Duration) -> Option<AppExit> {
        let update =
            |driver: &mut Self, world: &mut World| Mode::Game.run(|| driver.run_update(world, inputs, step));
        #[cfg(any(unix, patches_imports))]
        if self.run.job != retake_protocol::Job::Record && self.run.player.due_exit_code().is_some() {
            return abrupt_exit::watch(self, world, update);
        }
        update(self, world)
    }

    fn run_update(&mut self, world: &mut World, inputs: &[Input], step: Duration) -> Option<AppExit> {
        #[cfg(feature = "render")]
        if let Some(renderer) = &mut self.effects.renderer {
            Account::RENDERER.charge(|| Mode::Engine.run(|| renderer.before_update(world)));
        }
        Account::TASKS.charge(|| seal::pass(step));
        Account::REPLAY.charge(|| {
            self.deliver(world, inputs);
            self.pin_schedules(world);
            writers::begin_frame(world, self.run.player.frame());
        });
        *world.get_resource_or_init() = TimeUpdateStrategy::ManualDuration(step);
        #[cfg(feature = "ui")]
        self.picking.advance(world, step);
        tasks::while_game_runs(|| {
            self.effects.generator.lend(|| {
                world.run_schedule(self.main);
                self.sub_apps.update(world, &self.order);
            });
            #[cfg(feature = "render")]
            if let Some(renderer) = &mut self.effects.renderer {
                Account::RENDERER.charge(|| Mode::Engine.run(|| renderer.after_update(world)));
            }
        });
        Account::REPLAY.charge(|| self.effects.audible.ask_integrations(world));
        self.updates = Some(self.frame() + 1);
        if self.frame().is_multiple_of(self.late_tasks + 1) {
            tasks::settle();
        }
        if self.frame() == 1 {
            self.numbering.apply_with_shift(world);
        }
        if self.frame() == 1 && self.backend == Backend::Simulated {
            hints::explain_idle_systems(world);
        }
        let exits = world.get_resource::<Messages<AppExit>>().filter(|exits| !exits.is_empty())?;
        let mut cursor = exits.get_cursor();
        Some(cursor.read(exits).find(|exit| exit.is_error()).cloned().unwrap_or(AppExit::Success))
    }

    /// Plays one whole frame of a test. Gives the exit when the test is over. The caller clears the
    /// world's trackers.
    pub(super) fn step(&mut self, world: &mut World) -> Option<AppExit> {
        let frame = self.play(world);
        let exit = if frame.over {
            AppExit::Success
        } else {
            self.update(world, &frame.inputs, frame.step).inspect(|exit| self.game_quit(world, exit))?
        };
        self.finish(world);
        Some(exit)
    }

    /// Shows the present frame to a person.
    #[cfg_attr(not(feature = "render"), expect(unused_variables, reason = "there is nothing to draw with"))]
    pub(super) fn draw(&mut self, world: &mut World) {
        #[cfg(feature = "render")]
        if self.frame() > 0
            && let Some(renderer) = &mut self.effects.renderer
        {
            renderer.draw_to_window(world);
        }
    }

    pub(super) fn game_quit(&mut self, world: &mut World, exit: &AppExit) {
        let (run, mut stage) = self.stage(world);
        run.game_quit(&mut stage, exit_code(exit));
    }

    pub(super) fn finish(&mut self, world: &mut World) {
        let (run, stage) = self.stage(world);
        run.finish(&stage);
    }
}

pub(super) fn exit_code(exit: &AppExit) -> i32 {
    match exit {
        AppExit::Success => 0,
        AppExit::Error(code) => code.get().into(),
    }
}
