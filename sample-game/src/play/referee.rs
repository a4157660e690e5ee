//! When a match is over, and who won it.

use std::cmp::Reverse;

use bevy::prelude::*;

use super::{announcer::Announcer, count_down, player::Player, score::Score, wave::Waves};
use crate::{screen::Screen, settings::Settings};

/// Lets the last explosion and the announcer finish.
const CURTAIN_SECONDS: f32 = 2.5;

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
pub(super) struct Referee {
    results_in: Option<f32>,
}

/// The outcome of the last match.
#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
pub(crate) struct Standings {
    pub(crate) best_first: Vec<Standing>,
    /// None in a draw.
    pub(crate) winner: Option<usize>,
}

#[derive(Reflect)]
pub(crate) struct Standing {
    pub(crate) seat: usize,
    pub(crate) points: u32,
    won_duel: bool,
}

impl Standings {
    fn rank(mut best_first: Vec<Standing>) -> Self {
        let merit = |standing: &Standing| (standing.won_duel, standing.points);
        best_first.sort_by_key(|standing| (Reverse(merit(standing)), standing.seat));
        let winner = (merit(&best_first[0]) > merit(&best_first[1])).then_some(best_first[0].seat);
        Self { best_first, winner }
    }
}

pub(super) fn open_match(settings: Res<Settings>, mut announcer: ResMut<Announcer>) {
    announcer.say(if settings.mutators.duel { "Duel!" } else { "Get ready" });
}

pub(super) fn judge(
    mut commands: Commands,
    time: Res<Time>,
    waves: Res<Waves>,
    players: Query<(&Player, &Score)>,
    mut settings: ResMut<Settings>,
    mut referee: ResMut<Referee>,
    mut announcer: ResMut<Announcer>,
) {
    if let Some(results_in) = &mut referee.results_in {
        if count_down(results_in, &time) {
            commands.set_state(Screen::Results);
        }
        return;
    }

    let is_duel = settings.mutators.duel;
    let still_in = players.iter().filter(|it| it.0.lives > 0).count();
    announcer.say(match still_in {
        0 | 1 if is_duel => "Duel over",
        0 => "The drones take the arena",
        _ if waves.all_cleared => "The arena is clear",
        _ => return,
    });
    referee.results_in = Some(CURTAIN_SECONDS);

    let standings = players.iter().map(|(player, score)| Standing {
        seat: player.seat,
        points: score.points,
        won_duel: is_duel && player.lives > 0,
    });
    let standings = Standings::rank(standings.collect());
    for standing in &standings.best_first {
        if standing.seat < settings.humans() {
            settings.best_score = settings.best_score.max(standing.points);
        }
    }
    commands.insert_resource(standings);
}
