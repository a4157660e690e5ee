//! The games. In each, the D key, the space bar or a click does something.

mod asset_loader;
mod avian;
mod egui;
mod gltf;
mod hanabi;
mod kira;
mod ldtk;
mod leafwing;
mod rapier;
mod tilemap;
mod widgets;
mod workers;

use bevy::prelude::*;

type Game = (&'static str, fn(&mut App));

pub(crate) const ALL: &[Game] = &[
    ("asset-loader", asset_loader::plugin),
    ("avian", avian::plugin),
    ("egui", egui::plugin),
    ("gltf", gltf::plugin),
    ("hanabi", hanabi::plugin),
    ("kira", kira::plugin),
    ("ldtk", ldtk::plugin),
    ("leafwing", leafwing::plugin),
    ("rapier", rapier::plugin),
    ("tilemap", tilemap::plugin),
    ("widgets", widgets::plugin),
    ("workers", workers::plugin),
];
