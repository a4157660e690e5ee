//! The part of Retake that lives in the game. Retake turns replay files into tests of a real game; the
//! `retake` crate is the other part, which starts the game and judges it.
//!
//! A Bevy game turns on the feature `bevy-0-19` or `bevy-0-20`, and changes one line:
//!
//! ```no_run
//! # #[cfg(feature = "bevy-0-19")] {
//! # use bevy_0_19 as bevy;
//! use bevy::prelude::*;
//! use retake_hooks::Replayable;
//!
//! App::new().add_plugins(DefaultPlugins.replayable()).run();
//! # }
//! ```
//!
//! Started in the ordinary way, the game is as it was. It can ask `ReplayContext` whether it is being
//! replayed, and take random numbers from it.
//!
//! A game with a loop of its own turns on `reflect-0-19` or `reflect-0-20`, and uses `own_loop`.
//!
//! | Other features | |
//! |---|---|
//! | `ui`, `render` | Defaults. A game without Bevy's UI or renderer turns them off |
//! | `audio` | Under test, sounds are silent, end by the virtual clock and can be checked |
//! | `bevy-egui-0-42`, `bevy-egui-0-43` | Replays find the widgets of that version of bevy_egui |
//! | `bevy-kira-audio-0-26`, `bevy-kira-audio-0-27` | Replays hear the sounds of that version of bevy_kira_audio |
//! | `pin-entropy` | Under test, on Linux, Windows and the web, the system's randomness follows the seed |
//! | `inert` | Compiles the hooks out of a game that is shipped |

#[cfg(all(feature = "reflect-0-19", feature = "reflect-0-20"))]
compile_error!(
    "retake-hooks was asked for Bevy 0.19 and Bevy 0.20 at once. Keep only the `bevy-0-NN` or `reflect-0-NN` \
     feature that matches the game's Bevy, in every package of the workspace."
);

#[cfg(all(engine, feature = "bevy-0-19"))]
extern crate bevy_0_19 as bevy;
#[cfg(all(engine, feature = "bevy-0-20"))]
extern crate bevy_0_20 as bevy;
#[cfg(all(reflect, feature = "reflect-0-19"))]
extern crate bevy_reflect_0_19 as bevy_reflect;
#[cfg(all(reflect, feature = "reflect-0-20"))]
extern crate bevy_reflect_0_20 as bevy_reflect;

#[cfg(reflect)]
mod catalog;
#[cfg(reflect)]
mod clipboard;
#[cfg(reflect)]
mod context;
#[cfg(reflect)]
mod dropped;
#[cfg(engine)]
mod engine;
#[cfg(reflect)]
mod entropy;
#[cfg(reflect)]
mod explore;
#[cfg(reflect)]
mod film;
#[cfg(reflect)]
mod find;
#[cfg(reflect)]
mod fork;
#[cfg(reflect)]
mod host;
#[cfg(all(reflect, patches_imports))]
mod imports;
#[cfg(all(reflect, patches_imports))]
mod known_folders;
#[cfg(reflect)]
mod link;
#[cfg(reflect)]
mod log;
#[cfg(reflect)]
mod maps;
#[cfg(reflect)]
pub mod own_loop;
#[cfg(all(reflect, web))]
mod page;
#[cfg(reflect)]
mod player;
#[cfg(reflect)]
mod profile;
#[cfg(reflect)]
mod record;
#[cfg(reflect)]
mod run;
#[cfg(reflect)]
mod seal;
#[cfg(reflect)]
mod search;
#[cfg(reflect)]
mod stage;
#[cfg(reflect)]
mod state;
#[cfg(reflect)]
mod stopwatch;
#[cfg(all(reflect, defines_syscall))]
mod system_call;
#[cfg(reflect)]
mod test_paths;
#[cfg(all(reflect, seals))]
mod thread_state;
#[cfg(reflect)]
mod value;

pub use retake_format::input::{Input, MouseButton, PadAxis, PadButton, ScrollUnit, TouchPhase};
pub use retake_format::keys::KeyCode;
pub use retake_format::model::Level;
pub use retake_format::source::Invalid as InvalidReplay;

#[cfg(reflect)]
pub use self::context::{RandomStream, ReplayContext};
#[cfg(engine)]
pub use self::engine::{
    CallInput, CurrentRun, External, Integration, IntegrationPlugin, RecentRuns, RecordedRun, Replayable,
    ReplayablePlugins, Widget, WidgetLayer, WidgetPane,
};

/// What the macros expand to. It may change in any release.
#[cfg(engine)]
#[doc(hidden)]
pub mod macro_support {
    pub use crate::engine::integration::{egui, kira};
}
