//! The games. In each that has a suite in `suites/`, the D key, the space bar or a click does something.

mod asset_loader;
mod avian;
mod avian_3d;
mod cliffs;
mod crypt;
mod egui;
mod enhanced_input;
mod gltf;
mod hanabi;
mod kira;
mod ldtk;
mod leafwing;
mod menu;
mod rapier;
mod smithy;
mod tilemap;
mod tweening;
mod widgets;
mod workers;

use crate::start::Game;

pub(crate) const ALL: &[Game] = &[
    ("asset-loader", asset_loader::plugin),
    ("avian", avian::plugin),
    ("avian-3d", avian_3d::plugin),
    ("cliffs", cliffs::plugin),
    ("crypt", crypt::plugin),
    ("egui", egui::plugin),
    ("enhanced-input", enhanced_input::plugin),
    ("gltf", gltf::plugin),
    ("hanabi", hanabi::plugin),
    ("kira", kira::plugin),
    ("ldtk", ldtk::plugin),
    ("leafwing", leafwing::plugin),
    ("menu", menu::plugin),
    ("rapier", rapier::plugin),
    ("smithy", smithy::plugin),
    ("tilemap", tilemap::plugin),
    ("tweening", tweening::plugin),
    ("widgets", widgets::plugin),
    ("workers", workers::plugin),
];
