//! The ships: flying, dashing, and coming back after a hit.

use bevy::prelude::*;

use super::{
    SEATING, blinks_on,
    bot::Bot,
    controls::Intent,
    count_down,
    effects::Burst,
    facing,
    laser::Weapon,
    score::Score,
    stage::{self, Body, Group, Groups},
};
#[cfg(feature = "bevy-0-19")]
use crate::compat::Matched;
use crate::{
    art::{self, Art, Depth, Icon},
    screen::Screen,
    settings::Settings,
};

const SPEED: f32 = 130.0;
const GRIP: f32 = 14.0;
const DASH_SPEED: f32 = 400.0;
const DASH_SECONDS: f32 = 0.18;
const DASH_RECHARGE_SECONDS: f32 = 1.2;
const SPAWN_PROTECTION_SECONDS: f32 = 2.0;

#[derive(Component, Reflect)]
#[reflect(Component)]
#[require(Intent, Weapon, Dash, Score)]
pub(super) struct Player {
    pub(super) seat: usize,
    pub(super) is_alive: bool,
    /// The ship in play counts as one.
    pub(super) lives: usize,
    pub(super) facing: Vec2,
    pub(super) respawn_in: f32,
    pub(super) protected_for: f32,
}

/// Takes one hit in the ship's place.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Shield {
    pub(super) active: bool,
}

/// A short burst of speed, in which nothing hurts the ship and the ship hurts drones.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Dash {
    lasts_for: f32,
    ready_in: f32,
}

#[derive(Component)]
pub(super) struct ShieldRing;

impl Player {
    pub(super) fn can_be_hit(&self, dash: &Dash) -> bool {
        self.is_alive && self.protected_for == 0.0 && !dash.is_under_way()
    }
}

impl Dash {
    pub(super) fn is_under_way(&self) -> bool {
        self.lasts_for > 0.0
    }
}

pub(super) fn spawn(mut commands: Commands, groups: Groups, settings: Res<Settings>, art: Res<Art>) {
    for (index, seat) in SEATING.iter().enumerate().take(settings.players) {
        commands.spawn((
            Name::new("Landing Pad"),
            art.ring(32.0, seat.color.with_alpha(0.15)),
            Depth::Pad.at(seat.home),
            DespawnOnExit(Screen::Match),
        ));
        let above_ship = f32::from(Depth::Shield as u8) - f32::from(Depth::Ship as u8);
        let mut ship = commands.spawn((
            Name::new(seat.title),
            groups.join(Group::Players),
            Player {
                seat: index,
                is_alive: true,
                lives: settings.lives,
                facing: (Vec2::ZERO - seat.home).normalize(),
                respawn_in: 0.0,
                protected_for: 0.0,
            },
            Shield { active: settings.mutators.energy_shield },
            Body::at_rest(7.0),
            art.sprite(Icon::Ship, seat.color),
            Depth::Ship.at(seat.home),
            children![(
                Name::new("Shield Ring"),
                ShieldRing,
                art.ring(26.0, seat.color),
                Transform::from_xyz(0.0, 0.0, above_ship),
            )],
        ));
        ship.insert_if(Bot, || index >= settings.humans());
    }
}

pub(super) fn fly(
    time: Res<Time>,
    groups: Groups,
    mut ships: Query<(&mut Player, &Intent, &mut Dash, &mut Body, &Transform)>,
    mut bursts: MessageWriter<Burst>,
) {
    let mut ships = ships.iter_many_mut(groups.members(Group::Players)).matched();
    while let Some((mut player, intent, mut dash, mut body, transform)) = ships.fetch_next() {
        count_down(&mut player.protected_for, &time);
        count_down(&mut dash.lasts_for, &time);
        let can_dash = count_down(&mut dash.ready_in, &time);
        if !player.is_alive {
            body.velocity = Vec2::ZERO;
            continue;
        }

        // Holding fire keeps the ship's heading, so that it can strafe.
        let heading = intent.aim.or((!intent.fire).then_some(intent.movement));
        player.facing = heading.unwrap_or_default().normalize_or(player.facing);

        if intent.dash && can_dash {
            dash.lasts_for = DASH_SECONDS;
            dash.ready_in = DASH_RECHARGE_SECONDS;
            body.velocity = intent.movement.normalize_or(player.facing) * DASH_SPEED;
        }
        if dash.is_under_way() {
            bursts.write(Burst::trail(transform, SEATING[player.seat].color));
        } else {
            body.steer_towards(intent.movement * SPEED, GRIP, &time);
        }
    }
}

/// Ships push each other aside, and stop at walls and pillars.
pub(super) fn jostle(groups: Groups, mut ships: Query<(&Player, &mut Transform, &Body)>) {
    let flying: Vec<Vec2> = ships
        .iter_many(groups.members(Group::Players))
        .matched()
        .filter_map(|(player, transform, _)| player.is_alive.then_some(transform.translation.xy()))
        .collect();
    for (_, mut transform, body) in ships.iter_mut().filter(|(player, ..)| player.is_alive) {
        let position = transform.translation.xy();
        let gaps = flying.iter().map(|other| position - *other);
        let shoves = gaps.map(|gap| gap.normalize_or_zero() * (body.radius - gap.length() / 2.0).max(0.0));
        let shoved = position + shoves.sum::<Vec2>();
        transform.translation =
            (shoved + stage::way_out(shoved, body.radius)).extend(transform.translation.z);
    }
}

pub(super) fn respawn(
    time: Res<Time>,
    settings: Res<Settings>,
    mut ships: Query<(&mut Player, &mut Shield, &mut Transform)>,
) {
    for (mut player, mut shield, mut transform) in &mut ships {
        if !player.is_alive && count_down(&mut player.respawn_in, &time) && player.lives > 0 {
            let home = SEATING[player.seat].home;
            player.is_alive = true;
            player.facing = (Vec2::ZERO - home).normalize();
            player.protected_for = SPAWN_PROTECTION_SECONDS;
            shield.active = settings.mutators.energy_shield;
            *transform = Depth::Ship.at(home);
        }
    }
}

pub(super) fn show(mut ships: Query<(&Player, &mut Transform, &mut Sprite, &mut Visibility)>) {
    for (player, mut transform, mut sprite, mut visibility) in &mut ships {
        transform.rotation = facing(player.facing);
        let is_solid = blinks_on(player.protected_for);
        sprite.color.set_alpha(if is_solid { 1.0 } else { 0.25 });
        visibility.set_if_neq(art::shown_if(player.is_alive));
    }
}

pub(super) fn show_shields(
    mut rings: Query<(&ChildOf, &mut Visibility), With<ShieldRing>>,
    shields: Query<&Shield>,
) {
    for (ship, mut visibility) in &mut rings {
        let is_up = shields.get(ship.parent()).is_ok_and(|shield| shield.active);
        visibility.set_if_neq(art::shown_if(is_up));
    }
}
