//! What is known of other people's plugins. Each is in the trials.
//!
//! Snapshots and checksums of version 2 depend on this table, so a row can change only with a new version.

use super::names::crate_of;

#[rustfmt::skip]
const AVIAN: &[&str] = &[
    "RigidBody", "RigidBodyDisabled", "ColliderDisabled", "Sensor", "CollisionLayers", "CollidingEntities",
    "Position", "Rotation", "LinearVelocity", "AngularVelocity", "LinearDamping", "AngularDamping", "LockedAxes",
    "Gravity", "GravityScale", "Friction", "Restitution", "Mass", "ColliderDensity",
];

#[rustfmt::skip]
const RAPIER: &[&str] = &[
    "RigidBody", "RigidBodyDisabled", "ColliderDisabled", "Sensor", "CollisionGroups", "CollidingEntities",
    "Velocity", "Damping", "LockedAxes", "ExternalForce", "ExternalImpulse", "GravityScale", "Friction", "Restitution",
];

/// Each crate, with those of its types that a game sets or reads. The rest are its insides: solvers, caches,
/// timings, and copies of the input.
const ESSENTIAL: &[(&str, &[&str])] = &[
    ("avian2d", AVIAN),
    ("avian3d", AVIAN),
    ("bevy_rapier2d", RAPIER),
    ("bevy_rapier3d", RAPIER),
    (
        "bevy_ecs_tilemap",
        &["TilePos", "TileTextureIndex", "TileVisible", "TileFlip", "TileColor", "TilemapSize"],
    ),
    ("bevy_ecs_ldtk", &["GridCoords", "IntGridCell", "LevelIid", "LevelSelection"]),
    ("bevy_asset_loader", &[]),
    ("bevy_egui", &[]),
    ("bevy_framepace", &[]),
    ("bevy_hanabi", &[]),
    ("bevy_kira_audio", &[]),
    ("bevy_transform_interpolation", &[]),
    ("leafwing_input_manager", &[]),
];

/// For a type of a known plugin, whether it is essential.
pub(crate) fn is_essential(path: &str, short: &str) -> Option<bool> {
    ESSENTIAL.iter().find(|(name, _)| *name == crate_of(path)).map(|(_, types)| types.contains(&short))
}
