//! The keyboard, mouse and pads that a replay holds: turns presses that may overlap into what a real
//! device would report.

use retake_format::input::{Input, MouseButton};
use retake_format::keys::KeyCode;
use retake_format::model::Channel;

use super::step::Windows;
use crate::stage::{ObjectId, Spot, WarpDetector};

/// Something that can be held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
    /// A button or an axis.
    Pad(Channel),
}

/// What a key means and types, where a US layout should not decide.
#[derive(Clone, Debug, Default)]
pub(super) struct KeyMeaning {
    pub(super) logical: Option<String>,
    /// Empty for no text.
    pub(super) text: Option<String>,
    pub(super) released_as: Option<String>,
}

/// One press, to be released later.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct PressId(u64);

#[derive(Clone)]
struct Hold {
    press_id: PressId,
    control: Control,
    value: f32,
    meaning: KeyMeaning,
}

#[derive(Clone)]
enum Change {
    Press(Hold),
    Repeat(PressId),
    Release(PressId),
    Plain(Input),
}

#[derive(Clone, Default)]
pub(super) struct Devices {
    held: Vec<Hold>,
    /// The ends of what began on earlier frames, which come before everything else.
    ends: Vec<Change>,
    changes: Vec<Change>,
    presses: u64,
    presses_before_this_frame: u64,
    /// The keys that were down when the window lost focus on the last frame.
    lost_keys: Vec<PressId>,
    /// Where the pointer was last sent.
    pointer: Option<[f32; 2]>,
    /// Where the game has put it since.
    warped: Option<[f32; 2]>,
    warps: WarpDetector,
    /// The window that the pointer was last sent to. `None` for the primary one.
    window: Option<ObjectId>,
    /// The window on which fingers land on this frame.
    touched_window: Option<ObjectId>,
    /// Whether a click or a touch has its object within reach on this frame.
    pub(super) has_target: bool,
    /// Whether a `Mouse` with events inside it begins on this frame.
    pub(super) is_beginning_hold: bool,
    /// How many `Scroll`s are running.
    pub(super) scrolls: u32,
}

impl Devices {
    /// With these pads connected on the first frame.
    pub(super) fn with_pads(pads: impl Iterator<Item = u8>) -> Self {
        let mut devices = Self::default();
        for pad in pads {
            devices.report(Input::PadConnection(pad, true));
        }
        devices
    }

    pub(super) fn press(&mut self, control: Control, value: f32, meaning: KeyMeaning) -> PressId {
        self.presses += 1;
        self.changes.push(Change::Press(Hold { press_id: PressId(self.presses), control, value, meaning }));
        PressId(self.presses)
    }

    pub(super) fn repeat(&mut self, press_id: PressId) {
        self.changes.push(Change::Repeat(press_id));
    }

    pub(super) fn release(&mut self, press_id: PressId) {
        let is_older = press_id.0 <= self.presses_before_this_frame;
        if is_older { &mut self.ends } else { &mut self.changes }.push(Change::Release(press_id));
    }

    pub(super) fn report(&mut self, input: Input) {
        match input {
            Input::Pointer(position) => {
                (self.pointer, self.warped, self.window) = (Some(position), None, None)
            }
            Input::PointerLeave => (self.pointer, self.warped) = (None, None),
            _ => {}
        }
        self.changes.push(Change::Plain(input));
    }

    /// Reports the end of something that began on an earlier frame.
    pub(super) fn report_first(&mut self, input: Input) {
        self.ends.push(Change::Plain(input));
    }

    /// Takes where the game says that the pointer is, at the start of each frame.
    pub(super) fn see_pointer(&mut self, actual: Option<[f32; 2]>) {
        self.warped = self.warps.warped_to(actual);
    }

    pub(super) fn pointer(&self) -> Option<[f32; 2]> {
        self.warped.or(self.pointer)
    }

    /// A real mouse reports nothing while it stays where it is. A warp itself is not reported, so the next
    /// move is, wherever it leads.
    pub(super) fn point_at(&mut self, Spot { window, point }: Spot) {
        if self.pointer != Some(point) || self.warped.is_some() || self.window != window {
            self.report(Input::Pointer(point));
            self.window = window;
        }
    }

    pub(super) fn window(&self) -> Option<ObjectId> {
        self.window
    }

