//! bevy_enhanced_input: a ship that flies by key or stick, and fires.

use bevy::prelude::*;
use bevy_enhanced_input::prelude::*;
use bevy_enhanced_input::preset::{axial, cardinal};

#[derive(Component, Clone, Default)]
struct Ship;

#[derive(InputAction)]
#[action_output(Vec2)]
struct Fly;

#[derive(InputAction)]
#[action_output(bool)]
struct Shoot;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(EnhancedInputPlugin).add_input_context::<Ship>();
    app.add_systems(Startup, spawn).add_observer(fly).add_observer(shoot);
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    let ship = bsn! {
        Ship
        Actions<Ship> [
            Action::<Fly>::new()
            Bindings [{cardinal::wasd_keys()} -- {axial::left_stick()}]
            --
            Action::<Shoot>::new()
            Bindings [Binding(KeyCode::Space) -- Binding(GamepadButton::South)]
        ]
    };
    commands
        .spawn_scene(ship)
        .insert((Name::new("Ship"), Sprite::from_color(Color::WHITE, Vec2::splat(10.0))));
}

fn fly(flight: On<Fire<Fly>>, mut place: Single<&mut Transform, With<Ship>>) {
    place.translation += flight.value.extend(0.0);
}

fn shoot(_: On<Start<Shoot>>, mut commands: Commands, place: Single<&Transform, With<Ship>>) {
    commands.spawn((Name::new("Shot"), **place));
}
