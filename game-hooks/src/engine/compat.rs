//! All that differs between versions and builds of Bevy, and every patch to its systems.

#[cfg(seals)]
pub(super) mod devices;
pub(super) mod dirty_trees;
#[cfg(feature = "render")]
pub(super) mod idle_systems;
#[cfg(all(feature = "render", feature = "bevy-0-19"))]
pub(super) mod mipmaps;
pub(super) mod names;
pub(super) mod optional;
mod owner;
pub(super) mod patch;
pub(super) mod pattern;
pub(super) mod plugins;
pub(super) mod queue;
#[cfg(feature = "render")]
pub(super) mod shader_stubs;
#[cfg(all(feature = "render", feature = "bevy-0-20"))]
pub(super) mod shadows;
#[cfg(feature = "render")]
pub(super) mod tone_mapping;
pub(super) mod version;
