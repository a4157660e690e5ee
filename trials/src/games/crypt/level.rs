//! The crypt's tiles, and what lies on them.

use bevy::color::palettes::css;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::Quest;

const PLAN: [&str; 8] = [
    "#############",
    "#...#..S#..i#",
    "#..kD...G...#",
    "#t..#.v.#...#",
    "#####...##%##",
    "#L..m....::.#",
    "#.mmm..#.::>#",
    "#############",
];
const SIZE: TilemapSize = TilemapSize { x: PLAN[0].len() as u32, y: PLAN.len() as u32 };
const TILE: f32 = 16.0;
pub(super) const ENTRANCE: IVec2 = ivec2(1, 6);

#[derive(Component, Reflect, Clone, Copy, PartialEq)]
#[reflect(Component)]
pub(super) enum Ground {
    Floor,
    Wall,
    CrackedWall,
    Door,
    Gate,
    Lever,
    Shrine,
    Venom,
    Mist,
    Chasm,
    Stairs,
}

#[derive(Reflect, Clone, Copy, Debug, PartialEq)]
pub(super) enum Item {
    Key,
    Torch,
    Idol,
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Loot {
    pub(super) item: Item,
    pub(super) place: IVec2,
}

/// They are in the gate for as long as it is shut.
#[derive(Component, Reflect, Default)]
#[reflect(Component)]
pub(super) struct Bars {
    pub(super) is_bent: bool,
}

#[derive(SystemParam)]
pub(super) struct Level<'w, 's> {
    map: Single<'w, 's, &'static TileStorage>,
    grounds: Query<'w, 's, &'static mut Ground>,
}

impl Level<'_, '_> {
    fn tile(&self, place: IVec2) -> Option<Entity> {
        self.map.checked_get(&TilePos::new(place.x.try_into().ok()?, place.y.try_into().ok()?))
    }

    pub(super) fn ground(&self, place: IVec2) -> Ground {
        self.tile(place).and_then(|tile| self.grounds.get(tile).ok()).copied().unwrap_or(Ground::Wall)
    }

    pub(super) fn clear(&mut self, place: IVec2) {
        if let Some(mut ground) = self.tile(place).and_then(|tile| self.grounds.get_mut(tile).ok()) {
            *ground = Ground::Floor;
        }
    }
}

pub(super) fn centre_of(place: IVec2) -> Vec3 {
    ((place.as_vec2() - uvec2(SIZE.x - 1, SIZE.y - 1).as_vec2() / 2.0) * TILE).extend(1.0)
}

pub(super) fn piece(name: &str, colour: Srgba, place: IVec2) -> impl Bundle + use<> {
    let look = (Sprite::from_color(colour, Vec2::splat(10.0)), Transform::from_translation(centre_of(place)));
    (Name::new(name.to_owned()), look, DespawnOnExit(Quest::Delving))
}

pub(super) fn loot(item: Item, place: IVec2) -> impl Bundle {
    (piece(&format!("{item:?}"), css::GOLD, place), Loot { item, place })
}

pub(super) fn bars() -> impl Bundle {
    let (place, _) = signs().find(|(_, sign)| *sign == 'G').expect("the plan has a gate");
    (piece("Bars", css::SILVER, place), Bars::default())
}

fn signs() -> impl Iterator<Item = (IVec2, char)> {
    let rows = PLAN.iter().rev().zip(0..);
    rows.flat_map(|(row, y)| row.chars().zip(0..).map(move |(sign, x)| (ivec2(x, y), sign)))
}

pub(super) fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let map = commands.spawn((Name::new("Map"), DespawnOnExit(Quest::Delving))).id();
    let mut storage = TileStorage::empty(SIZE);
    for (place, sign) in signs() {
        let ground = match sign {
            '#' => Ground::Wall,
            '%' => Ground::CrackedWall,
            'D' => Ground::Door,
            'G' => Ground::Gate,
            'L' => Ground::Lever,
            'S' => Ground::Shrine,
            'v' => Ground::Venom,
            'm' => Ground::Mist,
            ':' => Ground::Chasm,
            '>' => Ground::Stairs,
            _ => Ground::Floor,
        };
        let position = TilePos::from(place.as_uvec2());
        let tile = TileBundle { position, tilemap_id: TilemapId(map), ..default() };
        storage.set(&position, commands.spawn((tile, ground, ChildOf(map))).id());
        match sign {
            'k' => _ = commands.spawn(loot(Item::Key, place)),
            't' => _ = commands.spawn(loot(Item::Torch, place)),
            'i' => _ = commands.spawn(loot(Item::Idol, place)),
            _ => {}
        }
    }
    commands.spawn(bars());
    let tile_size = TilemapTileSize { x: TILE, y: TILE };
    commands.entity(map).insert(TilemapBundle {
        size: SIZE,
        storage,
        texture: TilemapTexture::Single(assets.load("tile.png")),
        tile_size,
        grid_size: tile_size.into(),
        anchor: TilemapAnchor::Center,
        ..default()
    });
}

pub(super) fn paint(mut tiles: Query<(&Ground, &mut TileColor), Changed<Ground>>) {
    for (ground, mut colour) in &mut tiles {
        colour.0 = Color::from(match ground {
            Ground::Floor | Ground::Gate => css::TAN,
            Ground::Wall => css::DIM_GRAY,
            Ground::CrackedWall => css::GRAY,
            Ground::Door | Ground::Lever => css::BROWN,
            Ground::Shrine | Ground::Stairs => css::WHITE,
            Ground::Venom => css::GREEN,
            Ground::Mist => css::LIGHT_BLUE,
            Ground::Chasm => css::BLACK,
        });
    }
}
