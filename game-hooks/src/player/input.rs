//! Playing the events that are input and need nothing from the game.

use retake_format::input::{Input, TouchPhase};
use retake_format::keys::KeyCode;
use retake_format::model::{Action, Channel, KeyPress};
use retake_format::timeline::Progress;

use super::devices::{Control, Devices, KeyMeaning, PressId};

/// The pattern of the events that this module plays.
macro_rules! device_input {
    () => {
        Action::Key(_)
            | Action::Type { .. }
            | Action::Mouse { .. }
            | Action::Scroll { .. }
            | Action::Look { .. }
            | Action::Touch { .. }
            | Action::PadButton { .. }
            | Action::PadAxis { .. }
            | Action::PadButtonCode { .. }
            | Action::PadAxisCode { .. }
            | Action::Path { .. }
            | Action::PointerLeave
            | Action::Focus { .. }
            | Action::Resize { .. }
            | Action::PadConnection { .. }
            | Action::CloseWindow
    };
}
pub(super) use device_input;

/// An input that has begun.
#[derive(Clone, Default)]
pub(super) struct Pressing {
    presses: Vec<PressId>,
    /// How far it has come in its text, its samples or its repeats.
    cursor: usize,
}

/// Where each finger was last reported, since a recorded path moves a finger that a `Touch` lifts.
#[derive(Clone, Default)]
pub(super) struct Fingers(Vec<(u64, [f32; 2])>);

impl Fingers {
    pub(super) fn report(&mut self, id: u64, phase: TouchPhase, position: [f32; 2]) -> Input {
        self.0.retain(|(other, _)| *other != id);
        if matches!(phase, TouchPhase::Started | TouchPhase::Moved) {
            self.0.push((id, position));
        }
        Input::Touch { id, phase, position }
    }

    /// The lowest number that no finger on the screen has.
    pub(super) fn free_id(&self) -> u64 {
        (0..).find(|id| self.position(*id).is_none()).unwrap_or_default()
    }

    fn position(&self, id: u64) -> Option<[f32; 2]> {
        self.0.iter().find(|(other, _)| *other == id).map(|(_, position)| *position)
    }
}

/// The point that lies `done` of `steps` along the way. The last is exactly `to`.
pub(super) fn between(from: [f32; 2], to: [f32; 2], done: u64, steps: u64) -> [f32; 2] {
    if done >= steps {
        return to;
    }
    let part = done as f32 / steps as f32;
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part)
}

impl Pressing {
    /// `None` for an event that is no [`device_input`].
    pub(super) fn begin(action: &Action, devices: &mut Devices, fingers: &mut Fingers) -> Option<Self> {
        let mut presses = Vec::new();
        let plain = KeyMeaning::default;
        match *action {
            Action::Key(ref press) => presses = press_chord(press, devices),
            Action::Mouse { button, position, .. } => {
                if let Some(position) = position {
                    devices.point_at(position.into());
                }
                presses.push(devices.press(Control::Mouse(button), 1.0, plain()));
            }
            Action::PadButton { value, .. }
            | Action::PadAxis { value, .. }
            | Action::PadButtonCode { value, .. }
            | Action::PadAxisCode { value, .. } => {
                presses.extend(
                    action.channel().map(|channel| devices.press(Control::Pad(channel), value, plain())),
                );
            }
            Action::Touch { id, from, .. } => devices.report(fingers.report(id, TouchPhase::Started, from)),
            Action::Scroll { delta, unit, .. } => {
                devices.scrolls += 1;
                devices.report(Input::Scroll(delta, unit));
            }
            Action::Look { delta, .. } => devices.report(Input::Look(delta)),
            Action::PointerLeave => devices.report(Input::PointerLeave),
            Action::Focus { focused } => devices.report(Input::Focus(focused)),
            Action::Resize { size, scale } => devices.report(Input::Resize(size, scale)),
            Action::PadConnection { pad, connected } => devices.report(Input::PadConnection(pad, connected)),
            Action::CloseWindow => devices.report(Input::CloseWindow),
            // They report from `play`, also on their first frame.
            Action::Type { .. } | Action::Path { .. } => {}
            _ => return None,
        }
        Some(Self { presses, cursor: 0 })
    }

