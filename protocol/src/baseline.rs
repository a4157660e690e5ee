//! What a game takes for a `<Baseline>`, and what it finds by comparing with one.

use serde::{Deserialize, Serialize};

use retake_format::baseline::{History, Layer, Sample};
use retake_format::model::Baseline;

/// What a game must know of a replay's goldens.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goldens {
    /// The version of each snapshot that has a golden. The others are taken in the newest.
    pub snapshots: Vec<(String, u8)>,
    /// By their names.
    pub baselines: Vec<(String, Recorded)>,
}

/// What a baseline is held against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Recorded {
    /// A [`History`] that the harness has. The game only sends its own.
    Outline,
    /// A file of version 2, which the game compares with each frame.
    Frames(#[serde(with = "serde_bytes")] Vec<u8>),
}

/// A stretch of what a `Baseline` takes and finds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Samples {
    /// The element. No two in a replay have one name.
    pub baseline: Baseline,
    /// What has changed since the stretch before. It has frames only for [`Recorded::Outline`], or beside `taken`.
    pub history: History,
    /// The frames of a new baseline, if the request asks for one.
    pub taken: Vec<Sample>,
    /// The game's own types and fields that those cannot hold, as `exclude` would name them.
    pub unread: Vec<String>,
    /// For [`Recorded::Frames`]: all that was found so far.
    pub comparison: Option<Comparison>,
    /// The last few inputs before each sample, with the frames on which they began.
    pub inputs: Vec<(u64, String)>,
}

impl Samples {
    /// Adds the stretch that follows.
    pub fn append(&mut self, later: Self) {
        self.history.append(later.history);
        self.taken.extend(later.taken);
        self.unread.extend(later.unread);
        self.comparison = later.comparison.or(self.comparison.take());
        let known = self.inputs.len().saturating_sub(later.inputs.len());
        let new =
            Vec::from_iter(later.inputs.into_iter().filter(|input| !self.inputs[known..].contains(input)));
        self.inputs.extend(new);
    }

    /// Whether the game has taken its state, and found nothing in it.
    pub fn is_blank(&self) -> bool {
        let History { frames, kinds, .. } = &self.history;
        !frames.is_empty()
            && kinds.is_empty()
            && self.taken.iter().all(|sample| sample.column_hashes.is_empty())
    }

    /// Forgets the samples after this frame.
    pub fn truncate(&mut self, last: u64) {
        self.history.truncate(last);
        self.taken.retain(|sample| sample.frame <= last);
    }
}

/// How a run compares with a baseline of version 2.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The run's first and last sample so far.
    pub span: (u64, u64),
    /// Whether the last is of the replay's end.
    pub has_ended: bool,
    /// Whether any value has been compared at all.
    pub has_compared: bool,
    /// The first frame on which each [`Layer`] differs.
    pub layers: [Option<u64>; 3],
    /// The earliest of those.
    pub departure: Option<Departure>,
    /// One for each field that begins to differ after that.
    pub later: Vec<Difference>,
    /// What is new, renamed or left out.
    pub notes: Vec<String>,
}

/// The first frame that differs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Departure {
    /// The frame.
    pub frame: u64,
    /// The sample before it.
    pub last_match: Option<u64>,
    /// Of the state on that frame, so that two runs can be seen to have failed alike.
    pub state_hash: u32,
    /// What was written first comes first.
    pub differences: Vec<Difference>,
    /// How many more there are.
    pub left_out: u64,
    /// A message that has gone wrong before any of them.
    pub odd_sending: Option<OddSending>,
    /// Whether the systems of that frame were watched, as [`Probe::writers`](super::Probe::writers) asks.
    pub is_traced: bool,
    /// The last few inputs before it, with the frames on which they began.
    pub inputs: Vec<(u64, String)>,
}

/// What a system has sent of one type of message, where that is not as it was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OddSending {
    /// The frame.
    pub frame: u64,
    /// The system.
    pub system: String,
    /// The type.
    pub message: String,
    /// How many it sent in the recording, and now. 0 stands for some that cannot be read.
    pub counts: [Option<u32>; 2],
    /// The first of the present ones.
    pub value: Option<String>,
}

/// One value or object that is not as it was recorded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The frame on which it begins.
    pub frame: u64,
    /// What it belongs to.
    pub layer: Layer,
    /// The shortest name that tells its object. `None` for a resource or a state, or where the object is not known.
    pub object: Option<String>,
    /// That object's number in a [`Still`](super::Still), if this run has it.
    pub id: Option<u64>,
    /// `None` for an object that only one run has.
    pub field: Option<String>,
    /// As it was recorded.
    pub expected: String,
    /// As it is.
    pub actual: String,
    /// The frame that the two values are of, where the file has none for `frame`.
    pub values_at: Option<u64>,
    /// The systems that have written it on that frame, the one to look at first.
    pub writers: Vec<String>,
    /// Those that wrote it in the recorded run.
    pub recorded_writers: Vec<String>,
    /// Whether the first of those has left it alone now, which comes before all that `writers` did.
    pub is_write_missing: bool,
    /// The recorded and the present value on the frames around it.
    pub curve: Vec<(u64, [String; 2])>,
}
