//! All that is known of other people's plugins, a row for each. Each is in the trials, but for bevy_rapier3d and
//! bevy_seedling. Widgets and sounds need an integration.

use super::patch::{Patch, Purpose};
use super::pattern::Pattern;
use crate::catalog::crate_of;

pub(crate) struct KnownPlugin {
    pub(crate) name: &'static str,
    /// Those of its types that a game sets or reads. The rest are its insides: solvers, caches, timings, and copies
    /// of the input. Snapshots and checksums of version 2 depend on this, so it can change only with a new version.
    essential: Option<&'static [&'static str]>,
    /// It uses the render world only to draw, so a test need not run that for it.
    #[cfg_attr(not(feature = "render"), allow(dead_code, reason = "only the renderer asks"))]
    pub(crate) only_draws: bool,
    /// Its sounds do not pass through Bevy's own audio, so only an integration hears them.
    pub(crate) has_own_audio: bool,
    /// Its widgets are no entities, so only an integration finds them.
    pub(crate) has_own_widgets: bool,
    /// The hooks' macro that makes that integration.
    integration: Option<&'static str>,
    /// Its log lines about the machine, which are no news of the game.
    pub(crate) noise: &'static [Pattern],
    pub(crate) handoff: Option<Handoff>,
}

impl KnownPlugin {
    /// How to get the integration that it lacks.
    pub(crate) fn remedy(&self) -> String {
        match self.integration {
            Some(name) => format!(
                "`retake init` names the hooks' feature for its version. For any version, add \
                 `app.add_plugins(retake_hooks::{name}!());` to the game"
            ),
            None => {
                "implement `retake_hooks::Integration` for it, or check the message that asks for the sound"
                    .to_owned()
            }
        }
    }
}

/// A plugin's system that spawns tasks, and another that blocks on them later in the frame.
pub(crate) struct Handoff {
    pub(crate) spawner: Patch,
    /// The resource that holds the tasks. The spawner changes it only to add one.
    pub(crate) list: Pattern,
    pub(crate) waiter: Patch,
}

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

const TILEMAP: &[&str] =
    &["TilePos", "TileTextureIndex", "TileVisible", "TileFlip", "TileColor", "TilemapSize"];

const EGUI_NOISE: &[Pattern] = &[
    Pattern("*on this device*"),
    Pattern("Failed to *clipboard*"),
    Pattern("Cannot access an underlying winit window*"),
];

/// Its shaders reach the renderer a frame late, where it compiles them after Bevy has sent the events of assets. It gives no
/// order for that, and the order of a test is the later one.
const HANABI_NOISE: &[Pattern] = &[Pattern("Skipping effect *ShaderNotLoaded*")];

const fn plugin(name: &'static str, essential: &'static [&'static str]) -> KnownPlugin {
    KnownPlugin {
        name,
        essential: Some(essential),
        only_draws: false,
        has_own_audio: false,
        has_own_widgets: false,
        integration: None,
        noise: &[],
        handoff: None,
    }
}

/// The names of the systems are those of avian 0.7. Its 0.8 does not wait.
macro_rules! avian {
    ($name:literal) => {
        KnownPlugin {
            handoff: Some(Handoff {
                spawner: Patch::new(
                    Purpose::Speed,
                    concat!($name, "::collider_tree::optimization::optimize_trees"),
                ),
                list: Pattern(concat!($name, "::collider_tree::optimization::OptimizationTasks")),
                waiter: Patch::new(
                    Purpose::Speed,
                    concat!($name, "::collider_tree::optimization::block_on_optimize_trees"),
                ),
            }),
            ..plugin($name, AVIAN)
        }
    };
}

#[rustfmt::skip]
pub(crate) const KNOWN: &[KnownPlugin] = &[
    avian!("avian2d"),
    avian!("avian3d"),
    plugin("bevy_asset_loader", &[]),
    plugin("bevy_ecs_ldtk", &["GridCoords", "IntGridCell", "LevelIid", "LevelSelection"]),
    KnownPlugin { only_draws: true, ..plugin("bevy_ecs_tilemap", TILEMAP) },
    KnownPlugin { only_draws: true, has_own_widgets: true, integration: Some("egui"), noise: EGUI_NOISE, ..plugin("bevy_egui", &[]) },
    KnownPlugin { only_draws: true, ..plugin("bevy_framepace", &[]) },
    KnownPlugin { noise: HANABI_NOISE, ..plugin("bevy_hanabi", &[]) },
    KnownPlugin { has_own_audio: true, integration: Some("kira"), noise: &[Pattern("Failed to setup audio*")], ..plugin("bevy_kira_audio", &[]) },
    plugin("bevy_rapier2d", RAPIER),
    plugin("bevy_rapier3d", RAPIER),
    KnownPlugin { has_own_audio: true, essential: None, ..plugin("bevy_seedling", &[]) },
    plugin("bevy_transform_interpolation", &[]),
    plugin("leafwing_input_manager", &[]),
];

/// The plugin that a type, a system or a log target belongs to.
pub(crate) fn owner_of(path: &str) -> Option<&'static KnownPlugin> {
    KNOWN.iter().find(|plugin| plugin.name == crate_of(path))
}

/// For a type of a plugin whose types are known, whether it is essential.
pub(crate) fn is_essential(path: &str, short: &str) -> Option<bool> {
    Some(owner_of(path)?.essential?.contains(&short))
}
