//! The adapter for Bevy.

mod assets;
#[cfg(feature = "audio")]
mod audio;
mod births;
mod driver;
mod headless;
mod input;
mod logging;
mod optional;
mod order;
#[cfg(feature = "ui")]
mod picking;
mod plugins;
#[cfg(feature = "render")]
mod render;
mod send;
mod stage;
mod tags;
mod tasks;
mod types;
#[cfg(feature = "ui")]
mod ui;
mod version;
mod window;

pub use self::plugins::{Replayable, ReplayablePlugins};
