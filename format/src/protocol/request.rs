//! What the harness asks of a game.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Level, Replay, Settings};
use crate::source::Place;

/// The harness's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// What to play.
    pub replay: Replay,
    /// What for.
    pub mode: Mode,
    /// A file of 8 bytes that the game maps, and in which it keeps its current frame plus one,
    /// little-endian. It stays 0 until start-up is over. The harness can read it at any time, even after
    /// a crash, and it costs the game no message.
    pub progress_file: Option<PathBuf>,
    /// Start the renderer even though there is no window.
    pub renderer: bool,
    /// The game needs that renderer on every frame, and not only for screenshots.
    pub renders_every_frame: bool,
    /// Leave background tasks on their threads.
    pub threads: bool,
    /// Keep to real time.
    pub real_pace: bool,
    /// A log line of this level or worse is a failure.
    pub fail_on_log: Option<Level>,
    /// Report every `Checksums` element's true values instead of comparing them.
    pub bless: bool,
    /// What to vary or gather beyond an ordinary run.
    pub probe: Probe,
    /// Play a test in a real window.
    pub display: bool,
    /// Run the render world on every frame, with or without a graphics adapter.
    pub render_world: bool,
    /// The crates that are not the game's own, where the harness knows them and the game has a use for them.
    pub dependencies: Vec<String>,
    /// Give the game's entities other ids, different ones for each number above 0.
    pub id_shift: u32,
    /// Where this start of the game stands among those of a replay with `<Restart>`.
    pub sequel: Sequel,
    /// The stills to send.
    pub filming: Option<super::Filming>,
    /// The game's part in a search.
    pub searching: Option<super::Searching>,
    /// The game's part in an exploration.
    pub exploring: Option<super::Exploring>,
    /// The suite's screen.
    pub screen: Screen,
    /// Time each frame and each system.
    pub profiling: bool,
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

/// What joins one [part](Replay::parts) of a replay to the others. The default is for a replay of one part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sequel {
    /// The number of its first frame.
    pub first_frame: u64,
    /// What the earlier parts have remembered.
    pub remembered: Vec<(String, Remembered)>,
    /// Whether another part follows, so that the game is to quit at the end of this one.
    pub is_followed: bool,
}

/// A number in its own precision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the type that it names")]
pub enum Remembered {
    /// In decimals, since it may have 128 bits.
    Whole(String),
    F32(f32),
    F64(f64),
}

/// What the harness may send to a game that waits: under [`Mode::Shell`], in a search, an exploration or a profile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Play these events as if they stood below those so far.
    Play(Box<Replay>),
    /// Send [`Report::State`](super::Report::State).
    Look,
    /// End as after a replay's last event.
    End,
    /// In a search: play this in place of the replay so far.
    Try {
        /// All of it, from frame 0.
        replay: Box<Replay>,
        /// The last frame that matters.
        until: Option<u64>,
    },
    /// In an exploration.
    Explore(super::Instruction),
    /// In a profile: play the next frames.
    Resume,
}

impl Request {
    /// An ordinary test of `replay`.
    pub fn test(replay: Replay) -> Self {
        Self {
            replay,
            mode: Mode::Test,
            progress_file: None,
            renderer: false,
            renders_every_frame: false,
            threads: false,
            real_pace: false,
            fail_on_log: None,
            bless: false,
            probe: Probe::default(),
            display: false,
            render_world: false,
            dependencies: Vec::new(),
            id_shift: 0,
            sequel: Sequel::default(),
            filming: None,
            searching: None,
            exploring: None,
            screen: Screen::default(),
            profiling: false,
        }
    }

    /// Whether the game may make copies of its process.
    pub fn may_fork(&self) -> bool {
        matches!(self.searching, Some(super::Searching::WhenAsked { checkpoint_every: Some(_) }))
            || matches!(self.exploring, Some(super::Exploring::Roam { forks: true, .. }))
    }

    /// The earliest version of the protocol in which a game can do all that this asks. An earlier game would
    /// overlook a field, or fail to read an event.
    pub fn least_version(&self) -> u32 {
        let of_fields = match self.mode {
            _ if self.may_fork() => 9,
            _ if self.bless && self.replay.events().any(|it| it.action.is_unblessed_checksums()) => 9,
            _ if self.profiling => 8,
            _ if self.screen != Screen::default() => 7,
            _ if self.exploring.is_some() => 6,
            _ if self.searching.is_some() => 5,
            _ if self.filming.is_some() => 4,
            Mode::Shell { .. } => 3,
            _ if self.sequel != Sequel::default() => 3,
            _ if self.display || self.render_world => 2,
            _ => 1,
        };
        self.replay.events().map(|event| event.action.protocol_version()).fold(of_fields, u32::max)
    }
}

/// Why a replay is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// Headless, until it ends or fails.
    Test,
    /// Headless, up to this frame, even past the replay's end and past failed checks. The game then
    /// sends [`Report::State`](super::Report::State) and finishes.
    Inspect {
        /// The frame to look at.
        frame: u64,
        /// Whether to send only the gameplay state that checksums cover, and not all that is reflected.
        gameplay_only: bool,
    },
    /// In a window, for a person to watch.
    Play {
        /// The frames before this are not drawn.
        skip_to: u64,
        /// 1 is real time.
        speed: f64,
    },
    /// In a window: fast-forward through the replay, then record what a person plays.
    Record,
    /// Fast-forward through the replay, and then pause whenever there is nothing left to play.
    Shell {
        /// In a window, and not headless.
        headed: bool,
    },
}

impl Mode {
    /// Whether a person looks at the game's window.
    pub fn is_watched(self) -> bool {
        matches!(self, Self::Play { .. } | Self::Record | Self::Shell { headed: true })
    }
}

/// Extra work for reports, `--repeat` and `doctor`. The default does none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// Send the checksum of every frame.
    pub frame_checksums: bool,
    /// Go on after a failed check, to the replay's end.
    pub keep_going: bool,
    /// Send the curve of the subject of the check at this place, over the frames before a failure.
    pub follow: Option<Place>,
    /// Run unordered systems in another order, a different one for each number.
    pub system_order: Option<u64>,
    /// Make each read of an asset take this much longer by the wall clock.
    pub slow_reads: Option<Duration>,
    /// Let background work finish this many frames later than it would.
    pub late_tasks: u32,
    /// Sleep this long before each frame, to expose a game that reads the wall clock.
    pub frame_sleep: Option<Duration>,
}