    /// With `holds_events` it lasts until the timeline ends it.
    pub(super) fn play(
        &mut self,
        action: &Action,
        holds_events: bool,
        age: u64,
        devices: &mut Devices,
        fingers: &mut Fingers,
    ) -> Progress {
        let lasts = |duration: u64| holds_events || age < duration;
        let goes_on = match *action {
            Action::Key(ref press) => {
                while let Some(&press_id) =
                    self.presses.last().filter(|_| press.repeats.get(self.cursor) == Some(&age))
                {
                    devices.repeat(press_id);
                    self.cursor += 1;
                }
                lasts(press.duration)
            }
            Action::Type { ref text } => {
                self.release(devices);
                let next = text[self.cursor..].chars().next();
                if let Some(character) = next {
                    self.cursor += character.len_utf8();
                    self.presses = press_chord(&chord_for(character), devices);
                }
                next.is_some()
            }
            // A player stops turning the wheel when what they look for has come into view.
            Action::Scroll { .. } if holds_events && devices.has_target => true,
            Action::Scroll { delta, unit, duration } if lasts(duration) && age > 0 => {
                devices.report(Input::Scroll(delta, unit));
                true
            }
            Action::Look { delta, duration } if lasts(duration) && age > 0 => {
                devices.report(Input::Look(delta));
                true
            }
            Action::Touch { id, from, to: Some(to), duration, .. } => {
                // It lands on its first frame and arrives on its last; a shorter one arrives as it lifts.
                let position = between(from, to, age, duration.saturating_sub(1).max(duration.min(1)));
                if fingers.position(id) != Some(position) {
                    let moved = fingers.report(id, TouchPhase::Moved, position);
                    if age > 0 && !lasts(duration) {
                        devices.report_first(moved)
                    } else {
                        devices.report(moved)
                    }
                }
                lasts(duration)
            }
            Action::Path { channel, ref samples } => {
                let started = self.cursor;
                while let Some(sample) = samples.get(self.cursor).filter(|sample| sample.offset <= age) {
                    devices.report(sample_input(channel, sample.value, fingers));
                    self.cursor += 1;
                }
                started < samples.len()
            }
            Action::Mouse { duration, .. }
            | Action::Scroll { duration, .. }
            | Action::Look { duration, .. }
            | Action::Touch { duration, .. }
            | Action::PadButton { duration, .. }
            | Action::PadAxis { duration, .. }
            | Action::PadButtonCode { duration, .. }
            | Action::PadAxisCode { duration, .. } => lasts(duration),
            Action::CloseWindow => lasts(1),
            _ => false,
        };
        if goes_on { Progress::Running } else { Progress::Ended }
    }

    pub(super) fn end(mut self, action: &Action, age: u64, devices: &mut Devices, fingers: &mut Fingers) {
        self.release(devices);
        devices.scrolls -= u32::from(matches!(action, Action::Scroll { .. }));
        if let Action::Touch { id, from, cancelled, .. } = *action {
            let phase = if cancelled { TouchPhase::Cancelled } else { TouchPhase::Ended };
            let lift = fingers.report(id, phase, fingers.position(id).unwrap_or(from));
            if age > 0 { devices.report_first(lift) } else { devices.report(lift) }
        }
    }

    fn release(&mut self, devices: &mut Devices) {
        for press_id in self.presses.drain(..).rev() {
            devices.release(press_id);
        }
    }
}

fn press_chord(press: &KeyPress, devices: &mut Devices) -> Vec<PressId> {
    let meaning = |is_last: bool| match is_last {
        true => KeyMeaning {
            logical: press.logical.clone(),
            text: press.text.clone(),
            released_as: press.released_as.clone(),
        },
        false => KeyMeaning::default(),
    };
    let keys = press.keys.iter().zip(1..);
    keys.map(|(key, count)| devices.press(Control::Key(*key), 1.0, meaning(count == press.keys.len())))
        .collect()
}

/// A character that a US keyboard lacks comes from a key with no name, as one from an input method does.
fn chord_for(character: char) -> KeyPress {
    match KeyCode::typing(character) {
        Some((key, shift)) => KeyPress {
            keys: KeyCode::named("ShiftLeft").filter(|_| shift).into_iter().chain([key]).collect(),
            logical: Some(key.meaning(shift)),
            ..KeyPress::default()
        },
        None => KeyPress {
            keys: vec![KeyCode::UNIDENTIFIED],
            logical: Some(character.to_string()),
            ..KeyPress::default()
        },
    }
}

fn sample_input(channel: Channel, value: [f32; 2], fingers: &mut Fingers) -> Input {
    if let Channel::Touch(id) = channel {
        fingers.report(id, TouchPhase::Moved, value)
    } else {
        channel.input(value)
    }
}
