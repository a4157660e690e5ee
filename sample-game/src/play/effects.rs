//! Sparks, shock waves, floating points and screen shake. None of it touches the match, and its
//! random streams are its own, so turning it off changes no outcome.

use bevy::prelude::*;
use rand::RngExt;
use retake_hooks::ReplayContext;

use super::{
    count_down,
    stage::{Body, Group, Groups},
};
use crate::{
    art::{Art, Depth},
    screen::CAMERA_REST,
    settings::Settings,
};

const WIDEST_SHAKE: f32 = 12.0;

#[derive(Message, Reflect)]
pub(super) struct Burst {
    position: Vec2,
    color: Color,
    sparks: u32,
    speed: f32,
    /// The size of its shock wave and shake, where a small drone's is 1.
    force: f32,
}

impl Burst {
    pub(super) fn blast(at: &Transform, color: Color, force: f32) -> Self {
        Self {
            position: at.translation.xy(),
            color,
            sparks: (12.0 * force) as u32,
            speed: 110.0 + 50.0 * force,
            force,
        }
    }

    pub(super) fn graze(at: &Transform, color: Color) -> Self {
        Self { sparks: 3, ..Self::blast(at, color, 0.0) }
    }

    pub(super) fn trail(at: &Transform, color: Color) -> Self {
        Self { speed: 25.0, ..Self::graze(at, color) }
    }
}

/// Slows down, grows or shrinks, fades, and is gone.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(Body::at_rest(0.0))]
pub(super) struct Fading {
    seconds: f32,
    seconds_left: f32,
    growth_per_second: f32,
}

impl Fading {
    fn over(seconds: f32, growth_per_second: f32) -> Self {
        Self { seconds, seconds_left: seconds, growth_per_second }
    }
}

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
pub(super) struct Shake {
    seconds_left: f32,
}

pub(super) fn floating_points(points: u32, position: Vec2, color: Color) -> impl Bundle {
    (
        Name::new("Points"),
        Fading::over(0.8, 0.0),
        Body { velocity: Vec2::Y * 70.0, radius: 0.0 },
        Text2d::new(format!("+{points}")),
        TextColor(color),
        // Drawn large and scaled down, so that it is sharp in a large window.
        TextFont::from_font_size(24.0),
        Depth::Points.at(position).with_scale(Vec3::splat(0.5)),
    )
}

pub(super) fn burst(
    mut commands: Commands,
    mut bursts: MessageReader<Burst>,
    groups: Groups,
    settings: Res<Settings>,
    art: Res<Art>,
    mut context: ResMut<ReplayContext>,
    mut shake: ResMut<Shake>,
) {
    for burst in bursts.read() {
        if burst.force > 0.0 {
            shake.seconds_left = shake.seconds_left.max(0.15 * burst.force);
            commands.spawn((
                Name::new("Shock Wave"),
                groups.join(Group::Effects),
                Fading::over(0.25, 8.0 * burst.force),
                art.ring(12.0, burst.color),
                Depth::Spark.at(burst.position),
            ));
        }
        for _ in 0..if settings.sparks { burst.sparks } else { 0 } {
            let random = context.random("sparks");
            let velocity = scatter(random) * burst.speed;
            commands.spawn((
                Name::new("Spark"),
                groups.join(Group::Effects),
                Fading::over(random.random_range(0.25..0.6), -1.0),
                Body { velocity, radius: 0.0 },
                Sprite::from_color(burst.color, Vec2::new(4.0, 2.0)),
                Depth::Spark.at(burst.position).with_rotation(super::facing(velocity)),
            ));
        }
    }
}

/// Any direction, between a third and one long.
fn scatter(random: &mut impl RngExt) -> Vec2 {
    let [x, y] = [(); 2].map(|()| random.random_range(-1.0..1.0));
    Vec2::new(x, y).normalize_or_zero() * random.random_range(0.33..1.0_f32)
}

pub(super) fn fade(
    mut commands: Commands,
    time: Res<Time>,
    mut effects: Query<(Entity, &mut Fading, &mut Body, &mut Transform)>,
    mut colors: Query<AnyOf<(&mut Sprite, &mut TextColor)>>,
) -> Result {
    for (entity, mut fading, mut body, mut transform) in &mut effects {
        if count_down(&mut fading.seconds_left, &time) {
            commands.entity(entity).despawn();
        }
        body.steer_towards(Vec2::ZERO, 4.0, &time);
        transform.scale += Vec2::splat(fading.growth_per_second * time.delta_secs()).extend(0.0);
        let alpha = fading.seconds_left / fading.seconds;
        let (sprite, text) = colors.get_mut(entity)?;
        if let Some(mut sprite) = sprite {
            sprite.color.set_alpha(alpha);
        }
        if let Some(mut text) = text {
            text.set_alpha(alpha);
        }
    }
    Ok(())
}

pub(super) fn shake_camera(
    time: Res<Time>,
    settings: Res<Settings>,
    mut context: ResMut<ReplayContext>,
    mut shake: ResMut<Shake>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    let mut position = CAMERA_REST;
    if !count_down(&mut shake.seconds_left, &time) {
        let strength = 2.0 * shake.seconds_left * settings.shake_percent as f32 / 100.0;
        position += scatter(context.random("shake")) * strength * WIDEST_SHAKE;
    }
    camera.translation = position.extend(0.0);
}

pub(super) fn steady_camera(mut shake: ResMut<Shake>, mut camera: Single<&mut Transform, With<Camera>>) {
    shake.seconds_left = 0.0;
    camera.translation = CAMERA_REST.extend(0.0);
}
