//! A player who walks to the right while the arrow key is held.

use bevy::input::InputPlugin;
use bevy::prelude::*;

#[derive(Component)]
pub struct Player;

pub fn plugin(app: &mut App) {
    app.add_plugins(InputPlugin).add_systems(Startup, spawn).add_systems(Update, walk);
}

fn spawn(mut commands: Commands) {
    commands.spawn((Name::new("Player"), Player, Transform::default()));
}

fn walk(keys: Res<ButtonInput<KeyCode>>, mut player: Single<&mut Transform, With<Player>>) {
    if keys.pressed(KeyCode::ArrowRight) {
        player.translation.x += 1.0;
    }
}
