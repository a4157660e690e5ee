//! A suite: which replays to run, and how to start the game for them.

use std::path::PathBuf;
use std::time::Duration;

use crate::model::Level;
use crate::source::Span;

/// A `<Suite>` file. Its paths are already joined to the file's folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suite {
    /// The first part of its tests' names.
    pub name: String,
    /// The wall-clock limit of a replay that sets none.
    pub timeout: Option<Duration>,
    /// Another executable than the harness's.
    pub game: Option<PathBuf>,
    /// A log line of this level or worse fails the test.
    pub fail_on_log: Option<Level>,
    /// Keep the renderer.
    pub gpu: bool,
    /// Play in a real window.
    pub display: bool,
    /// Run the render world on every frame, with or without a graphics adapter.
    pub render_world: bool,
    /// Leave background tasks on their threads.
    pub threads: bool,
    /// Play in real time.
    pub real_pace: bool,
    /// Run one test at a time.
    pub serial: bool,
    /// Replay files and folders, each with the place that names it.
    pub replays: Vec<(PathBuf, Span)>,
    /// The game's arguments.
    pub args: Vec<String>,
    /// Added to the game's environment.
    pub env: Vec<(String, String)>,
    /// Copied into each test's fresh user-data folder, each with the place that names it.
    pub user_data: Vec<(PathBuf, Span)>,
}
