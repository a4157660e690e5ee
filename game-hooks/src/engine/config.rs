//! What a game has asked of Retake, through the methods of `ReplayablePlugins`.

pub(super) mod external;
mod recent_runs;

use std::sync::Arc;

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use retake_format::keys;
use retake_format::model::{Replay, Settings};

pub use self::external::External;
pub(super) use self::recent_runs::Keeper;
pub use self::recent_runs::{RecentRuns, RecordedRun};
use super::world::calls::Calls;

pub(super) type ReseedHook = Arc<dyn Fn(&mut World, u64) + Send + Sync>;

#[derive(Clone, Default)]
pub(super) struct Config {
    pub(super) rules: Option<u32>,
    pub(super) left_out: Vec<super::world::LeftOut>,
    pub(super) reseed_hooks: Vec<ReseedHook>,
    pub(super) build: Option<String>,
    pub(super) mark_key: Option<keys::KeyCode>,
    pub(super) externals: Vec<external::Kind>,
    pub(super) recent_runs: Option<RecentRuns>,
    pub(super) playback: Option<Replay>,
    pub(super) calls: Calls,
}

impl Config {
    /// Adds what the game knows to the settings that a recording will have.
    pub(super) fn describe_game(&self, settings: &mut Settings, world: &mut World) {
        settings.rules = settings.rules.or(self.rules);
        settings.build.clone_from(&self.build);
        if let Some(window) = world.query_filtered::<&Window, With<PrimaryWindow>>().iter(world).next()
            && settings.window.is_none()
            && window.size().min_element() > 0.0
        {
            (settings.window, settings.scale) = (Some(window.size().into()), window.scale_factor());
        }
    }
}
