//! bevy_rapier2d, with its debug renderer: a ball that jumps.

use bevy::prelude::*;
use bevy_rapier2d::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(100.0),
        RapierDebugRenderPlugin::default(),
    ))
    .add_systems(Startup, spawn)
    .add_systems(Update, jump);
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((
        Name::new("Floor"),
        Collider::cuboid(200.0, 10.0),
        Transform::from_xyz(0.0, -100.0, 0.0),
    ));
    commands.spawn((
        Name::new("Ball"),
        RigidBody::Dynamic,
        Collider::ball(10.0),
        Velocity::default(),
        Transform::default(),
    ));
}

fn jump(keys: Res<ButtonInput<KeyCode>>, mut velocity: Single<&mut Velocity>) {
    if keys.just_pressed(KeyCode::Space) {
        velocity.linear.y = 500.0;
    }
}
