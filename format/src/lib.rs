//! The replay files of Retake, and the messages between its
//! harness and a game.
//!
//! This crate is shared by `retake` and `retake-hooks`, which pin its exact version. Games and tests
//! use those two. The files are stable; the Rust types here follow the needs of those crates.

pub mod input;
pub mod keys;
pub mod model;
pub mod protocol;
pub mod source;
pub mod suggest;
pub mod suite;
