//! A platformer on avian2d and leafwing-input-manager: bring the gem to the hut.
//! A and D run, Space jumps, Q fires a rocket, E lifts, puts down or hoists, and Enter starts again after a win.

mod climber;
mod course;

use avian2d::prelude::*;
use bevy::prelude::*;
use leafwing_input_manager::prelude::*;

use crate::{clipboard, hud};

#[derive(States, Reflect, Default, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Climb {
    #[default]
    Underway,
    Won,
}

#[derive(Actionlike, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Intent {
    #[actionlike(Axis)]
    Run,
    Jump,
    Rocket,
    Use,
    Again,
}

pub(super) fn plugin(app: &mut App) {
    clipboard::close(app);
    let play = (
        climber::run_and_jump,
        climber::fire_rocket,
        climber::use_things,
        climber::collect,
        climber::bounce,
        climber::get_hurt,
        climber::count_gems,
    );
    app.add_plugins((
        PhysicsPlugins::default().with_length_unit(20.0),
        InputManagerPlugin::<Intent>::default(),
    ))
    .insert_resource(Gravity(Vec2::NEG_Y * 600.0))
    .insert_resource(SubstepCount(2))
    .init_state::<Climb>()
    .register_type_mutable_state::<Climb>()
    .add_systems(Startup, (hud::spawn, |mut commands: Commands| _ = commands.spawn(Camera2d)))
    .add_systems(OnEnter(Climb::Underway), (course::spawn, climber::spawn))
    .add_systems(
        Update,
        (
            play.chain().run_if(in_state(Climb::Underway)),
            start_again.run_if(in_state(Climb::Won)),
            climber::fade_exhaust,
            follow,
            climber::status.pipe(hud::show),
        )
            .chain(),
    );
}

fn controls() -> InputMap<Intent> {
    InputMap::new([
        (Intent::Jump, KeyCode::Space),
        (Intent::Rocket, KeyCode::KeyQ),
        (Intent::Use, KeyCode::KeyE),
        (Intent::Again, KeyCode::Enter),
    ])
    .with_axis(Intent::Run, VirtualAxis::ad())
}

fn start_again(controls: Single<&ActionState<Intent>>, mut climb: ResMut<NextState<Climb>>) {
    if controls.just_pressed(&Intent::Again) {
        climb.set(Climb::Underway);
    }
}

fn follow(
    climber: Single<&Position, With<climber::Climber>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    camera.translation = vec3(climber.x, 60.0, 0.0);
}
