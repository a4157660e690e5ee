//! Arena: two to four pilots, one screen, eight waves of drones, and lasers that hit friends too.
//!
//! The same input gives the same match. Chance comes from the named streams of
//! [`ReplayContext`], time from Bevy's virtual clock, and the systems run in one chain.
#![cfg_attr(feature = "bevy-0-20", allow(deprecated, reason = "0.19 has nothing else for `Interaction`"))]

#[cfg(feature = "bevy-0-20")]
extern crate bevy_0_20 as bevy;

mod art;
mod compat;
mod language;
mod menu;
mod play;
mod screen;
mod settings;
mod storage;

use bevy::prelude::*;
use retake_hooks::ReplayContext;

pub use self::language::{LANGUAGE_OPTION, system_language};
pub use self::settings::{SETTINGS_OPTION, saved_settings};

/// The number of today's rules, which recordings store. Under rules 1 lasers were slower.
pub const RULES: u32 = 2;

/// The whole game, apart from the engine's own plugins.
pub struct ArenaPlugin;

impl Plugin for ArenaPlugin {
    fn build(&self, app: &mut App) {
        language::choose(app.init_resource::<ReplayContext>().world().resource());
        app.init_resource::<art::Art>()
            .configure_sets(Update, (Step::Menus, Step::Play).chain())
            .add_plugins((screen::plugin, settings::plugin, menu::plugin, play::plugin));
    }
}

/// The two halves of an Update.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
enum Step {
    Menus,
    Play,
}
