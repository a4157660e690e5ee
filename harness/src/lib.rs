//! Retake turns replay files into tests of a real game: each is played in a process of its own, headless
//! and as fast as the machine allows, with the same result on every run.
//!
//! This crate is the `retake` command and the [`Harness`] of a game's test target. The game itself depends
//! on `retake-hooks`. `retake init` sets both up:
//!
//! ```toml
//! [dev-dependencies]
//! retake = { path = "../retake/harness" }
//!
//! [[test]]
//! name = "replays"
//! harness = false
//! ```

#[macro_use]
mod ci;

mod action;
mod baseline;
mod batch;
mod commands;
mod difference;
mod discover;
mod error;
mod explore;
mod files;
mod filmstrip;
mod golden;
mod interrupt;
mod launch;
mod nextest;
mod options;
mod outcome;
mod paths;
mod platform;
mod project;
mod proof;
mod repair;
mod report;
mod restarts;
mod run;
mod search;
mod shrink;
mod status;
mod test_target;
mod text;
mod timing;
mod verdict;

#[doc(hidden)]
pub use self::commands::command_line;
pub use self::test_target::Harness;
