//! Retake turns replay files into tests of a real game: each is played in a process of its own, headless
//! and as fast as the machine allows, with the same result on every run.
//!
//! This crate is the `retake` command and the [`Harness`] of a game's test target. The game itself depends
//! on `retake-hooks`. `retake init` sets both up:
//!
//! ```toml
//! [dev-dependencies]
//! retake = { path = "../retake/harness", default-features = false }
//!
//! [[test]]
//! name = "replays"
//! harness = false
//! ```
//!
//! The default features are the command, `cli`, and its part `mcp`. A test target needs neither.

#![cfg_attr(
    not(feature = "mcp"),
    allow(dead_code, unused_imports, reason = "the command's tools use the rest")
)]

// Each imports only from those above it here. tests/architecture.rs checks that.
mod base;

mod game;

mod project;

mod judge;

mod report;

mod discover;

mod tools;

mod cli;

pub use self::cli::Harness;
#[cfg(feature = "cli")]
pub use self::cli::command_line;
