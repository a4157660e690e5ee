//! What the harness asks of a game.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use retake_format::model::{Check, Level, Replay};
use retake_format::source::Place;
use retake_format::suite::Screen;

use crate::baseline::Goldens;
use crate::explore::Brief;
use crate::film::Filming;
use crate::search::Searching;
use crate::state::Swap;

/// The harness's first message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// What to play. It stays the first field: see [`request_pieces`](crate::request_pieces).
    pub replay: Replay,
    /// What for.
    pub job: Job,
    /// What to vary or gather beside that.
    pub probe: Probe,
    /// Where this start of the game stands among those of a replay with `<Restart>`.
    pub continuation: Continuation,
    /// Whether the game is one of several, and plays only what it is [told to](crate::Direction).
    pub is_peer: bool,
    /// A file of 8 bytes that the game maps, and in which it keeps its current frame plus one,
    /// little-endian. It stays 0 until start-up is over. The harness can read it at any time, even after
    /// a crash, and it costs the game no message.
    pub progress_file: Option<PathBuf>,
    /// The file that takes the game's output, if the game may [stand by](crate::Opening) or is a copy of one that does.
    pub standby_output: Option<PathBuf>,
    /// The crates that are not the game's own, where the harness knows them and the game has a use for them.
    pub dependencies: Vec<String>,
    /// What the replay's goldens are like.
    pub goldens: Goldens,
    /// Report the true values of each `Checksums` and of each mark's check, instead of failing on them.
    pub bless: bool,
    /// Do that for the marks' checks of places and floats, at least.
    pub refreshes_measures: bool,
    /// Take a new baseline for each `Baseline`, beside comparing with the old one.
    pub takes_baselines: bool,
    /// Start the renderer even though there is no window.
    pub renderer: bool,
    /// The game needs that renderer on every frame, and not only for screenshots.
    pub renders_every_frame: bool,
    /// Run the render world on every frame, with or without a graphics adapter.
    pub render_world: bool,
    /// Play a test in a real window.
    pub display: bool,
    /// Leave background tasks on their threads.
    pub threads: bool,
    /// Keep to real time.
    pub real_pace: bool,
    /// A log line of this level or worse is a failure.
    pub fail_on_log: Option<Level>,
    /// Regular expressions for the lines that are none.
    pub allowed_logs: Vec<String>,
    /// That of the systems which the game leaves unordered.
    pub order: Order,
    /// The suite's screen.
    pub screen: Screen,
    /// The folders from which a file may be dropped. With `None`, any may.
    pub project: Option<Vec<PathBuf>>,
}

/// An order of systems.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// As they were added.
    #[default]
    Added,
    /// As Bevy has them.
    Engine,
    /// A different one for each number.
    Shuffled(u64),
}

/// What joins one [part](Replay::parts) of a replay to the others. The default is for a replay of one part.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Continuation {
    /// The number of its first frame.
    pub first_frame: u64,
    /// What the earlier parts have remembered.
    pub remembered: Vec<(String, Remembered)>,
    /// What they have left on the clipboard.
    pub clipboard: String,
    /// Whether another part follows, so that the game is to quit at the end of this one.
    pub is_followed: bool,
}

/// What a `<Remember>` has kept. A number is in its own precision.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the type that it names")]
pub enum Remembered {
    /// In decimals, since it may have 128 bits.
    Whole(String),
    F32(f32),
    F64(f64),
    /// Any other value: the path and the text of each of its parts.
    Parts(Vec<(String, String)>),
}

/// What the harness may send to a game that waits: in a shell, a search, an exploration or a profile, or as a peer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Play these events as if they stood below those so far.
    Play(Box<Replay>),
    /// Send [`Report::State`](super::Report::State).
    Look,
    /// Send a [`Still`](super::Still) of this frame, with all that it can hold.
    Show,
    /// Send [`Report::Pointed`](super::Report::Pointed) for this place in the primary window, of this peer if there are any.
    Point(Option<String>, [f32; 2]),
    /// After [`Report::Held`](super::Report::Held): play on, with this frame for [`Probe::hold`].
    RunTo(u64),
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
    /// In a profile: play the next frames. To a game that offers to stand by: do so.
    Resume,
    /// To a peer.
    Peer(super::Direction),
}

