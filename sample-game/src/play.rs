//! A match. The chain of systems below is one frame of it, from input to HUD.

mod announcer;
mod bot;
mod combat;
mod controls;
mod drone;
mod effects;
mod hud;
mod laser;
mod pickup;
mod player;
mod referee;
mod score;
mod seat;
mod stage;
mod wave;

use std::time::Duration;

use bevy::prelude::*;

pub(crate) use self::{drone::DroneKind, referee::Standings, seat::SEATING};
use crate::{
    Step,
    screen::{MatchState, Screen},
};

/// A slower frame slows the game down, or lasers would jump over their targets.
const LONGEST_STEP: Duration = Duration::from_millis(40);

pub(crate) fn plugin(app: &mut App) {
    let begin = (
        reset::<announcer::Announcer>,
        reset::<referee::Referee>,
        reset::<wave::Waves>,
        stage::spawn_scenery,
        stage::spawn_groups,
        player::spawn,
        hud::spawn,
        referee::open_match,
    );
    let steer = (controls::read, bot::think, player::fly, drone::fly).chain();
    let travel = (laser::fire, stage::move_bodies, player::jostle, laser::bounce).chain();
    let fight = (
        combat::find_laser_hits,
        combat::find_collisions,
        combat::damage_drones,
        combat::damage_players,
        pickup::collect,
        score::award,
    )
        .chain();
    let direct =
        (wave::advance, wave::start, drone::spawn, pickup::spawn, player::respawn, referee::judge).chain();
    let show = (
        effects::burst,
        effects::fade,
        effects::shake_camera,
        player::show,
        player::show_shields,
        drone::show,
        announcer::speak,
        hud::update,
    )
        .chain();
    let frame = (steer, travel, fight, direct, show).chain();

    app.init_resource::<announcer::Announcer>()
        .init_resource::<controls::Pads>()
        .init_resource::<effects::Shake>()
        .init_resource::<referee::Referee>()
        .init_resource::<Standings>()
        .init_resource::<wave::Waves>()
        .add_message::<combat::DroneHit>()
        .add_message::<combat::PlayerHit>()
        .add_message::<drone::SpawnDrone>()
        .add_message::<effects::Burst>()
        .add_message::<pickup::DropPickup>()
        .add_message::<score::Scored>()
        .add_message::<wave::StartWave>()
        // A baseline then knows what is in these, and can name the system that has sent a wrong one.
        .register_type::<Messages<combat::DroneHit>>()
        .register_type::<Messages<combat::PlayerHit>>()
        .register_type::<Messages<drone::SpawnDrone>>()
        .register_type::<Messages<effects::Burst>>()
        .register_type::<Messages<pickup::DropPickup>>()
        .register_type::<Messages<score::Scored>>()
        .add_systems(Startup, limit_time_step)
        .add_systems(OnEnter(Screen::Match), begin.chain())
        .add_systems(OnExit(Screen::Match), effects::steady_camera)
        .add_systems(
            Update,
            (controls::track_pads, frame.run_if(in_state(MatchState::Running))).chain().in_set(Step::Play),
        );
}

fn limit_time_step(mut time: ResMut<Time<Virtual>>) {
    time.set_max_delta(LONGEST_STEP);
}

fn reset<R: Resource + Default>(mut commands: Commands) {
    commands.insert_resource(R::default());
}

/// Takes this frame off a number of seconds, and tells whether they are over.
fn count_down(seconds: &mut f32, time: &Time) -> bool {
    *seconds = (*seconds - time.delta_secs()).max(0.0);
    *seconds == 0.0
}

/// Flickers as a countdown runs.
fn blinks_on(seconds_left: f32) -> bool {
    (seconds_left * 6.0).fract() < 0.6
}

/// Turns a sprite that faces right. This needs no sine, whose last bit differs between platforms.
fn facing(direction: Vec2) -> Quat {
    Quat::from_rotation_arc_2d(Vec2::X, direction.normalize_or(Vec2::X))
}
