//! bevy_tweening: a door that slides open in half a second.

use std::time::Duration;

use bevy::prelude::*;
use bevy_tweening::lens::TransformPositionLens;
use bevy_tweening::{Tween, TweenAnim, TweeningPlugin};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(TweeningPlugin).add_systems(Startup, spawn).add_systems(Update, open);
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Name::new("Door"), Sprite::from_color(Color::WHITE, vec2(20.0, 40.0))));
}

fn open(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, door: Single<Entity, With<Sprite>>) {
    if keys.just_pressed(KeyCode::Space) {
        let way = TransformPositionLens { start: Vec3::ZERO, end: Vec3::X * 100.0 };
        let slide = Tween::new(EaseFunction::Linear, Duration::from_millis(500), way);
        commands.entity(*door).insert(TweenAnim::new(slide));
    }
}
