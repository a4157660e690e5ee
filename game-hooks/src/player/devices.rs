//! The keyboard, mouse and pads that a replay holds: turns presses that may overlap into what a real
//! device would report.

use retake_format::input::{Input, MouseButton, PadAxis, PadButton};
use retake_format::keys::KeyCode;

/// Something that can be held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
    PadButton(u8, PadButton),
    PadAxis(u8, PadAxis),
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

struct Hold {
    press_id: PressId,
    control: Control,
    value: f32,
    meaning: KeyMeaning,
}

enum Change {
    Press(Hold),
    Repeat(PressId),
    Release(PressId),
    Plain(Input),
}

#[derive(Default)]
pub(super) struct Devices {
    held: Vec<Hold>,
    /// The ends of what began on earlier frames, which come before everything else.
    ends: Vec<Change>,
    changes: Vec<Change>,
    presses: u64,
    presses_before_this_frame: u64,
    pointer: Option<[f32; 2]>,
}

impl Devices {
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
            Input::Pointer(position) => self.pointer = Some(position),
            Input::PointerLeave => self.pointer = None,
            _ => {}
        }
        self.changes.push(Change::Plain(input));
    }

    /// Reports the end of something that began on an earlier frame.
    pub(super) fn report_first(&mut self, input: Input) {
        self.ends.push(Change::Plain(input));
    }

    pub(super) fn pointer(&self) -> Option<[f32; 2]> {
        self.pointer
    }

    /// A real mouse reports nothing while it stays where it is.
    pub(super) fn point_at(&mut self, position: [f32; 2]) {
        if self.pointer != Some(position) {
            self.report(Input::Pointer(position));
        }
    }

    /// What the devices report on this frame.
    pub(super) fn take_frame(&mut self) -> Vec<Input> {
        self.presses_before_this_frame = self.presses;
        let (ends, changes) = (std::mem::take(&mut self.ends), std::mem::take(&mut self.changes));
        ends.into_iter().chain(changes).filter_map(|change| self.apply(change)).collect()
    }

    /// The latest of the holds on a control decides its value.
    fn latest(&self, control: Control) -> Option<&Hold> {
        self.held.iter().rev().find(|hold| hold.control == control)
    }

    fn apply(&mut self, change: Change) -> Option<Input> {
        match change {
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
            Control::PadButton(pad, button) => Input::PadButton(pad, button, self.value),
            Control::PadAxis(pad, axis) => Input::PadAxis(pad, axis, self.value),
        }
    }

    fn up(self) -> Input {
        match self.control {
            Control::Key(key) => {
                let logical = self.meaning.released_as.or(self.meaning.logical).unwrap_or_default();
                Input::Key { key, pressed: false, repeat: false, logical, text: None }
            }
            Control::Mouse(button) => Input::Mouse(button, false),
            Control::PadButton(pad, button) => Input::PadButton(pad, button, 0.0),
            Control::PadAxis(pad, axis) => Input::PadAxis(pad, axis, 0.0),
        }
    }
}
