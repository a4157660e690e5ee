//! All that differs between versions and builds of Bevy, and every patch to its systems.

#[cfg(all(feature = "render", feature = "bevy-0-19"))]
pub(super) mod core_pipeline;
pub(super) mod dirty_trees;
#[cfg(feature = "render")]
pub(super) mod idle_systems;
pub(super) mod names;
pub(super) mod optional;
pub(super) mod patch;
#[cfg(feature = "render")]
pub(super) mod shader_stubs;
pub(super) mod version;
