//! How a candidate has played.

use retake_format::model::{Locator, Replay};
use retake_format::source::Place;

use crate::game::Playback;
use crate::judge::verdict::{Cause, Verdict};

pub(crate) struct Attempt {
    pub(crate) playback: Playback,
    pub(crate) verdict: Verdict,
    /// Whether it was stopped at the candidate's last frame that matters.
    pub(crate) is_cut_short: bool,
    /// The events in the order in which they began, with their frames, up to that of its failure.
    pub(crate) began: Vec<(Place, u64)>,
    /// The frames on which a mouse button went down over something with a name.
    pub(crate) pressed: Vec<(u64, Locator)>,
}

impl Attempt {
    pub(super) fn new(
        replay: &Replay,
        until: Option<u64>,
        mut playback: Playback,
        mut began: Vec<(Place, u64)>,
        pressed: Vec<(u64, Locator)>,
    ) -> Self {
        let is_cut_short =
            until.is_some() && playback.summary.as_ref().map(|summary| summary.frames) >= until;
        // The game was launched with another replay, and given this one as it rested.
        playback.expected =
            playback.expected.for_replay(replay, (!is_cut_short).then(|| replay.check_count()));
        let verdict = Verdict::without_goldens(&playback);
        began.retain(|(_, frame)| verdict.cause().is_none_or(|cause| *frame <= cause.frame()));
        Self { is_cut_short: is_cut_short && verdict.has_passed(), playback, verdict, began, pressed }
    }

    /// The first thing that went wrong.
    pub(crate) fn cause(&self) -> Option<&Cause> {
        self.verdict.cause()
    }
}
