//! Lasers, from the gun to the wall. What they hit on the way is in `combat`.

use bevy::prelude::*;
use retake_hooks::ReplayContext;

use super::{
    SEATING,
    controls::Intent,
    count_down,
    effects::Burst,
    facing,
    player::Player,
    stage::{self, Body, Group, Groups},
};
#[cfg(feature = "bevy-0-19")]
use crate::compat::Matched;
use crate::{
    RULES,
    art::{self, Depth},
    settings::Settings,
};

const RELOAD_SECONDS: f32 = 0.22;
const RICOCHET_BOUNCES: u32 = 2;
const MUZZLE_DISTANCE: f32 = 10.0;

/// Turns of none and of about 11 degrees to each side, as cosine and sine.
const SPREAD: [Vec2; 3] = [Vec2::X, Vec2::new(0.98, 0.199), Vec2::new(0.98, -0.199)];

#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Weapon {
    reload_in: f32,
    /// For how long it still fires three lasers at once.
    pub(super) spread_for: f32,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Laser {
    /// The seat that fired it, or none for a drone's.
    pub(super) owner: Option<usize>,
    pub(super) bounces: u32,
}

/// Recordings made under rules 1 dodge at the pace of that time, so they keep its slower lasers.
fn laser_speed(context: &ReplayContext) -> f32 {
    match context.rules().unwrap_or(RULES) {
        ..=1 => 300.0,
        _ => 420.0,
    }
}

pub(super) fn laser(owner: Option<usize>, gun: &Transform, velocity: Vec2) -> impl Bundle + use<> {
    let muzzle = gun.translation.xy() + velocity.normalize_or_zero() * MUZZLE_DISTANCE;
    let (color, size) = match owner {
        Some(seat) => (SEATING[seat].color, Vec2::new(12.0, 2.0)),
        None => (art::DANGER, Vec2::new(6.0, 4.0)),
    };
    (
        Name::new("Laser"),
        Laser { owner, bounces: 0 },
        Body { velocity, radius: 3.0 },
        Sprite::from_color(color, size),
        Depth::Laser.at(muzzle).with_rotation(facing(velocity)),
    )
}

pub(super) fn fire(
    mut commands: Commands,
    time: Res<Time>,
    groups: Groups,
    settings: Res<Settings>,
    context: Res<ReplayContext>,
    mut ships: Query<(&Player, &Intent, &Transform, &mut Weapon)>,
) {
    let mut ships = ships.iter_many_mut(groups.members(Group::Players)).matched();
    while let Some((player, intent, transform, mut weapon)) = ships.fetch_next() {
        let is_loaded = count_down(&mut weapon.reload_in, &time);
        let has_spread = !count_down(&mut weapon.spread_for, &time);
        if !(intent.fire && is_loaded && player.is_alive) {
            continue;
        }
        weapon.reload_in = RELOAD_SECONDS;
        if settings.mutators.rapid_fire {
            weapon.reload_in /= 2.0;
        }
        for turn in if has_spread { &SPREAD } else { &SPREAD[..1] } {
            let velocity = turn.rotate(player.facing) * laser_speed(&context);
            commands.spawn((laser(Some(player.seat), transform, velocity), groups.join(Group::Lasers)));
        }
    }
}

pub(super) fn bounce(
    mut commands: Commands,
    groups: Groups,
    settings: Res<Settings>,
    mut lasers: Query<(Entity, &mut Laser, &mut Transform, &mut Body, &Sprite)>,
    mut bursts: MessageWriter<Burst>,
) {
    let mut lasers = lasers.iter_many_mut(groups.members(Group::Lasers)).matched();
    while let Some((entity, mut laser, mut transform, mut body, sprite)) = lasers.fetch_next() {
        let way_out = stage::way_out(transform.translation.xy(), 0.0);
        let Some(normal) = way_out.try_normalize() else {
            continue;
        };
        transform.translation += way_out.extend(0.0);
        bursts.write(Burst::graze(&transform, sprite.color));
        if settings.mutators.ricochet && laser.bounces < RICOCHET_BOUNCES {
            laser.bounces += 1;
            body.velocity = body.velocity.reflect(normal);
            transform.rotation = facing(body.velocity);
        } else {
            commands.entity(entity).despawn();
        }
    }
}
