//! What a game tells the harness.

use serde::{Deserialize, Serialize};

use super::{Failure, Samples, Site, WorldState};
use retake_format::model::{Level, PointerTarget};
use retake_format::source::Place;

/// One message of the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// The test has failed. The game then plays a few frames more, only to send [`Self::HeldLater`]:
    /// nothing else that happens in them counts.
    Failure(Box<Failure>),
    /// The check that failed at this place would have held on this frame.
    HeldLater(Place, u64),
    /// The game logged a line.
    Log(LogLine),
    /// Something for the harness to compare, taken by the event at this site on this frame.
    Capture(Site, u64, Capture),
    /// A thread panicked. It is a crash, whatever the process does next.
    Panic {
        /// What it said.
        message: String,
        /// `file:line:column` in the game's source.
        location: Option<String>,
        /// The frame being played.
        frame: u64,
    },
    /// The next checksums of [`Probe::frame_checksums`](super::Probe::frame_checksums), from frame 0 on.
    FrameChecksums(Vec<u64>),
    /// What [`Job::Inspect`](super::Job::Inspect) asked for.
    State(WorldState),
    /// The curve that [`Probe::follow`](super::Probe::follow) asked for.
    Followed(Curve),
    /// The replay is over, passed or failed. The last message.
    Finished(Box<Summary>),
    /// What a person plays under [`Job::Record`](super::Job::Record).
    Recorded(Box<retake_format::recording::News>),
    /// A value for the parts that [follow](super::Continuation).
    Remembered(String, super::Remembered),
    /// The clipboard's new text, likewise.
    Clipboard(String),
    /// This part has been played to its end, and the next may begin once the game has gone.
    PartEnded,
    /// On this frame the game waits for a [`Command`](super::Command).
    Paused(u64),
    /// The same on the frame of [`Probe::hold`](super::Probe::hold), with events left to play.
    Held(u64),
    /// How a `<Click>` would best name the place of a [`Command::Point`](super::Command::Point).
    Pointed(PointerTarget),
    /// What [`Probe::filming`](super::Probe::filming) asked for.
    Still(Box<super::Still>),
    /// What has been played up to the last frames of a [`TracePlan`](super::TracePlan), in case the game does not
    /// survive them.
    Played(Box<Summary>),
    /// What [`Job::Search`](super::Job::Search) asked for.
    Search(super::SearchReport),
    /// What [`Job::Tape`](super::Job::Tape) or [`Job::Explore`](super::Job::Explore) asked for.
    Explore(super::ExploreReport),
    /// What [`Job::Profile`](super::Job::Profile) asked for.
    Timings(Box<super::Timings>),
    /// The game's dependencies were built with no optimisation.
    Unoptimised,
    /// The game is due to quit, and may end its process without another word. If it does so in the next Update, these
    /// are the reports that close its run. Each takes the place of the one before, and an empty one takes that back.
    Epilogue(Vec<Report>),
    /// The `CheckLog`s of the last [`Self::Epilogue`] that fail, by the lines that the game has logged since.
    EpilogueFailures(Vec<Failure>),
    /// The long event that is being played now, if there is one.
    Running(Option<Site>),
    /// What [`Probe::other_order`](super::Probe::other_order) asked for, of one schedule. Any game that has systems sends
    /// an empty one first.
    Swaps(Vec<super::Swap>),
    /// Only from a peer.
    Peer(super::PeerReport),
    /// The game has built its plugins, and could [stand by](super::Opening). It waits to be told.
    StandsBy,
}

impl Report {
    /// Whether the game does nothing more until it gets a [`Command`](super::Command).
    pub fn awaits_command(&self) -> bool {
        use super::ExploreReport::{Aimed, Branched, Observation, Returned};
        match self {
            Self::Paused(_) | Self::Held(_) | Self::Search(super::SearchReport::Resting { .. }) => true,
            Self::Explore(Observation(_) | Aimed(_) | Branched(_) | Returned(_)) => true,
            Self::Timings(timings) => timings.waits,
            _ => false,
        }
    }
}

/// A line of the game's log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogLine {
    /// The frame whose Update logged it.
    pub frame: u64,
    /// How serious it is.
    pub level: Level,
    /// The module that logged it.
    pub target: String,
    /// What it says, with its fields.
    pub message: String,
    /// Whether the suite has an `<AllowLog>` for it.
    pub is_allowed: bool,
    /// Whose it is, in a replay with peers. The harness fills it in.
    pub peer: Option<String>,
}

impl LogLine {
    const HINT_TARGET: &str = "retake::hint";

    /// Advice that is shown with any failure of the test, and no part of the game's log.
    pub fn hint(message: String) -> Self {
        Self {
            frame: 0,
            level: Level::Info,
            target: Self::HINT_TARGET.to_owned(),
            message,
            is_allowed: true,
            peer: None,
        }
    }

