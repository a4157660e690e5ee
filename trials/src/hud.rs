//! The text at the top of a game's window.

use bevy::prelude::*;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(crate) struct Hud;

pub(crate) fn spawn(mut commands: Commands) {
    commands.spawn((Name::new("Hud"), Hud, Text::default(), TextFont::from_font_size(11.0)));
}

/// Text is laid out again whenever it is written to, so an equal line is left alone.
pub(crate) fn show(In(line): In<String>, mut text: Single<&mut Text, With<Hud>>) {
    if text.0 != line {
        text.0 = line;
    }
}
