//! bevy_ecs_ldtk: a hero who comes from a level's file, and walks.

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;

#[derive(Component, Default)]
struct Hero;

#[derive(Bundle, LdtkEntity, Default)]
struct HeroBundle {
    hero: Hero,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(LdtkPlugin)
        .insert_resource(LevelSelection::index(0))
        .register_ldtk_entity::<HeroBundle>("Hero")
        .add_systems(Startup, spawn)
        .add_systems(Update, walk);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.spawn(LdtkWorldBundle { ldtk_handle: assets.load("yard.ldtk").into(), ..default() });
}

fn walk(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut Transform, With<Hero>>) {
    hero.translation.x += f32::from(keys.pressed(KeyCode::KeyD));
}
