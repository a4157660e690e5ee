//! The waves. Each is planned in full when it starts, from a random stream that nothing else uses.

use bevy::{ecs::reflect::ReflectMessage, prelude::*};
use rand::RngExt;
use retake_hooks::ReplayContext;

use super::{
    announcer::Announcer,
    count_down,
    drone::{DroneKind, SpawnDrone},
    player::Player,
    stage::{Group, Groups, HALF_ARENA},
};
use crate::{screen::Screen, settings::Settings};

pub(super) const LAST_WAVE: usize = 8;
const REST_SECONDS: f32 = 3.0;
const SQUAD_SPACING: f32 = 22.0;

#[derive(Resource, Reflect)]
#[reflect(Resource)]
pub(super) struct Waves {
    /// From 1; 0 before the first.
    pub(super) number: usize,
    pub(super) all_cleared: bool,
    elapsed: f32,
    squads_sent: usize,
    next_in: f32,
}

impl Default for Waves {
    fn default() -> Self {
        Self { number: 0, all_cleared: false, elapsed: 0.0, squads_sent: 0, next_in: REST_SECONDS }
    }
}

/// The wave being fought. Between waves there is none.
#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct WavePlan {
    squads: Vec<Squad>,
}

#[derive(Reflect)]
struct Squad {
    at_seconds: f32,
    kind: DroneKind,
    size: usize,
    gate: Vec2,
}

#[derive(Message, Reflect)]
#[reflect(Message)]
pub(super) struct StartWave {
    number: usize,
}

impl WavePlan {
    fn draw(wave: usize, random: &mut impl RngExt) -> Self {
        let kinds = &DroneKind::ALL[..wave.clamp(1, DroneKind::ALL.len())];
        let mut tenths = 0;
        let squads = (0..wave + 3).map(|index| {
            // The newest kind leads, so that each is sure to be met in its first wave.
            let kind = match index {
                0 => kinds[kinds.len() - 1],
                _ => kinds[random.random_range(0..kinds.len())],
            };
            let size = match kind {
                DroneKind::Chaser => random.random_range(3..=4) + wave / 2,
                DroneKind::Darter => 2 + wave / 3,
                DroneKind::Gunner => 1 + wave / 3,
                DroneKind::Carrier => 1 + wave / 7,
            };
            let at_seconds = tenths as f32 / 10.0;
            tenths += random.random_range(16..=28);
            Squad { at_seconds, kind, size, gate: draw_gate(random) }
        });
        Self { squads: squads.collect() }
    }
}

/// A place just inside one of the four walls.
fn draw_gate(random: &mut impl RngExt) -> Vec2 {
    let wall = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][random.random_range(0..4)];
    let along = random.random_range(-6..=6) as f32 / 10.0;
    ((wall + wall.perp() * along) * (HALF_ARENA - 16.0)).round()
}

impl Squad {
    /// In a line along the wall.
    fn positions(&self) -> impl Iterator<Item = Vec2> {
        let along = Vec2::AXES[(self.gate / HALF_ARENA).abs().min_position()];
        let middle = (self.size - 1) as f32 / 2.0;
        (0..self.size).map(move |place| self.gate + along * (place as f32 - middle) * SQUAD_SPACING)
    }
}

pub(super) fn advance(
    mut commands: Commands,
    (time, settings): (Res<Time>, Res<Settings>),
    groups: Groups,
    plan: Option<Single<(Entity, &WavePlan)>>,
    mut waves: ResMut<Waves>,
    mut announcer: ResMut<Announcer>,
    mut drones: MessageMutator<SpawnDrone>,
) {
    let Some((entity, plan)) = plan.map(Single::into_inner) else {
        if !settings.mutators.duel && !waves.all_cleared && count_down(&mut waves.next_in, &time) {
            let number = waves.number + 1;
            commands.write_message(StartWave { number });
        }
        return;
    };

    // A carrier shot down in this frame has chasers on their way.
    let is_sky_clear = drones.read().count() == 0 && groups.members(Group::Drones).is_empty();
    waves.elapsed += time.delta_secs();
    match plan.squads.get(waves.squads_sent) {
        Some(squad) if squad.at_seconds <= waves.elapsed => {
            waves.squads_sent += 1;
            let kind = squad.kind;
            drones.write_batch(squad.positions().map(|position| SpawnDrone { kind, position }));
        }
        None if is_sky_clear => {
            commands.entity(entity).despawn();
            waves.all_cleared = waves.number >= LAST_WAVE;
            announcer.say("Wave cleared");
        }
        _ => {}
    }
}

pub(super) fn start(
    mut commands: Commands,
    mut orders: MessageReader<StartWave>,
    old_plans: Query<Entity, With<WavePlan>>,
    mut players: Query<&mut Player>,
    mut waves: ResMut<Waves>,
    mut context: ResMut<ReplayContext>,
    mut announcer: ResMut<Announcer>,
) {
    let Some(&StartWave { number }) = orders.read().last() else {
        return;
    };
    for plan in &old_plans {
        commands.entity(plan).despawn();
    }
    commands.spawn((
        Name::new("Wave"),
        WavePlan::draw(number, context.random("drones")),
        DespawnOnExit(Screen::Match),
    ));
    *waves = Waves { number, ..default() };
    // Nobody sits out for longer than a wave.
    for mut player in &mut players {
        player.lives = player.lives.max(1);
    }
    announcer.say(match number {
        LAST_WAVE => "Final wave".to_owned(),
        _ => format!("Wave {number}"),
    });
}
