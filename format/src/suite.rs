//! A suite: which replays to run, and how to start the game for them.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::cases::TestCase;
use crate::model::Level;
use crate::model::Settings;
use crate::source::Span;
use serde::{Deserialize, Serialize};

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
    /// Let the game reach other machines, and open a browser.
    pub real_network: bool,
    /// Leave unordered systems in Bevy's order.
    pub engine_order: bool,
    /// Where in the world the game is.
    pub surroundings: Surroundings,
    /// Regular expressions for the log lines that fail nothing.
    pub allowed_logs: Vec<String>,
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
    /// For replays that have no window of their own.
    pub screen: Screen,
    /// The replays that are not for some platforms.
    pub skips: Vec<Skip>,
    /// Each of its replays is a test in each of these.
    pub cases: Vec<Arc<TestCase>>,
    /// Those that its replays may name.
    pub peers: Vec<Peer>,
}

/// A `<Peer>`. Its arguments, variables and user data come after the suite's.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the others are as in a suite")]
pub struct Peer {
    /// What replays call it.
    pub name: String,
    pub game: Option<PathBuf>,
    /// A binary of the game's Cargo workspace, in place of `game`.
    pub bin: Option<String>,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
    pub user_data: Vec<(PathBuf, Span)>,
}

/// A suite's `locale` and `time-zone`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Surroundings {
    /// Like `de-DE`.
    pub locale: String,
    /// Like `Europe/Berlin`.
    pub time_zone: String,
}

impl Surroundings {
    pub(crate) const DEFAULT_TIME_ZONE: &str = "UTC";
}

impl Default for Surroundings {
    fn default() -> Self {
        Self { locale: "en-US".to_owned(), time_zone: Self::DEFAULT_TIME_ZONE.to_owned() }
    }
}

impl Suite {
    /// The settings with which one of its peers starts.
    #[must_use]
    pub fn for_peer(&self, peer: &Peer) -> Self {
        let mut own = Self { peers: Vec::new(), cases: Vec::new(), ..self.clone() };
        own.game = peer.game.clone().or(own.game);
        own.args.extend_from_slice(&peer.args);
        own.env.extend_from_slice(&peer.env);
        own.user_data.extend_from_slice(&peer.user_data);
        own
    }

    /// Whether the game is kept to its own machine.
    pub fn is_offline(&self) -> bool {
        !self.real_network && !self.real_pace
    }
}

/// A `<Skip>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Skip {
    /// Where they are not played; one at least.
    pub on: Vec<Platform>,
    /// A replay or a folder, with the place that names it. `None` for the whole suite.
    pub path: Option<(PathBuf, Span)>,
    /// Why not.
    pub reason: String,
}

/// What a game is built for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is what it names")]
pub enum Platform {
    Linux,
    MacOs,
    Windows,
    Web,
}

impl Platform {
    /// Each one.
    pub const ALL: [Self; 4] = [Self::Linux, Self::MacOs, Self::Windows, Self::Web];

    /// As files and folders spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::MacOs => "macos",
            Self::Windows => "windows",
            Self::Web => "web",
        }
    }
}

/// That of this program. Another Unix counts as Linux.
impl Default for Platform {
    fn default() -> Self {
        match () {
            () if cfg!(windows) => Self::Windows,
            () if cfg!(target_os = "macos") => Self::MacOs,
            () => Self::Linux,
        }
    }
}

/// The screen that a suite asks for, such as a phone's. The default asks for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Screen {
    /// The window's logical size.
    pub window: Option<[f32; 2]>,
    /// The window's scale factor.
    pub scale: Option<f32>,
    /// Whether a `Click` is a finger's tap.
    pub touch: bool,
}

impl Screen {
    /// Gives its window to a replay that has none of its own.
    pub fn apply_to(self, settings: &mut Settings) {
        if settings.window.is_some() {
            return;
        }
        settings.window = self.window;
        if settings.scale == Settings::default().scale {
            settings.scale = self.scale.unwrap_or(settings.scale);
        }
    }
}
