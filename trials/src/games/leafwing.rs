//! leafwing-input-manager: a ship that flies by key or stick, and fires.

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;

#[derive(Actionlike, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Control {
    #[actionlike(DualAxis)]
    Fly,
    Fire,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(InputManagerPlugin::<Control>::default())
        .add_systems(Startup, spawn)
        .add_systems(Update, fly);
}

fn spawn(mut commands: Commands) {
    let controls = InputMap::new([(Control::Fire, KeyCode::Space)])
        .with(Control::Fire, GamepadButton::South)
        .with_dual_axis(Control::Fly, VirtualDPad::wasd())
        .with_dual_axis(Control::Fly, GamepadStick::LEFT);
    commands.spawn(Camera2d);
    commands.spawn((Name::new("Ship"), controls, Sprite::from_color(Color::WHITE, Vec2::splat(10.0))));
}

fn fly(mut commands: Commands, ship: Single<(&ActionState<Control>, &mut Transform)>) {
    let (controls, mut place) = ship.into_inner();
    place.translation += controls.clamped_axis_pair(&Control::Fly).extend(0.0);
    if controls.just_pressed(&Control::Fire) {
        commands.spawn((Name::new("Shot"), *place));
    }
}
