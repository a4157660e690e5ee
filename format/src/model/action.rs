//! What an event does.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Baseline, Channel, Check, CheckClipboard, CheckLayout, CheckLeaks, CheckLog, CheckSame, CheckSignal,
    Checksums, Date, Drag, Locator, Network, Screenshot, SnapshotKind, StateSelection, Subject,
};
use crate::input::{MouseButton, PadAxis, PadButton, ScrollUnit};
use crate::keys::KeyCode;

/// One kind of event. The fields are the element's attributes, as docs/format.md describes them.
///
/// An input with [children](super::Event::children) lasts until they end, whatever its `duration`.
/// Only `Key`, `Mouse`, `Scroll`, `Look`, `Touch` (without `to`), the buttons and axes of pads and
/// `Delta` take any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the attributes of the format reference")]
pub enum Action {
    /// `<EventStrip>`. `repeat` is at least 1. `include` is the path as written.
    Strip { repeat: u64, include: Option<String> },
    /// `<Parallel>`.
    Parallel,
    /// `<Wait>`.
    Wait { duration: u64 },
    /// `<Key>`.
    Key(Box<KeyPress>),
    /// `<Type>`.
    Type { text: String },
    /// `<Move>`. `within` is how long it waits for an object.
    Move { target: PointerTarget, duration: u64, within: u64 },
    /// `<Mouse>`.
    Mouse { button: MouseButton, position: Option<[f32; 2]>, duration: u64 },
    /// `<Click>`. `count` is at least 1.
    Click { target: PointerTarget, button: MouseButton, count: u32, within: u64 },
    /// `<Scroll>`.
    Scroll { delta: [f32; 2], unit: ScrollUnit, duration: u64 },
    /// `<Look>`.
    Look { delta: [f32; 2], duration: u64 },
    /// `<Touch>`. A cancelled touch ends as the system ends one that it takes away.
    Touch { id: u64, from: [f32; 2], to: Option<[f32; 2]>, cancelled: bool, duration: u64 },
    /// `<PadButton>`.
    PadButton { pad: u8, button: PadButton, value: f32, duration: u64 },
    /// `<PadAxis>`.
    PadAxis { pad: u8, axis: PadAxis, value: f32, duration: u64 },
    /// Recorded values of one channel, in rising order of `offset`. It ends a frame after the last,
    /// and the last value stays.
    Path { channel: Channel, samples: Vec<Sample> },
    /// The pointer leaves the window. Takes no time.
    PointerLeave,
    /// The window gains or loses focus. Takes no time.
    Focus { focused: bool },
    /// The window gets another logical size, and perhaps another scale factor. Takes no time.
    Resize { size: [f32; 2], scale: Option<f32> },
    /// A pad comes or goes. Takes no time. A pad for which the first of these in the file says
    /// `connected` is not there from the start.
    PadConnection { pad: u8, connected: bool },
    /// `<Check>`.
    Check(Box<Check>),
    /// `<Remember>`. For an object alone, it keeps the count.
    Remember { name: String, subject: Box<Subject> },
    /// `<CheckLog>`.
    CheckLog(Box<CheckLog>),
    /// `<CheckExit>`.
    CheckExit { code: i32, within: u64, message: Option<String> },
    /// `<Snapshot>`.
    Snapshot { name: String, kind: SnapshotKind, selection: Box<StateSelection> },
    /// `<CheckHash>`. `equals` is empty until it is blessed.
    CheckHash { selection: Box<StateSelection>, equals: String },
    /// `<Screenshot>`.
    Screenshot(Box<Screenshot>),
    /// `<Checksums>`.
    Checksums(Checksums),
    /// `<Watch>`. For an object alone, it follows the count.
    Watch { name: Option<String>, subject: Box<Subject> },
    /// `<Seed>`.
    Seed { value: u64, stream: Option<String> },
    /// `<Delta>`.
    Delta { step: Duration, duration: u64 },
    /// Recorded time steps in nanoseconds, one for each frame from its start.
    Deltas { nanos: Vec<u64> },
    /// `<Set>`.
    Set { subject: Box<Subject>, value: String },
    /// `<Send>`.
    Send { type_name: String, ron: String },
    /// `<PadButton>` with a number above 255.
    PadButtonCode { pad: u8, code: u32, value: f32, duration: u64 },
    /// `<PadAxis>` with a number above 255.
    PadAxisCode { pad: u8, code: u32, value: f32, duration: u64 },
    /// `<Baseline>`.
    Baseline(Box<Baseline>),
    /// `<Checksums version="2">`.
    Checksums2(Checksums),
    /// `<Touch>` on an object.
    TouchObject(Box<ObjectTouch>),
    /// `<CloseWindow>`. Takes a frame.
    CloseWindow,
    /// `<Compose>`. Takes a frame, once the game takes text from an input method.
    Compose { text: String, within: u64 },
    /// `<CheckMessage>` and `<CheckSound>`.
    CheckSignal(Box<CheckSignal>),
    /// `<Call>`.
    Call(Box<Call>),
    /// `<Restart>`. No game gets it: see [`Replay::parts`](super::Replay::parts).
    Restart { date: Option<Date> },
    /// `<Clipboard>`.
    Clipboard { text: String },
    /// `<CheckClipboard>`.
    CheckClipboard(Box<CheckClipboard>),
    /// `<Drop>`. Takes a frame. Reading makes the path absolute, so a replay that is to be stored must first have it
    /// made relative again.
    Drop { path: String },
    /// `<Until>`.
    Until(Box<Check>),
    /// `<If>`.
    If(Box<Check>),
    /// `<Drag>`, and a `<Touch>` that ends on an object.
    Drag(Box<Drag>),
    /// `<CheckLayout>`.
    CheckLayout(Box<CheckLayout>),
    /// `<CheckLeaks>`.
    CheckLeaks(Box<CheckLeaks>),
    /// `<On>`.
    On { peer: String },
    /// `<Network>`.
    Network(Box<Network>),
    /// `<CheckSame>`.
    CheckSame(Box<CheckSame>),
    /// `<Kill>`.
    Kill,
}