impl Request {
    /// An ordinary test of `replay`.
    pub fn test(replay: Replay) -> Self {
        Self {
            replay,
            job: Job::Test,
            probe: Probe::default(),
            continuation: Continuation::default(),
            is_peer: false,
            progress_file: None,
            standby_output: None,
            dependencies: Vec::new(),
            goldens: Goldens::default(),
            bless: false,
            refreshes_measures: false,
            takes_baselines: false,
            renderer: false,
            renders_every_frame: false,
            render_world: false,
            display: false,
            threads: false,
            real_pace: false,
            fail_on_log: None,
            allowed_logs: Vec::new(),
            order: Order::Added,
            screen: Screen::default(),
            project: None,
        }
    }
}

/// Why a replay is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    /// Headless, until it ends or fails.
    Test,
    /// As a test, with each frame and each system timed.
    Profile,
    /// As a test, for a search among variants of the replay.
    Search(Searching),
    /// As a test, and say what input reaches the game on each frame.
    Tape,
    /// As a test, and then take an exploration's instructions.
    Explore {
        /// What to look out for.
        brief: Box<Brief>,
        /// Whether the game may be told to [branch](crate::Instruction::Branch).
        forks: bool,
    },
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

impl Job {
    /// Whether the replay is played as a test is: it takes its goldens, and ends at its first failure.
    pub fn plays_as_test(&self) -> bool {
        matches!(self, Self::Test | Self::Profile | Self::Search(_) | Self::Tape | Self::Explore { .. })
    }

    /// Whether a person looks at the game's window.
    pub fn is_watched(&self) -> bool {
        matches!(self, Self::Play { .. } | Self::Record | Self::Shell { headed: true })
    }

    /// Whether the game may make copies of its process.
    pub fn may_fork(&self) -> bool {
        matches!(
            self,
            Self::Search(Searching::WhenAsked { checkpoint_every: Some(_) })
                | Self::Explore { forks: true, .. }
        )
    }
}

/// Extra work, which goes with any job. The default does none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// Send a hash of every frame, of all that a baseline and the replay's own checksums would see.
    pub frame_checksums: bool,
    /// Leave looks and sounds out of those.
    pub hashes_only_gameplay: bool,
    /// Go on after a failed check, to the replay's end.
    pub keep_going: bool,
    /// Send the curve of the subject of the check at this place, over the frames before a failure.
    pub follow: Option<Place>,
    /// Run unordered systems in this order in place of the request's, and send each [`Swap`] that it makes.
    pub other_order: Option<Order>,
    /// Make only these swaps.
    pub swaps: Vec<Swap>,
    /// Keep from the game the presses of buttons and fingers that come on the frames from the first to the last of these.
    pub ignored_presses: Option<(u64, u64)>,
    /// Make each read of an asset take this much longer by the wall clock.
    pub slow_reads: Option<Duration>,
    /// Let background work finish this many frames later than it would.
    pub late_tasks: u32,
    /// Sleep this long before each frame, to expose a game that reads the wall clock.
    pub frame_sleep: Option<Duration>,
    /// Give the game's entities other ids, different ones for each number above 0.
    pub id_shift: u32,
    /// Note which system writes each value, in the Updates that lead to the frames from the first to the last of these.
    pub writers: Option<(u64, u64)>,
    /// In a shell: wait for commands on this frame too, after its events, unless the replay has ended by then.
    pub hold: Option<u64>,
    /// The stills to send.
    pub filming: Option<Filming>,
    /// Fail on the first frame on which all these hold, so that the way there can be shrunk as a failure is.
    pub goal: Vec<(Place, Check)>,
}
