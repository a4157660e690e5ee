//! Who hits whom, and what it costs them.

use bevy::prelude::*;
use rand::RngExt;
use retake_hooks::ReplayContext;

use super::{
    SEATING,
    announcer::Announcer,
    drone::{Drone, DroneKind, SpawnDrone},
    effects::Burst,
    laser::{Laser, Weapon},
    pickup::{DropPickup, PickupKind},
    player::{Dash, Player, Shield},
    score::Scored,
    stage::{Body, Group, Groups, touch},
};
#[cfg(feature = "bevy-0-19")]
use crate::compat::Matched;
use crate::settings::Settings;

const RIVAL_POINTS: u32 = 50;
const RESPAWN_SECONDS: f32 = 1.5;
/// Long enough that the burst which broke a shield does not also destroy the ship.
const SHIELD_GRACE_SECONDS: f32 = 0.7;
const KNOCKBACK: f32 = 0.15;
const ONE_DROP_IN: u32 = 9;

#[derive(Message, Reflect)]
pub(super) struct DroneHit {
    drone: Entity,
    by_seat: Option<usize>,
    damage: u32,
    push: Vec2,
}

#[derive(Message, Reflect)]
pub(super) struct PlayerHit {
    ship: Entity,
    by_seat: Option<usize>,
}

type Ships<'w, 's> =
    Query<'w, 's, (Entity, &'static Player, &'static Dash, (&'static Transform, &'static Body))>;

pub(super) fn find_laser_hits(
    mut commands: Commands,
    groups: Groups,
    lasers: Query<(Entity, &Laser, (&Transform, &Body))>,
    drones: Query<(Entity, &Drone, (&Transform, &Body))>,
    ships: Ships,
    mut drone_hits: MessageWriter<DroneHit>,
    mut player_hits: MessageWriter<PlayerHit>,
) {
    for (entity, laser, beam) in lasers.iter_many(groups.members(Group::Lasers)).matched() {
        let by_seat = laser.owner;
        let drone = drones
            .iter_many(groups.members(Group::Drones))
            .matched()
            .find(|(_, drone, hull)| by_seat.is_some() && drone.has_arrived() && touch(beam, *hull));
        let ship = ships
            .iter_many(groups.members(Group::Players))
            .matched()
            .filter(|(_, player, ..)| by_seat != Some(player.seat) || laser.bounces > 0)
            .find(|(_, player, dash, hull)| player.can_be_hit(dash) && touch(beam, *hull));

        if let Some((drone, ..)) = drone {
            drone_hits.write(DroneHit { drone, by_seat, damage: 1, push: beam.1.velocity * KNOCKBACK });
        } else if let Some((ship, ..)) = ship {
            player_hits.write(PlayerHit { ship, by_seat });
        } else {
            continue;
        }
        commands.entity(entity).despawn();
    }
}

/// A drone never survives a collision. A ship does if it is dashing.
pub(super) fn find_collisions(
    groups: Groups,
    drones: Query<(Entity, &Drone, (&Transform, &Body))>,
    ships: Ships,
    mut drone_hits: MessageWriter<DroneHit>,
    mut player_hits: MessageWriter<PlayerHit>,
) {
    for (ship, player, dash, hull) in ships.iter_many(groups.members(Group::Players)).matched() {
        if !player.can_be_hit(dash) && !dash.is_under_way() {
            continue;
        }
        for (entity, drone, drone_hull) in drones.iter_many(groups.members(Group::Drones)).matched() {
            if drone.has_arrived() && touch(hull, drone_hull) {
                let by_seat = dash.is_under_way().then_some(player.seat);
                drone_hits.write(DroneHit { drone: entity, by_seat, damage: drone.health, push: Vec2::ZERO });
                if by_seat.is_none() {
                    player_hits.write(PlayerHit { ship, by_seat });
                }
            }
        }
    }
}

pub(super) fn damage_drones(
    mut commands: Commands,
    mut hits: MessageReader<DroneHit>,
    mut drones: Query<(&mut Drone, &mut Body, &Transform)>,
    mut context: ResMut<ReplayContext>,
    mut bursts: MessageWriter<Burst>,
) {
    for hit in hits.read() {
        let target = drones.get_mut(hit.drone).ok();
        // An earlier hit of this frame may have finished it.
        let Some((mut drone, mut body, transform)) = target.filter(|it| it.0.health > 0) else {
            continue;
        };
        let (model, position) = (drone.kind.model(), transform.translation.xy());
        drone.health = drone.health.saturating_sub(hit.damage);
        if drone.health > 0 {
            drone.flashes_for = 0.08;
            body.velocity += hit.push;
            bursts.write(Burst::graze(transform, model.color));
            continue;
        }

        commands.entity(hit.drone).despawn();
        bursts.write(Burst::blast(transform, model.color, body.radius / 7.0));
        if drone.kind == DroneKind::Carrier {
            for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
                commands.write_message(SpawnDrone {
                    kind: DroneKind::Chaser,
                    position: position + side * body.radius,
                });
            }
        }
        if let Some(seat) = hit.by_seat {
            commands.write_message(Scored { seat, points: model.points, position });
            let random = context.random("pickups");
            if random.random_ratio(1, ONE_DROP_IN) {
                let kind = PickupKind::draw(random);
                commands.write_message(DropPickup { kind, position });
            }
        }
    }
}

pub(super) fn damage_players(
    mut hits: MessageReader<PlayerHit>,
    mut ships: Query<(&mut Player, &mut Shield, &mut Weapon, &Dash, &Transform)>,
    settings: Res<Settings>,
    mut announcer: ResMut<Announcer>,
    mut bursts: MessageWriter<Burst>,
    mut scores: MessageWriter<Scored>,
) {
    for hit in hits.read() {
        let target = ships.get_mut(hit.ship).ok();
        let Some((mut player, mut shield, mut weapon, _, transform)) =
            target.filter(|(player, _, _, dash, _)| player.can_be_hit(dash))
        else {
            continue;
        };
        if shield.active {
            shield.active = false;
            player.protected_for = SHIELD_GRACE_SECONDS;
            bursts.write(Burst::blast(transform, Color::WHITE, 1.5));
            continue;
        }

        player.is_alive = false;
        player.lives = player.lives.saturating_sub(1);
        player.respawn_in = RESPAWN_SECONDS;
        weapon.spread_for = 0.0;
        bursts.write(Burst::blast(transform, SEATING[player.seat].color, 3.0));

        let victim = &settings.names[player.seat];
        match hit.by_seat {
            Some(seat) if seat == player.seat => announcer.say(format!("Own goal, {victim}")),
            Some(seat) => {
                announcer.say(format!("{} zapped {victim}", settings.names[seat]));
                scores.write(Scored { seat, points: RIVAL_POINTS, position: transform.translation.xy() });
            }
            None => {}
        }
        if player.lives == 0 {
            announcer.say(format!("{victim} is out"));
        }
    }
}
