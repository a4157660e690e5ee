//! What the menus set, kept in `arena/settings.ron`.

use std::{io, ops::RangeInclusive};

use bevy::prelude::*;
use retake_hooks::ReplayContext;
use serde::{Deserialize, Serialize};

use crate::screen::Screen;
use crate::storage;

pub(crate) const SEATS: usize = 4;
pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=SEATS;
pub(crate) const LIVES: RangeInclusive<usize> = 1..=9;
pub(crate) const SHAKE_PERCENT: RangeInclusive<usize> = 0..=100;

#[derive(Resource, Reflect, Serialize, Deserialize, Clone, PartialEq)]
#[reflect(Resource)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) lives: usize,
    pub(crate) shake_percent: usize,
    pub(crate) sparks: bool,
    pub(crate) announcer: bool,
    pub(crate) players: usize,
    /// How many of the players, counted from the last seat, the computer flies.
    pub(crate) bots: usize,
    pub(crate) names: [String; SEATS],
    pub(crate) mutators: Mutators,
    pub(crate) best_score: u32,
}

#[derive(Reflect, Serialize, Deserialize, Default, Clone, PartialEq)]
#[serde(default)]
pub(crate) struct Mutators {
    pub(crate) energy_shield: bool,
    pub(crate) ricochet: bool,
    pub(crate) rapid_fire: bool,
    /// No drones come, and the last pilot flying wins.
    pub(crate) duel: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lives: 3,
            shake_percent: 50,
            sparks: true,
            announcer: true,
            players: 2,
            bots: 0,
            names: ["Cyan", "Gold", "Lime", "Snow"].map(String::from),
            mutators: Mutators::default(),
            best_score: 0,
        }
    }
}

impl Settings {
    pub(crate) fn humans(&self) -> usize {
        self.players - self.bots
    }

    pub(crate) fn keep_in_range(&mut self) {
        let clamp = |value: usize, range: RangeInclusive<usize>| value.clamp(*range.start(), *range.end());
        self.lives = clamp(self.lives, LIVES);
        self.shake_percent = clamp(self.shake_percent, SHAKE_PERCENT);
        self.players = clamp(self.players, PLAYERS);
        self.bots = self.bots.min(self.players - 1);
    }
}

/// The settings as the disk has them.
#[derive(Resource)]
struct Saved(Settings);

pub(crate) fn plugin(app: &mut App) {
    let recorded = app.world().resource::<ReplayContext>().option(SETTINGS_OPTION).map(parse);
    // Watching somebody's recording must not replace one's own settings with theirs.
    let are_ours = recorded.is_none();
    let settings = recorded.unwrap_or_else(read).unwrap_or_else(|error| {
        warn!("cannot read the settings, using the defaults: {error}");
        Settings::default()
    });
    let is_time_to_save = state_changed::<Screen>.or_else(on_message::<AppExit>);
    app.insert_resource(Saved(settings.clone()))
        .insert_resource(settings)
        .add_systems(Last, save_changes.run_if(is_time_to_save).run_if(move || are_ours));
}

fn save_changes(settings: Res<Settings>, mut saved: ResMut<Saved>) {
    if *settings == saved.0 {
        return;
    }
    match write(&settings) {
        Ok(()) => {
            saved.0 = settings.clone();
            info!("settings saved");
        }
        Err(error) => warn!("cannot save the settings: {error}"),
    }
}

const FILE_NAME: &str = "arena/settings.ron";

fn read() -> io::Result<Settings> {
    let text = match storage::read(FILE_NAME) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Settings::default()),
        text => text?,
    };
    parse(&text)
}

/// The `<Option>` in which a recording of ordinary play keeps the settings that it began with.
pub const SETTINGS_OPTION: &str = "settings";

/// The saved settings on one line, for [`SETTINGS_OPTION`].
pub fn saved_settings() -> String {
    ron::to_string(&read().unwrap_or_default()).unwrap_or_default()
}

fn parse(text: &str) -> io::Result<Settings> {
    let mut settings: Settings = ron::from_str(text).map_err(io::Error::other)?;
    settings.keep_in_range();
    Ok(settings)
}

fn write(settings: &Settings) -> io::Result<()> {
    let text = ron::ser::to_string_pretty(settings, default()).map_err(io::Error::other)?;
    storage::write(FILE_NAME, &text)
}
