//! The rocks, and the things among them.

use avian2d::prelude::*;
use bevy::color::palettes::css;
use bevy::prelude::*;

use super::Climb;

pub(super) const START: Vec2 = vec2(0.0, 8.0);
pub(super) const GEM: Vec2 = vec2(180.0, 125.0);

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(super) struct Rock;

#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub(super) enum Thing {
    Boots,
    Barrel,
    Spring,
    Gem,
    Flag,
    Spikes,
    Waterfall,
    Hut,
}

pub(super) fn block(centre: Vec2, size: Vec2, colour: Srgba) -> impl Bundle {
    (
        Collider::rectangle(size.x, size.y),
        Sprite::from_color(colour, size),
        Transform::from_translation(centre.extend(0.0)),
        DespawnOnExit(Climb::Won),
    )
}

impl Thing {
    pub(super) fn at(self, centre: Vec2) -> impl Bundle {
        let (size, colour) = match self {
            Self::Boots => (vec2(12.0, 12.0), css::SILVER),
            Self::Barrel => (vec2(16.0, 16.0), css::BROWN),
            Self::Spring => (vec2(24.0, 4.0), css::LIME),
            Self::Gem => (vec2(16.0, 16.0), css::AQUA),
            Self::Flag => (vec2(16.0, 32.0), css::ORANGE),
            Self::Spikes => (vec2(20.0, 6.0), css::RED),
            Self::Waterfall => (vec2(40.0, 200.0), css::BLUE),
            Self::Hut => (vec2(20.0, 24.0), css::TAN),
        };
        (Name::new(format!("{self:?}")), self, RigidBody::Static, Sensor, block(centre, size, colour))
    }
}

pub(super) fn spawn(mut commands: Commands) {
    for (centre, size) in [
        (vec2(180.0, -20.0), vec2(640.0, 40.0)),
        (vec2(-140.0, 300.0), vec2(40.0, 600.0)),
        (vec2(500.0, 300.0), vec2(40.0, 600.0)),
        (vec2(-80.0, 30.0), vec2(60.0, 8.0)),
        (vec2(180.0, 30.0), vec2(50.0, 8.0)),
    ] {
        commands.spawn((Name::new("Rock"), Rock, RigidBody::Static, block(centre, size, css::GRAY)));
    }
    for (thing, centre) in [
        (Thing::Boots, vec2(-85.0, 40.0)),
        (Thing::Barrel, vec2(70.0, 8.0)),
        (Thing::Spring, vec2(180.0, 36.0)),
        (Thing::Gem, GEM),
        (Thing::Flag, vec2(260.0, 16.0)),
        (Thing::Spikes, vec2(330.0, 3.0)),
        (Thing::Waterfall, vec2(410.0, 100.0)),
        (Thing::Hut, vec2(465.0, 12.0)),
    ] {
        commands.spawn(thing.at(centre));
    }
}
