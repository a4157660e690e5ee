//! What always-on recording adds to a frame of Arena.
//!
//! That is less than two matches differ by. So two games take turns, and only the schedules in which the
//! recorder works are compared. The frame is headless and single-threaded: the shortest that there is.

use std::io;
use std::time::Instant;

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::render::sync_world::SyncWorldPlugin;
use bevy::window::WindowEvent;
use retake_hooks::{RecentRuns, Replayable};

use crate::game::{FIXED_STEP, WARM_UP, finish_single_threaded, headless_engine};
use crate::scenes::{self, ARENA};

/// From one checksum to the next. The warm-up is a whole number of these.
const FRAMES_IN_A_ROUND: u32 = 60;

pub(crate) fn measure(rounds: usize) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let mut games = [None, Some(RecentRuns::in_folder(folder.path()))].map(game);
    let usual = games[0].world().resource::<MainScheduleOrder>().labels.clone();
    let is_compared = |label| label == PreUpdate.intern() || !usual.contains(&label);

    // For each frame of a second, so that a median leaves out interruptions but not the checksum.
    let mut frames = vec![Vec::new(); FRAMES_IN_A_ROUND as usize];
    let mut costs = frames.clone();
    for frame in (0..FRAMES_IN_A_ROUND).cycle().take(10 * rounds * FRAMES_IN_A_ROUND as usize) {
        let (mut whole, mut compared) = ([0.0; 2], [0.0; 2]);
        for (side, game) in games.iter_mut().enumerate() {
            let world = game.world_mut();
            move_the_mouse(world, frame);
            for label in world.resource::<MainScheduleOrder>().labels.clone() {
                let began = Instant::now();
                let _ = world.try_run_schedule(label);
                let micros = began.elapsed().as_secs_f64() * 1e6;
                whole[side] += micros;
                compared[side] += if is_compared(label) { micros } else { 0.0 };
            }
            world.clear_trackers();
        }
        frames[frame as usize].push(whole[0]);
        costs[frame as usize].push(compared[1] - compared[0]);
    }
    let median = |mut micros: Vec<f64>| {
        micros.sort_by(f64::total_cmp);
        micros[micros.len() / 2]
    };
    let [frames, costs] = [frames, costs].map(|each| each.into_iter().map(median).collect::<Vec<_>>());
    let [frame, cost] = [&frames, &costs].map(|each| each.iter().sum::<f64>() / each.len() as f64);
    println!("\nAlways-on recording: median of {} rounds", 10 * rounds);
    println!("  it adds {cost:.1} µs to a frame of {frame:.0} µs, which is {:.1}%", 100.0 * cost / frame);
    println!("  the frame with the checksum takes {:.0} µs more", costs[0]);
    Ok(())
}

fn game(runs: Option<RecentRuns>) -> App {
    let assets = AssetPlugin { file_path: format!("{ARENA}/assets"), ..default() };
    let engine = headless_engine().disable::<bevy::log::LogPlugin>().set(assets).replayable();
    let mut app = App::new();
    app.add_plugins((
        runs.into_iter().fold(engine, |engine, runs| engine.keep_recent_runs(runs)),
        SyncWorldPlugin,
    ));
    scenes::add(app.insert_resource(FIXED_STEP), "arena");
    finish_single_threaded(&mut app);
    (0..WARM_UP).for_each(|_| app.update());
    app
}

/// Something to record on every frame.
fn move_the_mouse(world: &mut World, frame: u32) {
    if let Ok(window) = world.query_filtered::<Entity, With<Window>>().single(world) {
        let position = Vec2::splat(frame as f32);
        world.write_message(WindowEvent::CursorMoved(CursorMoved { window, position, delta: None }));
    }
}
