//! What goes into one step of the player, and what comes out.

use std::time::Duration;

use retake_format::input::Input;
use retake_protocol::{LogLine, Report};

use super::LastWords;
use crate::stage::ObjectId;

/// What the game has done since the last step, beyond what its stage shows.
#[derive(Default)]
pub(crate) struct LastUpdate {
    pub(crate) log: Vec<LogLine>,
    /// The code that it has quit with.
    pub(crate) exit: Option<i32>,
}

pub(crate) struct Stepped {
    pub(crate) status: Status,
    pub(crate) frame: Frame,
    /// For the harness, now.
    pub(crate) reports: Vec<Report>,
    /// For the log to hear, during the Update.
    pub(crate) last_words: LastWords,
}

pub(crate) enum Status {
    /// Give the game the frame, run one Update, and step again.
    Running,
    /// These reports close the run. The last is [`Report::Finished`].
    Ended(Vec<Report>),
}

/// What the game is to do on one frame.
#[derive(Debug, Default)]
pub(crate) struct Frame {
    /// Delivered before the Update.
    pub(crate) inputs: Vec<Input>,
    /// The Update's time step.
    pub(crate) step: Duration,
    /// New seeds, each for one stream or for all.
    pub(crate) seeds: Vec<(u64, Option<String>)>,
    /// Whether something failed on this frame.
    pub(crate) failed: bool,
    /// The replay is over, and this frame has no Update.
    pub(crate) over: bool,
    /// The frame is not complete: the player waits for more events, and nothing else here counts.
    pub(crate) paused: bool,
    #[cfg_attr(not(engine), allow(dead_code, reason = "only an engine has several windows"))]
    pub(crate) windows: Windows,
}

/// The windows that input goes to. `None` is the primary one.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(not(engine), expect(dead_code, reason = "only an engine has several windows"))]
pub(crate) struct Windows {
    pub(crate) pointer: Option<ObjectId>,
    /// Of the fingers that land.
    pub(crate) touch: Option<ObjectId>,
}
