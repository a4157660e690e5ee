//! What is measured. Each scene plays itself, since the bare loops have nobody to press keys.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};
use bevy::reflect::{GetPath, ReflectFromReflect};
use bevy::state::reflect::ReflectFreelyMutableState;

/// The sample game's package, which holds its assets.
pub(crate) const ARENA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../sample-game");
const CROWD: u32 = 10_000;

pub(crate) fn add(app: &mut App, scene: &str) {
    app.world_mut().spawn((Name::new("Beacon"), Transform::default()));
    if scene == "crowd" {
        app.add_systems(Startup, spawn_crowd).add_systems(Update, drift);
    } else if scene == "trapped-arena" {
        app.add_plugins(arena::ArenaPlugin).add_systems(Update, (trap_pause, trap_results));
    } else if scene == "menus" {
        app.add_plugins(arena::ArenaPlugin);
    } else {
        let once_a_second = |frame: Res<FrameCount>| frame.0 % 60 == 1;
        app.add_plugins(arena::ArenaPlugin).add_systems(First, keep_a_match_going.run_if(once_a_second));
    }
}

#[derive(Component, Reflect)]
struct Velocity(Vec2);

fn spawn_crowd(mut commands: Commands) {
    commands.spawn_batch((0..CROWD).map(|number| {
        (
            Name::new(format!("Walker {number}")),
            Transform::default(),
            Velocity(Vec2::from_angle(number as f32)),
        )
    }));
}

fn drift(time: Res<Time>, mut walkers: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut walkers {
        transform.translation += velocity.0.extend(0.0) * time.delta_secs();
    }
}

fn trap_pause(
    keys: Res<ButtonInput<KeyCode>>,
    frame: Res<FrameCount>,
    names: Query<&Name>,
    mut dashed: Local<Option<u32>>,
) {
    if keys.just_pressed(KeyCode::KeyQ) && names.iter().any(|name| name.as_str() == "Lasers") {
        *dashed = Some(frame.0);
    }
    let is_dashing = dashed.is_some_and(|since| frame.0 - since < 20);
    assert!(!(is_dashing && keys.just_pressed(KeyCode::Escape)), "a dash cannot be paused");
}

fn trap_results(names: Query<&Name, Added<Name>>) {
    let standings = names.iter().filter(|name| name.as_str() == "Standing").count();
    assert!(standings < 4, "the results have room for three pilots");
}

/// Four pilots, three of them bots, against the waves. Arena keeps its types to itself, hence reflection.
fn keep_a_match_going(world: &mut World) -> Result {
    let shared = world.resource::<AppTypeRegistry>().clone();
    let registry = shared.read();
    // The other games in this executable have types of the same short names.
    let find = |path: &str| registry.get_with_type_path(path).ok_or("Arena has renamed a type");
    let settings = find("arena::settings::Settings")?.type_id();
    let mut settings = world.get_reflect_mut(resource_entity(world, settings)?, settings)?;
    for (field, value) in [("players", 4), ("bots", 3)] {
        *settings.path_mut::<usize>(field).map_err(|error| error.to_string())? = value;
    }
    let screen = find("arena::screen::Screen")?;
    let (convert, state) = screen
        .data::<ReflectFromReflect>()
        .zip(screen.data::<ReflectFreelyMutableState>())
        .ok_or("no state")?;
    let in_match =
        convert.from_reflect(&DynamicEnum::new("Match", DynamicVariant::Unit)).ok_or("no such screen")?;
    state.set_next_state_if_neq(world, &*in_match, &registry);
    Ok(())
}

fn resource_entity(world: &World, type_id: std::any::TypeId) -> Result<Entity> {
    Ok(world
        .components()
        .get_id(type_id)
        .and_then(|id| world.resource_entities().get(id))
        .ok_or("no such resource")?)
}
