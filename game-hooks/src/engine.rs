//! The adapter for Bevy.
//!
//! Imports run down this list and never up: `plugin`, `modes`, `driver`, `config`, `world`, `render`,
//! `platform`, `determinism`, `integration`, `timing`, `logging`, `compat`.

mod compat;
mod config;
mod determinism;
mod driver;
pub(crate) mod integration;
mod logging;
mod modes;
mod platform;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod timing;
mod world;
mod wrapping;

pub use self::config::{External, RecentRuns, RecordedRun};
pub use self::integration::{Integration, IntegrationPlugin, Widget, WidgetLayer, WidgetPane};
pub use self::modes::recent::CurrentRun;
pub use self::plugin::{Replayable, ReplayablePlugins};
pub use self::world::calls::CallInput;
