//! Recording a Bevy game: under `retake record`, and during ordinary play.

mod director;
mod external;
mod recent;
mod store;

use std::path::Path;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::reflect::enums::Enum;
use bevy::reflect::{GetTypeRegistration, Typed};
use bevy::window::PrimaryWindow;
use retake_format::keys;
use retake_format::model::{Replay, Settings};
use retake_format::protocol::{Mode, Request};
use retake_format::source::Invalid;

pub(super) use self::director::Recordist;
pub use self::external::External;
pub use self::recent::RecentRuns;
use super::plugins::{Choices, ReplayablePlugins};

/// What the game has asked of the recorder.
#[derive(Clone, Default)]
pub(super) struct Wishes {
    build: Option<String>,
    mark_key: Option<keys::KeyCode>,
    externals: Vec<external::Kind>,
    recent_runs: Option<RecentRuns>,
    playback: Option<Replay>,
}

impl ReplayablePlugins {
    /// Names this build of the game in its recordings, such as `env!("CARGO_PKG_VERSION")`.
    #[must_use]
    pub fn build_name(mut self, name: impl Into<String>) -> Self {
        self.choices.recording.build = Some(name.into());
        self
    }

    /// The key that marks a frame for checks under `retake record`, in place of F8. The game never sees it there.
    #[must_use]
    pub fn mark_key(mut self, key: KeyCode) -> Self {
        self.choices.recording.mark_key = keys::KeyCode::named(key.variant_name());
        self
    }

    /// Records the messages `M` that come from outside the game, which it writes as [`External<M>`].
    #[must_use]
    pub fn record_message<M: Message + FromReflect + Typed + GetTypeRegistration>(mut self) -> Self {
        self.choices.recording.externals.push(external::Kind::of::<M>());
        self
    }

    /// Records ordinary play, and keeps the last few runs, so that a player's crash can become a test.
    #[must_use]
    pub fn keep_recent_runs(mut self, runs: RecentRuns) -> Self {
        self.choices.recording.recent_runs = Some(runs);
        self
    }

    /// Shows this replay in the game's window instead of ordinary play, as `retake play` would, but with no
    /// harness. It has no effect under a harness, or with the `inert` feature.
    ///
    /// # Errors
    ///
    /// If the file cannot be read or is no valid replay.
    pub fn playback(mut self, file: impl AsRef<Path>) -> Result<Self, Invalid> {
        self.choices.recording.playback = Some(retake_format::load_replay(file.as_ref())?.replay);
        Ok(self)
    }
}

impl Wishes {
    pub(super) fn take_playback(&mut self) -> Option<Request> {
        let replay = self.playback.take().filter(|_| !cfg!(feature = "inert"))?;
        Some(Request { mode: Mode::Play { skip_to: 0, speed: 1.0 }, ..Request::test(replay) })
    }
}

/// Adds what the wishes need. `is_ordinary`: no replay drives the game.
pub(super) fn add_to(group: PluginGroupBuilder, choices: &Choices, is_ordinary: bool) -> PluginGroupBuilder {
    let choices = choices.clone();
    group.add(move |app: &mut App| {
        choices.recording.externals.iter().for_each(|kind| kind.register(app));
        match choices.recording.recent_runs.clone().filter(|_| !cfg!(feature = "inert")) {
            Some(runs) if is_ordinary => recent::install(app, runs, choices.clone()),
            None if is_ordinary => external::relay_in_ordinary_play(app, choices.recording.externals.clone()),
            _ => {}
        }
    })
}

/// Adds what the game knows to the settings that a recording will have.
fn describe_game(settings: &mut Settings, choices: &Choices, world: &mut World) {
    settings.rules = settings.rules.or(choices.rules);
    settings.build.clone_from(&choices.recording.build);
    if let Some(window) = world.query_filtered::<&Window, With<PrimaryWindow>>().iter(world).next()
        && settings.window.is_none()
        && window.size().min_element() > 0.0
    {
        (settings.window, settings.scale) = (Some(window.size().into()), window.scale_factor());
    }
}

fn exit_code(exit: &AppExit) -> i32 {
    match exit {
        AppExit::Success => 0,
        AppExit::Error(code) => code.get().into(),
    }
}
