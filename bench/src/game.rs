//! One scene in one of three loops. `full-game` is built of this file too.

use std::time::Duration;

use bevy::app::{PluginGroupBuilder, ScheduleRunnerPlugin};
use bevy::diagnostic::FrameCount;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::settings::WgpuSettings;
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use retake_hooks::{ReplayContext, Replayable};

use crate::runner::{FRAMES_IN_A_TURN, Runner};
use crate::scenes;

/// Frames that are not timed: assets load in them, and caches fill.
pub(crate) const WARM_UP: u32 = 120;
/// How many frames to play in all.
pub(crate) const FRAMES: &str = "BENCH_FRAMES";
/// The file for the game's seed, and its kilobytes early on and at the end.
pub(crate) const RESULT: &str = "BENCH_RESULT";
/// Where to ask for turns, in a race.
pub(crate) const RACE: &str = "BENCH_RACE";

pub(crate) const FIXED_STEP: TimeUpdateStrategy =
    TimeUpdateStrategy::ManualDuration(Duration::from_nanos(16_666_667));

pub(crate) fn run(the_loop: &str, scene: &str) -> AppExit {
    let frames: u32 = std::env::var(FRAMES).ok().and_then(|frames| frames.parse().ok()).unwrap_or(1);
    let mut app = App::new();
    if the_loop == "retake" {
        app.add_plugins(DefaultPlugins.replayable());
    } else {
        app.add_plugins((headless_engine(), SyncWorldPlugin, ScheduleRunnerPlugin::default()))
            .insert_resource(FIXED_STEP)
            .add_systems(First, move |frame: Res<FrameCount>, mut exit: MessageWriter<AppExit>| {
                exit.write_batch((frame.0 + 1 >= frames).then_some(AppExit::Success));
            });
    }
    app.init_resource::<ReplayContext>().add_systems(First, (take_turns(), write_result(frames)));
    scenes::add(&mut app, scene);
    if the_loop == "bare" {
        app.set_runner(bare_loop);
    }
    app.run()
}

/// Bevy as one runs it with no window and no GPU, without Retake.
pub(crate) fn headless_engine() -> PluginGroupBuilder {
    let no_renderer =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    DefaultPlugins.set(no_renderer).disable::<WinitPlugin>().disable::<PipelinedRenderingPlugin>()
}

pub(crate) fn finish_single_threaded(app: &mut App) {
    app.finish();
    app.cleanup();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

fn bare_loop(mut app: App) -> AppExit {
    finish_single_threaded(&mut app);
    loop {
        app.update();
        if let Some(exit) = app.should_exit() {
            return exit;
        }
    }
}

fn take_turns() -> impl FnMut(Res<FrameCount>) -> Result {
    let (race, mut runner) = (std::env::var(RACE).ok(), None);
    move |frame| {
        if frame.0 == WARM_UP {
            runner = race.as_deref().map(Runner::join).transpose()?;
        }
        let at_the_line = runner.as_mut().filter(|_| frame.0.is_multiple_of(FRAMES_IN_A_TURN));
        Ok(at_the_line.map_or(Ok(()), Runner::wait)?)
    }
}

fn write_result(frames: u32) -> impl FnMut(Res<FrameCount>, Res<ReplayContext>) {
    let mut early_memory = 0;
    move |frame, context| {
        if frame.0 == frames / 10 {
            early_memory = kilobytes();
        }
        if let Some(path) = (frame.0 + 1 == frames).then(|| std::env::var_os(RESULT)).flatten() {
            let result = format!("{} {early_memory} {}", context.seed(), kilobytes());
            std::fs::write(path, result).expect("the result's folder is the benchmark's own");
        }
    }
}

/// The process's own resident memory, or 0 where there is no `/proc`.
fn kilobytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}
