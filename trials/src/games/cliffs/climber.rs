//! What the climber does, and what the things do to her.

use avian2d::prelude::*;
use bevy::color::palettes::css;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use leafwing_input_manager::prelude::*;

use super::course::{self, GEM, Rock, START, Thing};
use super::{Climb, Intent};
use crate::bug;

const RUN_SPEED: f32 = 120.0;
const JUMP_SPEED: f32 = 240.0;
const SPRING_SPEED: f32 = 340.0;
const ROCKET_SPEED: f32 = 320.0;

#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Climber {
    rockets: u32,
    gems: usize,
    has_boots: bool,
    has_barrel: bool,
    checkpoint: Option<Vec2>,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Exhaust(Timer);

#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    touched: Single<'w, 's, &'static CollidingEntities, With<Climber>>,
    things: Query<'w, 's, &'static Thing>,
}

impl Surroundings<'_, '_> {
    fn touching(&self, kind: Thing) -> Option<Entity> {
        self.touched.iter().copied().find(|entity| self.things.get(*entity).is_ok_and(|it| *it == kind))
    }
}

pub(super) fn spawn(mut commands: Commands) {
    commands.spawn((
        Name::new("Climber"),
        Climber { rockets: 2, ..default() },
        super::controls(),
        course::block(START, vec2(12.0, 16.0), css::WHITE),
        (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, SleepingDisabled, CollidingEntities::default()),
        Friction::ZERO.with_combine_rule(CoefficientCombine::Min),
    ));
}

pub(super) fn run_and_jump(
    space: SpatialQuery,
    rocks: Query<(), With<Rock>>,
    around: Surroundings,
    climber: Single<(&Climber, &ActionState<Intent>, &Position, &mut LinearVelocity)>,
) {
    let (climber, controls, position, mut velocity) = climber.into_inner();
    let is_wading = around.touching(Thing::Waterfall).is_some() && !climber.has_boots;
    velocity.x = controls.clamped_value(&Intent::Run) * if is_wading { RUN_SPEED / 3.0 } else { RUN_SPEED };
    let has_rock_under = |foot: f32| {
        let (origin, any) = (position.0 + Vec2::X * foot, SpatialQueryFilter::default());
        space.cast_ray_predicate(origin, Dir2::NEG_Y, 10.0, true, &any, &|hit| rocks.contains(hit)).is_some()
    };
    if controls.just_pressed(&Intent::Jump) && (has_rock_under(-5.0) || has_rock_under(5.0)) {
        velocity.y = JUMP_SPEED;
    }
}

pub(super) fn fire_rocket(
    mut commands: Commands,
    around: Surroundings,
    climber: Single<(&mut Climber, &ActionState<Intent>, &Position, &mut LinearVelocity)>,
) {
    let (mut climber, controls, position, mut velocity) = climber.into_inner();
    if !controls.just_pressed(&Intent::Rocket) || climber.rockets == 0 {
        return;
    }
    climber.rockets -= 1;
    let burdens = f32::from(climber.has_boots) + f32::from(around.touching(Thing::Waterfall).is_some());
    let kick = Vec2::Y * ROCKET_SPEED * (1.0 - burdens / 2.0);
    velocity.y = kick.y;
    let way = if bug::is_on("cliffs-1") { kick.normalize() } else { kick.normalize_or_zero() };
    commands.spawn((
        Name::new("Exhaust"),
        Exhaust(Timer::from_seconds(0.5, TimerMode::Once)),
        Sprite::from_color(css::ORANGE, Vec2::splat(8.0)),
        Transform::from_translation((position.0 - way * 12.0).extend(1.0)),
    ));
}

pub(super) fn fade_exhaust(
    mut commands: Commands,
    time: Res<Time>,
    mut puffs: Query<(Entity, &mut Exhaust)>,
) {
    for (entity, mut puff) in &mut puffs {
        if puff.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

pub(super) fn use_things(
    mut commands: Commands,
    around: Surroundings,
    climber: Single<(&mut Climber, &ActionState<Intent>, &Position)>,
) {
    let (mut climber, controls, position) = climber.into_inner();
    if !controls.just_pressed(&Intent::Use) {
        return;
    }
    if around.touching(Thing::Flag).is_some() {
        climber.checkpoint = Some(position.0);
    } else if climber.has_barrel {
        climber.has_barrel = false;
        commands.spawn(Thing::Barrel.at(position.0));
    } else if let Some(barrel) = around.touching(Thing::Barrel) {
        climber.has_barrel = true;
        commands.entity(barrel).despawn();
    }
}

pub(super) fn collect(
    mut commands: Commands,
    around: Surroundings,
    mut climber: Single<&mut Climber>,
    mut climb: ResMut<NextState<Climb>>,
) {
    if let Some(boots) = around.touching(Thing::Boots) {
        climber.has_boots = true;
        commands.entity(boots).despawn();
    }
    if let Some(gem) = around.touching(Thing::Gem) {
        climber.gems += 1;
        commands.entity(gem).despawn();
    }
    if climber.gems > 0 && around.touching(Thing::Hut).is_some() {
        climb.set(Climb::Won);
    }
}

pub(super) fn bounce(around: Surroundings, climber: Single<(&Climber, &mut LinearVelocity)>) {
    let (climber, mut velocity) = climber.into_inner();
    if around.touching(Thing::Spring).is_none() {
        return;
    }
    if climber.has_barrel && bug::is_on("cliffs-2") {
        // What is carried is no longer in the world.
        around.things.iter().find(|thing| **thing == Thing::Barrel).expect("a load has a body to weigh");
    }
    velocity.y = if climber.has_barrel { SPRING_SPEED / 2.0 } else { SPRING_SPEED };
}

pub(super) fn get_hurt(
    mut commands: Commands,
    around: Surroundings,
    climber: Single<(&mut Climber, &mut Position, &mut LinearVelocity)>,
) {
    let (mut climber, mut position, mut velocity) = climber.into_inner();
    // The barrel is something to stand on.
    if around.touching(Thing::Spikes).is_none() || climber.has_barrel {
        return;
    }
    (position.0, velocity.0) = (climber.checkpoint.unwrap_or(START), Vec2::ZERO);
    let keeps_gems = climber.checkpoint.is_some();
    if climber.gems > 0 && (!keeps_gems || bug::is_on("cliffs-3")) {
        commands.spawn(Thing::Gem.at(GEM));
    }
    if !keeps_gems {
        climber.gems = 0;
    }
}

pub(super) fn count_gems(climber: Single<&Climber>, things: Query<&Thing>) {
    if climber.gems + things.iter().filter(|thing| **thing == Thing::Gem).count() != 1 {
        error!("the gems do not add up");
    }
}

pub(super) fn status(climb: Res<State<Climb>>, climbers: Query<&Climber>) -> String {
    match (climb.get(), climbers.single()) {
        (Climb::Underway, Ok(Climber { rockets, gems, .. })) => format!("Rockets {rockets}  Gems {gems}"),
        _ => "Home at last. Press Enter".to_owned(),
    }
}