    pub(super) fn touch_in(&mut self, window: Option<ObjectId>) {
        self.touched_window = window;
    }

    /// Those that this frame's input is for.
    pub(super) fn take_windows(&mut self) -> Windows {
        Windows { pointer: self.window, touch: self.touched_window.take() }
    }

    /// Whether the replay turns the wheel by itself.
    pub(super) fn is_wheel_held(&self) -> bool {
        self.scrolls > 0
    }

    /// Whether a mouse button goes down on this frame.
    pub(super) fn is_pressing_mouse(&self) -> bool {
        self.changes
            .iter()
            .any(|change| matches!(change, Change::Press(Hold { control: Control::Mouse(_), .. })))
    }

    /// What the devices report on this frame.
    pub(super) fn take_frame(&mut self) -> Vec<Input> {
        (self.presses_before_this_frame, self.has_target, self.is_beginning_hold) =
            (self.presses, false, false);
        let (ends, changes) = (std::mem::take(&mut self.ends), std::mem::take(&mut self.changes));
        let lost = std::mem::take(&mut self.lost_keys).into_iter().rev().map(Change::Release);
        let inputs: Vec<Input> =
            ends.into_iter().chain(lost).chain(changes).filter_map(|change| self.apply(change)).collect();
        self.warps.sent(&inputs);
        inputs
    }

    /// The latest of the holds on a control decides its value.
    fn latest(&self, control: Control) -> Option<&Hold> {
        self.held.iter().rev().find(|hold| hold.control == control)
    }

    fn apply(&mut self, change: Change) -> Option<Input> {
        match change {
            // A window without focus hears of no release, so an engine makes one up for each key on the next
            // frame. That ends the hold, and its event's own repeats and release come to nothing.
            Change::Plain(input @ Input::Focus(false)) => {
                let keys = self.held.iter().filter(|hold| matches!(hold.control, Control::Key(_)));
                self.lost_keys = keys.map(|hold| hold.press_id).collect();
                Some(input)
            }
            Change::Plain(input) => Some(input),
            Change::Repeat(press_id) => {
                Some(self.held.iter().find(|hold| hold.press_id == press_id)?.down(true))
            }
            Change::Press(mut hold) => {
                let earlier = self.latest(hold.control);
                let is_news = earlier.is_none_or(|earlier| earlier.value != hold.value);
                if let Control::Key(key) = hold.control {
                    let shift = self
                        .held
                        .iter()
                        .any(|held| matches!(held.control, Control::Key(key) if key.is_shift()));
                    // Presses that overlap are one hold, which keeps the meaning that it began with.
                    let inherited = earlier.and_then(|earlier| earlier.meaning.logical.clone());
                    hold.meaning.logical =
                        inherited.or(hold.meaning.logical).or_else(|| Some(key.meaning(shift)));
                }
                let input = is_news.then(|| hold.down(false));
                self.held.push(hold);
                input
            }
            Change::Release(press_id) => {
                let control = self.held.iter().find(|hold| hold.press_id == press_id)?.control;
                let value = self.latest(control)?.value;
                let hold = self.held.remove(self.held.iter().position(|hold| hold.press_id == press_id)?);
                match self.latest(control) {
                    Some(remaining) => (remaining.value != value).then(|| remaining.down(false)),
                    None => Some(hold.up()),
                }
            }
        }
    }
}

impl Hold {
    fn down(&self, repeat: bool) -> Input {
        match self.control {
            Control::Key(key) => {
                let logical = self.meaning.logical.clone().unwrap_or_default();
                let text = self.meaning.text.as_deref().or_else(|| KeyCode::text_of(&logical));
                let text = text.filter(|text| !text.is_empty()).map(str::to_owned);
                Input::Key { key, pressed: true, repeat, logical, text }
            }
            Control::Mouse(button) => Input::Mouse(button, true),
            Control::Pad(channel) => channel.input([self.value, 0.0]),
        }
    }

    fn up(self) -> Input {
        match self.control {
            Control::Key(key) => {
                let logical = self.meaning.released_as.or(self.meaning.logical).unwrap_or_default();
                Input::Key { key, pressed: false, repeat: false, logical, text: None }
            }
            Control::Mouse(button) => Input::Mouse(button, false),
            Control::Pad(channel) => channel.input([0.0; 2]),
        }
    }
}
