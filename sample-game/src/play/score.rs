//! Points. Kills in quick succession multiply them.

use bevy::prelude::*;

use super::{
    SEATING, count_down,
    effects::floating_points,
    player::Player,
    stage::{Group, Groups},
};

const COMBO_SECONDS: f32 = 2.0;
const HIGHEST_COMBO: u32 = 5;

#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Score {
    pub(super) points: u32,
    /// What the last kill was multiplied by, or 0 once the run is over.
    pub(super) combo: u32,
    combo_for: f32,
}

#[derive(Message, Reflect)]
pub(super) struct Scored {
    pub(super) seat: usize,
    pub(super) points: u32,
    pub(super) position: Vec2,
}

pub(super) fn award(
    mut commands: Commands,
    time: Res<Time>,
    groups: Groups,
    mut kills: MessageReader<Scored>,
    mut scores: Query<(&Player, &mut Score)>,
) {
    for (_, mut score) in &mut scores {
        if count_down(&mut score.combo_for, &time) {
            score.combo = 0;
        }
    }
    for kill in kills.read() {
        for (_, mut score) in scores.iter_mut().filter(|it| it.0.seat == kill.seat) {
            score.combo = (score.combo + 1).min(HIGHEST_COMBO);
            score.combo_for = COMBO_SECONDS;
            let points = kill.points * score.combo;
            score.points += points;
            commands.spawn((
                floating_points(points, kill.position, SEATING[kill.seat].color),
                groups.join(Group::Effects),
            ));
        }
    }
}
