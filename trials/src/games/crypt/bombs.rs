//! Bombs, which reach the eight tiles around them.

use bevy::color::palettes::css;
use bevy::prelude::*;

use super::delver::Delver;
use super::level::{self, Bars, Ground, Level};
use crate::bug;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Bomb {
    place: IVec2,
    fuse: Timer,
}

pub(super) fn lay(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mut delver: Single<&mut Delver>) {
    if keys.just_pressed(KeyCode::Space) && delver.bombs > 0 {
        delver.bombs -= 1;
        let bomb = Bomb { place: delver.place, fuse: Timer::from_seconds(0.8, TimerMode::Once) };
        commands.spawn((level::piece("Bomb", css::RED, delver.place), bomb));
    }
}

pub(super) fn explode(
    mut commands: Commands,
    time: Res<Time>,
    mut level: Level,
    mut bombs: Query<(Entity, &mut Bomb)>,
    mut bars: Query<&mut Bars>,
    mut delver: Single<&mut Delver>,
) {
    for (entity, mut bomb) in &mut bombs {
        if !bomb.fuse.tick(time.delta()).is_finished() {
            continue;
        }
        commands.entity(entity).despawn();
        for place in (-1..=1).flat_map(|x| (-1..=1).map(move |y| ivec2(x, y))).map(|step| bomb.place + step) {
            if place == delver.place {
                delver.health = delver.health.saturating_sub(1);
            }
            match level.ground(place) {
                Ground::CrackedWall => level.clear(place),
                Ground::Gate if !bars.is_empty() || bug::is_on("crypt-4") => {
                    bars.single_mut().expect("a gate has bars to bend").is_bent = true;
                }
                _ => {}
            }
        }
    }
}