impl Action {
    /// The list of a `<Checksums>` of any version.
    pub fn checksums(&self) -> Option<&Checksums> {
        if let Self::Checksums(list) | Self::Checksums2(list) = self { Some(list) } else { None }
    }

    /// The event that holds a pad's button or axis at a value. Other channels cannot be held.
    pub(crate) fn pad_hold(channel: Channel, value: f32, duration: u64) -> Option<Self> {
        Some(match channel {
            Channel::PadButton(pad, button) => Self::PadButton { pad, button, value, duration },
            Channel::PadAxis(pad, axis) => Self::PadAxis { pad, axis, value, duration },
            Channel::PadButtonCode(pad, code) => Self::PadButtonCode { pad, code, value, duration },
            Channel::PadAxisCode(pad, code) => Self::PadAxisCode { pad, code, value, duration },
            Channel::Pointer | Channel::Look | Channel::Scroll(_) | Channel::Touch(_) => return None,
        })
    }
}

/// A key or a chord, from press to release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyPress {
    /// Pressed in this order and released in the opposite one; at least one.
    pub keys: Vec<KeyCode>,
    /// How long it is held.
    pub duration: u64,
    /// What the last key means, where a US layout would not say so: see [`KeyCode::meaning`].
    pub logical: Option<String>,
    /// The text that it types, where that does not follow from its meaning. Empty for none.
    pub text: Option<String>,
    /// What it means at its release, where that differs from the press.
    pub released_as: Option<String>,
    /// The frames after the press on which the system repeats it, in rising order.
    pub repeats: Vec<u64>,
}

/// A finger that lands on an object. The fields are those of [`Action::Touch`] and [`Action::Click`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the attributes of the format reference")]
pub struct ObjectTouch {
    pub id: u64,
    pub locator: Locator,
    pub at: [f32; 2],
    pub within: u64,
    pub to: Option<[f32; 2]>,
    pub cancelled: bool,
    pub duration: u64,
}

/// A step or a check that the game has written in Rust.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// What the game has registered it as.
    pub name: String,
    /// Its argument.
    pub ron: String,
    /// How long it is tried again after an error.
    pub within: u64,
    /// The author's words for a failure.
    pub message: Option<String>,
}

/// Where the pointer goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PointerTarget {
    /// Logical pixels from the top left.
    Point([f32; 2]),
    /// A place in an object's box.
    Object {
        /// The object.
        locator: Box<Locator>,
        /// Fractions of the box from its top left; `[0.5, 0.5]` is the centre.
        at: [f32; 2],
    },
}

impl PointerTarget {
    /// The `at` of the middle of an object's box.
    pub const CENTRE: [f32; 2] = crate::defaults::CENTRE;

    /// The middle of this object.
    pub fn middle_of(locator: Locator) -> Self {
        Self::Object { locator: Box::new(locator), at: Self::CENTRE }
    }

    /// What finds its object, unless it is a point.
    pub fn locator(&self) -> Option<&Locator> {
        if let Self::Object { locator, .. } = self { Some(locator) } else { None }
    }
}

/// One value of a recorded path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Frames after the path's start.
    pub offset: u64,
    /// The value from that frame on.
    pub value: [f32; 2],
}
