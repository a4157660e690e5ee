//! The computer's pilots. They circle the nearest target and, like a keyboard, aim in eight
//! directions only, which keeps them beatable.

use bevy::prelude::*;

use super::{
    SEATING,
    controls::Intent,
    drone::Drone,
    pickup::Pickup,
    player::Player,
    stage::{Group, Groups},
};
#[cfg(feature = "bevy-0-19")]
use crate::compat::Matched;
use crate::settings::Settings;

const FIGHTING_DISTANCE: f32 = 120.0;
const RAMMING_DISTANCE: f32 = 24.0;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Bot;

pub(super) fn think(
    groups: Groups,
    settings: Res<Settings>,
    mut bots: Query<(&Player, &Transform, &mut Intent), With<Bot>>,
    players: Query<(&Player, &Transform)>,
    drones: Query<(&Drone, &Transform)>,
    pickups: Query<&Transform, With<Pickup>>,
) {
    for (bot, transform, mut intent) in &mut bots {
        let position = transform.translation.xy();
        let rivals = players
            .iter_many(groups.members(Group::Players))
            .matched()
            .filter(|(rival, _)| settings.mutators.duel && rival.is_alive && rival.seat != bot.seat)
            .map(|(_, rival)| rival);
        let drones = drones
            .iter_many(groups.members(Group::Drones))
            .matched()
            .filter_map(|(drone, transform)| drone.has_arrived().then_some(transform));
        let target = way_to_nearest(position, drones.chain(rivals));
        let pickup = way_to_nearest(position, pickups.iter_many(groups.members(Group::Pickups)).matched());

        let circling = target.map_or(Vec2::ZERO, |way| {
            let too_far = (way.length() / FIGHTING_DISTANCE - 1.0).min(1.0);
            let towards = way.normalize_or_zero();
            let into_line = way.reject_from_normalized(nearest_of_eight(way)) / 30.0;
            towards * too_far * 2.0 + towards.perp() * 0.4 + into_line
        });
        // Each keeps to its own part of the arena, or they would all fly as one.
        let homewards = (SEATING[bot.seat].home - position) / 250.0;
        let errand =
            pickup.filter(|way| way.length() < FIGHTING_DISTANCE).map_or(homewards, Vec2::normalize_or_zero);
        *intent = Intent {
            movement: (circling + errand).clamp_length_max(0.85),
            aim: target.map(nearest_of_eight),
            fire: target.is_some_and(|way| way.length() < 2.0 * FIGHTING_DISTANCE),
            dash: target.is_some_and(|way| way.length() < RAMMING_DISTANCE),
        };
    }
}

/// Each axis counts once the way leans more than 22.5 degrees towards it.
fn nearest_of_eight(way: Vec2) -> Vec2 {
    (way.normalize_or_zero() * 1.3).round().normalize_or_zero()
}

pub(super) fn way_to_nearest<'a>(from: Vec2, targets: impl Iterator<Item = &'a Transform>) -> Option<Vec2> {
    targets
        .map(|target| target.translation.xy() - from)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
}
