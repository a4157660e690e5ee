//! The engine's threads that serve a device. Either would keep a game from [standing by](crate::fork::stand_by).

use bevy::app::{App, PluginGroupBuilder, TerminalCtrlCHandlerPlugin};

use crate::seal::Mode;

/// For a test that nobody watches.
pub(crate) fn set_aside(mut group: PluginGroupBuilder) -> PluginGroupBuilder {
    // A thread that the game starts waits for its turn, and until then has no name to be known by.
    if group.enabled::<TerminalCtrlCHandlerPlugin>() {
        group = group
            .add_before::<TerminalCtrlCHandlerPlugin>(leave_game)
            .add_after::<TerminalCtrlCHandlerPlugin>(enter_game);
    }
    // Its sounds are silent anyway.
    #[cfg(feature = "audio")]
    if group.enabled::<bevy::audio::AudioPlugin>() {
        group = group
            .add_before::<bevy::audio::AudioPlugin>(set_sound_cards::<true>)
            .add_after::<bevy::audio::AudioPlugin>(set_sound_cards::<false>);
    }
    group
}

fn leave_game(_: &mut App) {
    Mode::Own.enter();
}

fn enter_game(_: &mut App) {
    Mode::Game.enter();
}

#[cfg(feature = "audio")]
fn set_sound_cards<const ARE_HIDDEN: bool>(_: &mut App) {
    crate::seal::hide_sound_cards(ARE_HIDDEN);
}
