//! A cannon that circles a wall of crates, and knocks it down. It plays itself.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

const FRAMES_IN_A_ROUND: u32 = 300;
const FRAMES_BETWEEN_SHOTS: u32 = 30;

#[derive(Component)]
struct Cannon;

/// Gone at the end of a round.
#[derive(Component)]
struct Piece;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Hits(u32);

#[derive(Resource, Reflect)]
struct Art {
    cube: Handle<Mesh>,
    ball: Handle<Mesh>,
    wood: Handle<StandardMaterial>,
    thud: Handle<Pitch>,
}

impl FromWorld for Art {
    fn from_world(world: &mut World) -> Self {
        Self {
            cube: world.add_asset(Cuboid::from_length(1.0)),
            ball: world.add_asset(Sphere::new(0.4)),
            wood: world.add_asset(Color::srgb(0.7, 0.5, 0.3)),
            thud: world.add_asset(Pitch::new(110.0, Duration::from_millis(150))),
        }
    }
}

pub(crate) fn add(app: &mut App, _: &str) {
    let every = |frames: u32| move |count: Res<FrameCount>| count.0.is_multiple_of(frames);
    let rules =
        (build_wall.run_if(every(FRAMES_IN_A_ROUND)), circle, shoot.run_if(every(FRAMES_BETWEEN_SHOTS)));
    app.add_plugins(PhysicsPlugins::default())
        .init_resource::<Art>()
        .init_resource::<Hits>()
        .add_systems(Startup, spawn_yard)
        .add_systems(
            Update,
            (rules.chain(), count_hits, show_hits.run_if(resource_changed::<Hits>), draw_aids),
        );
}

fn spawn_yard(mut commands: Commands, art: Res<Art>) {
    let looks = (Mesh3d(art.cube.clone()), MeshMaterial3d(art.wood.clone()));
    let ground = Transform::from_xyz(0.0, -0.5, 0.0).with_scale(vec3(200.0, 1.0, 200.0));
    commands.spawn((
        Name::new("Ground"),
        RigidBody::Static,
        Collider::cuboid(1.0, 1.0, 1.0),
        looks.clone(),
        ground,
    ));
    commands.spawn((Name::new("Beacon"), Transform::default()));
    commands.spawn((Name::new("Cannon"), Cannon, Camera3d::default(), SpatialListener::default()));
    let sun = DirectionalLight { shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(4.0, 9.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));
    for number in 0..100 {
        let place = Quat::from_rotation_y(number as f32 * 0.063) * vec3(20.0, 0.5, 0.0);
        let mut post = commands.spawn((Name::new("Post"), looks.clone(), Transform::from_translation(place)));
        if number % 25 == 0 {
            post.with_child((PointLight::default(), Transform::from_xyz(0.0, 2.0, 0.0)));
        }
    }
    commands.spawn((Name::new("Score"), Text::default(), Node { margin: px(12).all(), ..default() }));
}

fn build_wall(mut commands: Commands, art: Res<Art>, pieces: Query<Entity, With<Piece>>) {
    pieces.iter().for_each(|piece| commands.entity(piece).despawn());
    for (column, row) in (0..32).map(|number| (number % 8, number / 8)) {
        commands.spawn((
            (Name::new("Crate"), Piece, RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0)),
            (Mesh3d(art.cube.clone()), MeshMaterial3d(art.wood.clone())),
            Transform::from_xyz(column as f32 * 1.05 - 3.7, row as f32 + 0.5, 0.0),
        ));
    }
}

fn circle(time: Res<Time>, mut cannon: Single<&mut Transform, With<Cannon>>) {
    let place = Quat::from_rotation_y(time.elapsed_secs() * 0.3) * vec3(0.0, 4.0, 14.0);
    **cannon = Transform::from_translation(place).looking_at(vec3(0.0, 3.0, 0.0), Vec3::Y);
}

fn shoot(mut commands: Commands, art: Res<Art>, cannon: Single<&Transform, With<Cannon>>) {
    commands.spawn((
        (Name::new("Ball"), Piece, RigidBody::Dynamic, Collider::sphere(0.4), ColliderDensity(8.0)),
        (LinearVelocity(cannon.forward() * 25.0), CollisionEventsEnabled),
        (Mesh3d(art.ball.clone()), MeshMaterial3d(art.wood.clone())),
        Transform::from_translation(cannon.translation + cannon.forward() * 2.0),
    ));
}

fn count_hits(
    mut commands: Commands,
    art: Res<Art>,
    mut hits: ResMut<Hits>,
    mut news: MessageReader<CollisionStart>,
) {
    let count = news.read().count() as u32;
    if count > 0 {
        hits.0 += count;
        commands.spawn((Piece, AudioPlayer(art.thud.clone()), PlaybackSettings::DESPAWN));
    }
}

fn show_hits(hits: Res<Hits>, mut score: Single<&mut Text>) {
    score.0 = format!("Hits: {}", hits.0);
}

fn draw_aids(mut gizmos: Gizmos, bodies: Query<(&Transform, &LinearVelocity), With<CollisionEventsEnabled>>) {
    gizmos.circle(Isometry3d::from_rotation(Quat::from_rotation_arc(Vec3::Z, Vec3::Y)), 14.0, Color::WHITE);
    for (body, velocity) in &bodies {
        gizmos.arrow(body.translation, body.translation + velocity.0 * 0.1, Color::srgb(1.0, 0.8, 0.0));
    }
}
