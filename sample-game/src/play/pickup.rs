//! What drones leave behind, for whoever gets there first.

use bevy::{ecs::reflect::ReflectMessage, prelude::*};
use rand::RngExt;

use super::{
    blinks_on, count_down,
    effects::Burst,
    laser::Weapon,
    player::{Player, Shield},
    stage::{self, Body, Group, Groups, touch},
};
use crate::{
    art::{self, Art, Depth, Icon},
    settings::LIVES,
};

const COLOR: Color = Color::srgb_u8(120, 255, 200);
const RADIUS: f32 = 9.0;
const LIFETIME_SECONDS: f32 = 8.0;
const WARNING_SECONDS: f32 = 2.0;
const SPREAD_SECONDS: f32 = 8.0;

#[derive(Reflect, Debug, Clone, Copy)]
pub(super) enum PickupKind {
    Shield,
    Spread,
    Life,
}

impl PickupKind {
    pub(super) fn draw(random: &mut impl RngExt) -> Self {
        match random.random_range(0..6) {
            0..3 => Self::Spread,
            3..5 => Self::Shield,
            _ => Self::Life,
        }
    }
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Pickup {
    kind: PickupKind,
    gone_in: f32,
}

#[derive(Message, Reflect)]
#[reflect(Message)]
pub(super) struct DropPickup {
    pub(super) kind: PickupKind,
    pub(super) position: Vec2,
}

pub(super) fn spawn(
    mut commands: Commands,
    mut drops: MessageReader<DropPickup>,
    groups: Groups,
    art: Res<Art>,
) {
    for &DropPickup { kind, position } in drops.read() {
        let icon = match kind {
            PickupKind::Shield => Icon::Shield,
            PickupKind::Spread => Icon::Spread,
            PickupKind::Life => Icon::Life,
        };
        commands.spawn((
            Name::new(format!("{kind:?}")),
            groups.join(Group::Pickups),
            Pickup { kind, gone_in: LIFETIME_SECONDS },
            Body::at_rest(RADIUS),
            art.sprite(icon, COLOR),
            // A drone may die over a pillar, where no ship can go.
            Depth::Pickup.at(position + stage::way_out(position, RADIUS)),
        ));
    }
}

pub(super) fn collect(
    mut commands: Commands,
    time: Res<Time>,
    groups: Groups,
    mut pickups: Query<(&mut Pickup, &mut Visibility)>,
    mut ships: Query<(&mut Player, &mut Shield, &mut Weapon)>,
    shapes: Query<(&Transform, &Body)>,
    mut bursts: MessageWriter<Burst>,
) -> Result {
    for &entity in groups.members(Group::Pickups) {
        let (mut pickup, mut visibility) = pickups.get_mut(entity)?;
        if count_down(&mut pickup.gone_in, &time) {
            commands.entity(entity).despawn();
            continue;
        }
        let is_shown = pickup.gone_in > WARNING_SECONDS || blinks_on(pickup.gone_in);
        visibility.set_if_neq(art::shown_if(is_shown));

        let shape = shapes.get(entity)?;
        for &ship in groups.members(Group::Players) {
            let (mut player, mut shield, mut weapon) = ships.get_mut(ship)?;
            if player.is_alive && touch(shape, shapes.get(ship)?) {
                match pickup.kind {
                    PickupKind::Shield => shield.active = true,
                    PickupKind::Spread => weapon.spread_for = SPREAD_SECONDS,
                    PickupKind::Life => player.lives = (player.lives + 1).min(*LIVES.end()),
                }
                bursts.write(Burst::blast(shape.0, COLOR, 0.7));
                commands.entity(entity).despawn();
                break;
            }
        }
    }
    Ok(())
}
