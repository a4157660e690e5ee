//! Turning what happens on each frame into a tidy replay.
//!
//! Under `retake record` the game and the harness each run a [`Recorder`] on the same [`Frame`]s: the
//! game to learn what input to take, and the harness to write the file, whatever becomes of the game.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod clean;
mod closing;
mod drags;
mod simplify;
mod track;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use self::clean::rounded;
use self::track::Track;
use crate::input::Input;
use crate::model::{Action, Check, Checksums, Event, Locator, PointerTarget, Replay, Settings, Start};
use crate::source::Place;

/// What a game tells the harness under `retake record`: one beginning, frames, and perhaps an end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum News {
    /// A person takes over on this frame. The settings are the request's, with what the game adds.
    Begin(u64, Settings),
    /// Sent before the frame's Update.
    Frame(Frame),
    /// During the last frame's Update, the game has read this from the person's clipboard.
    Pasted(String),
    /// The game ends in good order.
    End(End),
}

/// What happens before one Update.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The state's checksum, where [`Recorder::wants_checksum`].
    pub checksum: Option<u64>,
    /// Checks that hold now.
    pub checks: Vec<Check>,
    /// What the devices report, in order.
    pub inputs: Vec<Input>,
    /// The button or other object under the pointer, if a mouse button goes down.
    pub clicked: Option<Locator>,
    /// What lies under the pointer, but for what is being dragged, if a mouse button goes up.
    pub dropped_on: Option<Locator>,
    /// The types and the RON of the game's messages that come from outside it.
    pub messages: Vec<(String, String)>,
}

/// How a recording ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum End {
    /// In good order, with the state that the last Update left. Unless the game has quit, it needs
    /// [`Recorder::can_end`].
    Orderly {
        /// That state's checksum.
        checksum: u64,
        /// Checks that hold in it.
        checks: Vec<Check>,
        /// The code that the game quit with during that Update.
        exit: Option<i32>,
    },
    /// The game ended its process during the last Update, with this code.
    Exit(i32),
    /// The last Update panicked.
    Panic,
    /// Without warning. Up to two frames are left out, so that the replay needs no checksum that is missing.
    Cut,
}

/// A finished recording.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What was played, exactly.
    pub replay: Replay,
    /// How many Updates it holds.
    pub frames: u64,
    /// The presses that are clicks, by their index in the root strip, with the buttons that they hit.
    clicks: Vec<(usize, Locator)>,
    /// The presses that were dragged, by the frame of each, with where it began and ended.
    drags: Vec<(u64, [PointerTarget; 2])>,
}

impl Recording {
    /// Puts another event in the place of its own checksums.
    pub fn replace_checksums(&mut self, with: impl FnOnce(Checksums) -> Action) {
        let own = self.replay.strips[0].iter_mut().rev();
        let mut found = own.filter_map(|event| Some((event.action.checksums()?.clone(), event)));
        if let Some((list, event)) = found.next() {
            event.action = with(list);
        }
    }
}

/// Gathers the frames of one run.
#[derive(Clone, Debug)]
pub struct Recorder {
    lead_in: Replay,
    start: u64,
    track: Track,
    checksums: Option<Checksums>,
    steps: Vec<u64>,
}

impl Recorder {
    /// Records from frame `start` on, which is where `lead_in` has ended. That gives the settings, and
    /// may have no events. `checksum_bytes` is from 1 to 8.
    pub fn new(lead_in: Replay, start: u64, checksum_bytes: u8) -> Self {
        let every = interval(&lead_in.settings);
        let checksums = Some(Checksums { every, bytes: checksum_bytes.clamp(1, 8), values: Vec::new() });
        Self { track: Track::new(&lead_in, start), lead_in, start, checksums, steps: Vec::new() }
    }

    /// Says that the game has put the pointer at `warped` by itself, before a frame with these inputs. A
    /// move back to the last recorded position is then a real one, and must not be left out.
    pub fn note_warp(&self, warped: [f32; 2], inputs: &mut Vec<Input>) {
        let first_move = inputs.iter().position(|input| matches!(input, Input::Pointer(_)));
        if let Some(at) =
            first_move.filter(|&at| self.pointer().map(Input::Pointer).as_ref() == Some(&inputs[at]))
        {
            // The moves of one frame are joined, so neither the file nor the game gets this one. It is an
            // input so that the harness's recorder, which gets the same frame, comes to the same result.
            inputs.insert(at, Input::Pointer(warped));
        }
    }

    /// The frame that is recorded next.
    pub fn frame(&self) -> u64 {
        self.track.frame()
    }

    /// Where the pointer is, once it has moved during the recording.
    pub fn pointer(&self) -> Option<[f32; 2]> {
        self.track.pointer
    }

    /// The frames from one checksum to the next.
    pub fn interval(&self) -> u64 {
        interval(&self.lead_in.settings)
    }

    /// Whether the next frame must have a checksum.
    pub fn wants_checksum(&self) -> bool {
        self.has_checksum_on(self.frame())
    }

    /// Whether [`End::Orderly`] is possible now; if not, it is one frame later. Releasing what is still
    /// held takes the replay a frame more, and nobody knows the checksum of that one.
    pub fn can_end(&self) -> bool {
        !self.has_checksum_on(self.frame() + 1)
    }

    fn has_checksum_on(&self, frame: u64) -> bool {
        self.checksums.as_ref().is_some_and(|list| (frame - self.start).is_multiple_of(list.every))
    }

    /// Goes on without checksums, and leaves out those so far.
    pub fn drop_checksums(&mut self) {
        self.checksums = None;
    }

    /// Takes the next frame. Gives its input exactly as playing the recording will: with the motion of
    /// one device joined, releases first, and nothing that changes nothing.
    pub fn record(&mut self, frame: Frame) -> Vec<Input> {
        let due = self.wants_checksum();
        if let Some(list) = self.checksums.as_mut().filter(|_| due) {
            list.values.extend(frame.checksum.map(|checksum| list.narrow(checksum)));
        }
        for check in frame.checks {
            self.track.add(Action::Check(Box::new(check)));
        }
        let mut clicked = frame.clicked;
        self.track.dropped_on = frame.dropped_on;
        for input in frame.inputs.into_iter().filter_map(clean::storable) {
            self.track.take(input, &mut clicked);
        }
        for (type_name, ron) in frame.messages {
            self.track.add(Action::Send { type_name, ron });
        }
        self.track.end_frame()
    }

    /// Notes what the game has found on the clipboard in the frame just recorded.
    pub fn record_paste(&mut self, text: String) {
        self.track.add_to_last_frame(Action::Clipboard { text });
    }

    /// Notes the real time step of the frame just recorded. Call it for every frame, or for none.
    pub fn record_step(&mut self, step: Duration) {
        self.steps.push(step.min(crate::read::LONGEST_STEP).as_nanos() as u64);
    }

    /// About the most bytes that the recording takes when it is packed.
    pub fn weight(&self) -> usize {
        self.track.weight() + 4 * self.steps.len()
    }
}

/// `End::Cut` needs two frames in a row without a checksum.
fn interval(settings: &Settings) -> u64 {
    u64::from(settings.fps).max(3)
}

fn event_at(frame: u64, action: Action) -> Event {
    Event { place: Place::default(), start: Start::At(frame), action, children: None }
}

/// Every recorded event has a fixed start.
fn start_of(event: &Event) -> u64 {
    let (Start::At(frame) | Start::After(frame)) = event.start;
    frame
}
