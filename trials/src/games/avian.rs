//! avian2d: a ball that rolls into a stack of crates.

use avian2d::prelude::*;
use bevy::prelude::*;

#[derive(Component)]
struct Ball;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Bumps(u32);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(PhysicsPlugins::default().with_length_unit(20.0))
        .insert_resource(Gravity(Vec2::NEG_Y * 600.0))
        .init_resource::<Bumps>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (roll, count_bumps));
}

fn spawn(mut commands: Commands) {
    let block = |width, height| {
        (Collider::rectangle(width, height), Sprite::from_color(Color::WHITE, vec2(width, height)))
    };
    commands.spawn(Camera2d);
    commands.spawn((
        Name::new("Floor"),
        RigidBody::Static,
        block(4000.0, 20.0),
        Transform::from_xyz(0.0, -100.0, 0.0),
    ));
    for level in [-80.0, -60.0, -40.0] {
        commands.spawn((
            Name::new("Crate"),
            RigidBody::Dynamic,
            block(20.0, 20.0),
            Transform::from_xyz(0.0, level, 0.0),
        ));
    }
    let body = (RigidBody::Dynamic, Collider::circle(10.0), CollisionEventsEnabled);
    commands.spawn((Name::new("Ball"), Ball, body, Transform::from_xyz(-80.0, -50.0, 0.0)));
}

fn roll(keys: Res<ButtonInput<KeyCode>>, mut velocity: Single<&mut LinearVelocity, With<Ball>>) {
    if keys.pressed(KeyCode::KeyD) {
        velocity.x = 200.0;
    }
}

fn count_bumps(mut collisions: MessageReader<CollisionStart>, mut bumps: ResMut<Bumps>) {
    bumps.0 += collisions.read().count() as u32;
}