    /// Whether it is such advice.
    pub fn is_hint(&self) -> bool {
        self.target == Self::HINT_TARGET && self.level == Level::Info
    }

    /// Whether it is a fault, where lines of this level and worse are.
    pub fn is_fault(&self, least: Level) -> bool {
        self.level >= least && !self.is_allowed
    }
}

/// What a golden check took. Its settings are in the replay, at the capture's place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Capture {
    /// Of a `Snapshot`.
    Text {
        /// The golden's name, with parameters filled in.
        name: String,
        /// Lines that end in `\n`. A line that is not indented names an object or a camera.
        text: String,
        /// The game's own types and fields that it cannot hold, as `exclude` would name them.
        unread: Vec<String>,
    },
    /// Of a `Check` that a mark has written and that no longer holds, under blessing: the value that would.
    Mark(String),
    /// Of a `CheckHash`.
    Hash {
        /// What the replay says; empty before it is blessed.
        expected: String,
        /// In hexadecimal.
        actual: String,
    },
    /// Of a `Screenshot`, already cut to its region. `None` when no graphics adapter was found.
    Picture(Box<retake_format::model::Screenshot>, Option<Picture>),
    /// Of a `Checksums` under blessing: all its values, with the width to write them in.
    Checksums(retake_format::model::Checksums),
    /// Of a `Baseline`, or of a person's play: the next samples.
    Samples(Box<Samples>),
}

/// A rendered frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// In physical pixels.
    pub width: u32,
    /// In physical pixels.
    pub height: u32,
    /// sRGB with alpha, row by row from the top.
    #[serde(with = "serde_bytes")]
    pub rgba: Vec<u8>,
}

/// How a replay ended.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The last frame reached.
    pub frames: u64,
    /// The checks that held or sent their capture. A pass needs
    /// [`Replay::check_count`](retake_format::model::Replay::check_count) of them.
    pub checks: u64,
    /// How many of those are a `<Restart>`.
    pub restarts: u64,
    /// The further checks that held inside an `<If>` or an `<Until>`.
    pub conditional_checks: u64,
    /// The first `<If>` that was passed over with a check inside it.
    pub passed_over: Option<Site>,
    /// Failures that only the end could show, such as a type that never became known.
    pub failures: Vec<Failure>,
    /// Things that look like mistakes but fail nothing.
    pub warnings: Vec<(Site, String)>,
    /// The exit that a `CheckExit` asks for. Without one, the process must exit with 0.
    pub exit: Option<ExpectedExit>,
    /// What each `Watch` saw.
    pub watches: Vec<Curve>,
    /// The events that were played, for a timeline. Of a long replay, the last few thousand.
    pub bars: Vec<Bar>,
    /// The game's own types and fields that [`Probe::frame_checksums`](super::Probe::frame_checksums) cannot see.
    pub unread: Vec<String>,
    /// Whether the game was built with `pin-entropy` on a system where it works.
    pub entropy_pinned: bool,
    /// By the replay's clock, where the game has that.
    pub elapsed: std::time::Duration,
}

/// The exit code that a `CheckExit` asks for. The harness compares it with the process's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedExit {
    /// The `CheckExit`.
    pub site: Site,
    /// Its code.
    pub code: i32,
    /// The code that the game quit with, where the hooks saw it. It wins over the process's, since
    /// many games drop it at the end of `main`.
    pub seen: Option<i32>,
    /// The author's words.
    pub message: Option<String>,
}

/// A value over time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// The `Watch` or the check.
    pub place: Place,
    /// The watch's name, or else its subject's attributes.
    pub name: String,
    /// Frames and values, thinned to a few hundred in a way that keeps peaks. `false` and `true` are 0
    /// and 1. It is empty if the subject never had a value.
    pub points: Vec<(u64, f64)>,
    /// For a value that is no number: the frames on which it changed, and to what.
    pub changes: Vec<(u64, String)>,
    /// The first frame with the least value, and that value.
    pub least: Option<(u64, f64)>,
    /// The first frame with the greatest value, and that value.
    pub greatest: Option<(u64, f64)>,
}

/// An event as it was played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    /// Where it is written.
    pub place: Place,
    /// What it belongs to.
    pub lane: Lane,
    /// A few words on it: a key's name, a subject, an included file.
    pub label: String,
    /// Its first frame.
    pub start: u64,
    /// The frame on which it ended, or on which the replay did.
    pub end: u64,
    /// Whose it is, in a replay with peers. The harness fills it in.
    pub peer: Option<String>,
}

/// A row of the timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lane {
    /// Strips, by how deeply they are nested, from 0.
    Strip(u8),
    /// Keys and typing.
    Keyboard,
    /// The pointer, its buttons and the wheel.
    Mouse,
    /// Fingers.
    Touch,
    /// The pad with this number.
    Pad(u8),
    /// Events that set state, and those of the window.
    State,
    /// Checks of every kind.
    Checks,
}
