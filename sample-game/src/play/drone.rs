//! The four kinds of drone. They fly over pillars, and are harmless while they warp in.

use bevy::{ecs::reflect::ReflectMessage, prelude::*};

use super::{
    bot::way_to_nearest,
    count_down, facing,
    laser::laser,
    player::Player,
    stage::{Body, Group, Groups, HALF_ARENA},
    wave::Waves,
};
use crate::art::{self, Art, Depth, Icon};
#[cfg(feature = "bevy-0-19")]
use crate::compat::Matched;

const WARP_SECONDS: f32 = 0.9;
const ATTACK_EVERY_SECONDS: f32 = 2.2;
const WARNING_SECONDS: f32 = 0.4;
const DART_SPEED: f32 = 330.0;
const GUNNER_RANGE: f32 = 150.0;
const GUNNER_LASER_SPEED: f32 = 140.0;
const ELBOW_ROOM: f32 = 20.0;
const SPEED_GAIN_PER_WAVE: f32 = 0.06;

#[derive(Reflect, Debug, Clone, Copy, PartialEq)]
pub(crate) enum DroneKind {
    /// Flies straight at the nearest ship.
    Chaser,
    /// Creeps, flashes, then lunges.
    Darter,
    /// Keeps its distance and shoots.
    Gunner,
    /// Slow and armoured, with chasers inside.
    Carrier,
}

pub(crate) struct Model {
    pub(crate) icon: Icon,
    pub(crate) color: Color,
    pub(super) points: u32,
    health: u32,
    speed: f32,
    scale: f32,
}

impl DroneKind {
    /// In the order that the waves bring them in.
    pub(crate) const ALL: [Self; 4] = [Self::Chaser, Self::Darter, Self::Gunner, Self::Carrier];

    pub(crate) fn model(self) -> Model {
        let (icon, color, points, health, speed, scale) = match self {
            Self::Chaser => (Icon::Chaser, art::DANGER, 10, 1, 48.0, 1.0),
            Self::Darter => (Icon::Darter, Color::srgb_u8(255, 135, 50), 20, 1, 24.0, 1.0),
            Self::Gunner => (Icon::Gunner, Color::srgb_u8(255, 95, 205), 30, 2, 40.0, 1.0),
            Self::Carrier => (Icon::Carrier, Color::srgb_u8(175, 115, 255), 50, 6, 20.0, 2.0),
        };
        Model { icon, color, points, health, speed, scale }
    }
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Drone {
    pub(super) kind: DroneKind,
    pub(super) health: u32,
    pub(super) flashes_for: f32,
    warps_for: f32,
    attack_in: f32,
}

impl Drone {
    pub(super) fn has_arrived(&self) -> bool {
        self.warps_for == 0.0
    }
}

#[derive(Message, Reflect)]
#[reflect(Message)]
pub(super) struct SpawnDrone {
    pub(super) kind: DroneKind,
    pub(super) position: Vec2,
}

pub(super) fn spawn(
    mut commands: Commands,
    mut orders: MessageReader<SpawnDrone>,
    groups: Groups,
    art: Res<Art>,
) {
    for &SpawnDrone { kind, position } in orders.read() {
        let model = kind.model();
        commands.spawn((
            Name::new(format!("{kind:?}")),
            groups.join(Group::Drones),
            Drone {
                kind,
                health: model.health,
                flashes_for: 0.0,
                warps_for: WARP_SECONDS,
                attack_in: ATTACK_EVERY_SECONDS,
            },
            Body::at_rest(7.0 * model.scale),
            art.sprite(model.icon, model.color),
            Depth::Drone.at(position),
        ));
    }
}

pub(super) fn fly(
    mut commands: Commands,
    time: Res<Time>,
    groups: Groups,
    waves: Res<Waves>,
    mut drones: Query<(&mut Drone, &mut Body, &mut Transform), Without<Player>>,
    ships: Query<(&Player, &Transform)>,
) {
    let swarm: Vec<Vec2> = drones
        .iter_many(groups.members(Group::Drones))
        .matched()
        .map(|(.., transform)| transform.translation.xy())
        .collect();
    let haste = 1.0 + SPEED_GAIN_PER_WAVE * waves.number as f32;

    let mut drones = drones.iter_many_mut(groups.members(Group::Drones)).matched();
    while let Some((mut drone, mut body, mut transform)) = drones.fetch_next() {
        count_down(&mut drone.flashes_for, &time);
        if !count_down(&mut drone.warps_for, &time) {
            continue;
        }
        let limit = HALF_ARENA - body.radius;
        let position = transform.translation.xy().clamp(-limit, limit);
        let prey = ships
            .iter_many(groups.members(Group::Players))
            .matched()
            .filter_map(|(player, ship)| player.is_alive.then_some(ship));
        let way = way_to_nearest(position, prey).unwrap_or(-position);
        let towards = way.normalize_or(Vec2::X);
        *transform = Depth::Drone.at(position).with_rotation(facing(towards));

        let course = match drone.kind {
            DroneKind::Gunner if way.length() < GUNNER_RANGE => towards.perp() - towards * 0.5,
            _ => towards,
        };
        let velocity = (course + spacing(position, &swarm)) * drone.kind.model().speed * haste;
        body.steer_towards(velocity, 2.5, &time);

        if count_down(&mut drone.attack_in, &time) {
            drone.attack_in = ATTACK_EVERY_SECONDS;
            match drone.kind {
                DroneKind::Darter => body.velocity = towards * DART_SPEED,
                DroneKind::Gunner => {
                    let shot = laser(None, &transform, towards * GUNNER_LASER_SPEED);
                    commands.spawn((shot, groups.join(Group::Lasers)));
                }
                DroneKind::Chaser | DroneKind::Carrier => {}
            }
        }
    }
}

/// A push away from close neighbours, so that a swarm does not merge into one dot.
fn spacing(position: Vec2, swarm: &[Vec2]) -> Vec2 {
    swarm
        .iter()
        .map(|other| position - *other)
        .filter(|away| away.length() < ELBOW_ROOM)
        .map(Vec2::normalize_or_zero)
        .sum()
}

pub(super) fn show(mut drones: Query<(&Drone, &mut Sprite, &mut Transform)>) {
    for (drone, mut sprite, mut transform) in &mut drones {
        let model = drone.kind.model();
        let is_armed = matches!(drone.kind, DroneKind::Darter | DroneKind::Gunner);
        let is_lit = drone.flashes_for > 0.0 || (is_armed && drone.attack_in < WARNING_SECONDS);
        let warp = drone.warps_for / WARP_SECONDS;
        let color = if is_lit { Color::WHITE } else { model.color };
        sprite.color = color.with_alpha(if warp > 0.0 { 0.5 - 0.45 * warp } else { 1.0 });
        transform.scale = Vec2::splat(model.scale * (1.0 + 1.5 * warp * warp)).extend(1.0);
    }
}
