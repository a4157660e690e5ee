//! The adapter for Bevy.

mod assets;
#[cfg(feature = "audio")]
mod audio;
mod births;
mod driver;
#[cfg(feature = "render")]
mod extraction;
mod floats;
mod headless;
mod input;
#[cfg(feature = "ui")]
mod layers;
mod logging;
mod optional;
mod order;
#[cfg(feature = "ui")]
mod picking;
mod plugins;
mod record;
#[cfg(feature = "render")]
mod render;
#[cfg(feature = "render")]
mod screenshot;
mod send;
#[cfg(feature = "render")]
mod shaders;
#[cfg(feature = "render")]
mod spare;
mod stage;
mod surgery;
mod tags;
mod tasks;
mod trees;
mod types;
#[cfg(feature = "ui")]
mod ui;
mod version;
mod window;

pub use self::plugins::{Replayable, ReplayablePlugins};
pub use self::record::{External, RecentRuns};
