//! bevy_ecs_tilemap: a row of tiles to dig through.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(TilemapPlugin).add_systems(Startup, spawn).add_systems(Update, dig);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    let (map, size) = (commands.spawn(Name::new("Map")).id(), TilemapSize { x: 8, y: 4 });
    let mut storage = TileStorage::empty(size);
    fill_tilemap(TileTextureIndex(0), size, TilemapId(map), &mut commands, &mut storage);
    let tile_size = TilemapTileSize { x: 16.0, y: 16.0 };
    let texture = TilemapTexture::Single(assets.load("tile.png"));
    let (grid_size, anchor) = (tile_size.into(), TilemapAnchor::Center);
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture,
        tile_size,
        grid_size,
        anchor,
        ..default()
    });
}

fn dig(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, mut map: Single<&mut TileStorage>) {
    if keys.just_pressed(KeyCode::Space)
        && let Some(tile) = (0..8).find_map(|x| map.remove(&TilePos { x, y: 0 }))
    {
        commands.entity(tile).despawn();
    }
}
