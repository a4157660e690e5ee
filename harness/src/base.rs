//! What every other part needs, and what knows nothing of games: files, paths, text, threads and the system.

#[cfg(feature = "cli")]
pub(crate) mod background;
pub(crate) mod ci;
pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod loopback;
pub(crate) mod nextest;
pub(crate) mod parallel;
pub(crate) mod paths;
pub(crate) mod platform;
pub(crate) mod text;
