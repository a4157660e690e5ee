//! A game that goes past its engine: it reads the system's clock and locale, and works on a thread of its own and on rayon's.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use bevy::prelude::*;
use rayon::prelude::*;

const COOLDOWN: Duration = Duration::from_millis(500);
const SAVE_DELAY: Duration = Duration::from_secs(1);

#[derive(Resource, Reflect, Default)]
struct Kingdom {
    language: String,
    shots: u32,
    saves: u32,
    /// In the order in which rayon's threads have found them.
    towns: Vec<u32>,
    wealth: f32,
    has_map: bool,
}

struct Workers {
    map: Mutex<Receiver<f32>>,
    towns: Arc<Mutex<Vec<u32>>>,
}

pub(crate) fn plugin(app: &mut App) {
    let language = ["LC_ALL", "LANG"].into_iter().find_map(|name| env::var(name).ok()).unwrap_or_default();
    app.insert_resource(Kingdom { language, ..default() });
    let workers = survey();
    app.add_systems(
        Update,
        (shoot, save, move |mut kingdom: ResMut<Kingdom>| collect(&workers, &mut kingdom)).chain(),
    );
}

fn survey() -> Workers {
    let ((finished, map), towns) = (mpsc::channel(), Arc::<Mutex<Vec<u32>>>::default());
    let workers = Workers { map: map.into(), towns: Arc::clone(&towns) };
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(200));
        finished.send((1..20_000).into_par_iter().map(|field| 1.0 / field as f32).sum())
    });
    rayon::spawn(move || {
        (0..12).into_par_iter().for_each(|town| {
            thread::sleep(Duration::from_millis(30));
            towns.lock().unwrap().push(town);
        });
    });
    workers
}

fn shoot(keys: Res<ButtonInput<KeyCode>>, mut last: Local<Option<Instant>>, mut kingdom: ResMut<Kingdom>) {
    if keys.just_pressed(KeyCode::Space) && last.is_none_or(|last| last.elapsed() >= COOLDOWN) {
        (*last, kingdom.shots) = (Some(Instant::now()), kingdom.shots + 1);
    }
}

fn save(mut last: Local<Option<Instant>>, mut kingdom: ResMut<Kingdom>) -> Result {
    if last.get_or_insert_with(Instant::now).elapsed() >= SAVE_DELAY {
        fs::write(env::temp_dir().join("kingdom.txt"), kingdom.shots.to_string())?;
        (*last, kingdom.saves) = (None, kingdom.saves + 1);
    }
    Ok(())
}

fn collect(workers: &Workers, kingdom: &mut Kingdom) {
    kingdom.towns.clone_from(&workers.towns.lock().unwrap());
    if let Ok(wealth) = workers.map.lock().unwrap().try_recv() {
        (kingdom.wealth, kingdom.has_map) = (wealth, true);
    }
}
