//! avian3d: a ball that is pushed off a table.

use avian3d::prelude::*;
use bevy::prelude::*;

#[derive(Component)]
struct Ball;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsPlugins::default()).add_systems(Startup, spawn).add_systems(Update, push);
}

fn spawn(mut commands: Commands) {
    commands.spawn((Camera3d::default(), Transform::from_xyz(0.0, 2.0, 10.0)));
    commands.spawn((Name::new("Table"), RigidBody::Static, Collider::cuboid(4.0, 1.0, 4.0)));
    let body = (RigidBody::Dynamic, Collider::sphere(0.5), SleepingDisabled);
    commands.spawn((Name::new("Ball"), Ball, body, Transform::from_xyz(0.0, 2.0, 0.0)));
}

fn push(keys: Res<ButtonInput<KeyCode>>, mut velocity: Single<&mut LinearVelocity, With<Ball>>) {
    if keys.pressed(KeyCode::KeyD) {
        velocity.x = 4.0;
    }
}
