//! What is held still so that each run of a replay is the same.

pub(super) mod assets;
pub(super) mod audible;
#[cfg(feature = "audio")]
pub(super) mod audio;
pub(super) mod entity_ids;
#[cfg(feature = "ui")]
pub(super) mod picking;
pub(super) mod sub_apps;
pub(super) mod system_order;
pub(super) mod tasks;
