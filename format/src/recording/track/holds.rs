//! Keys, buttons and fingers: a press and its release become one event.

use super::{Phase, STILL_HELD, Track};
use crate::input::{Input, MouseButton, TouchPhase};
use crate::keys::KeyCode;
use crate::model::{Action, Channel, KeyPress, Locator, PointerTarget, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Control {
    Key(KeyCode),
    Mouse(MouseButton),
    PadButton(Channel),
}

/// A finger that is down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Finger {
    event: usize,
    position: [f32; 2],
    /// The frame of its last move, and where it was before that frame.
    moved: Option<(u64, [f32; 2])>,
}

impl Track {
    /// Gives an event its duration, and plays its last input.
    fn end(&mut self, event: usize, input: Input) {
        let age = self.age(event);
        if let Some(duration) = self.events[event].action.held_for() {
            *duration = age;
        }
        self.played.push((if age == 0 { Phase::Playing } else { Phase::Ending }, event, input));
    }

    /// `chosen` gets each control that is down, with its event.
    pub(super) fn release_all(&mut self, chosen: impl Fn(Control, usize) -> bool) {
        let held = self.held.iter().filter(|(control, event)| chosen(**control, **event));
        for control in held.map(|(control, _)| *control).collect::<Vec<_>>() {
            match control {
                Control::Key(key) => self.release_key(key, None),
                Control::Mouse(button) => self.release_mouse(button),
                Control::PadButton(channel) => self.release_pad_button(channel),
            }
        }
    }

    pub(super) fn press_key(&mut self, key: KeyCode, repeat: bool, logical: String, text: Option<String>) {
        let Some(&event) = self.held.get(&Control::Key(key)) else {
            let is_plain = text.as_deref() == KeyCode::text_of(&logical);
            let press = KeyPress {
                keys: vec![key],
                duration: STILL_HELD,
                logical: Some(logical.clone()),
                text: (!is_plain).then(|| text.clone().unwrap_or_default()),
                ..KeyPress::default()
            };
            self.meanings.insert(key, (logical.clone(), text.clone()));
            let down = Input::Key { key, pressed: true, repeat: false, logical, text };
            let event = self.begin(Action::Key(Box::new(press)), down);
            self.held.insert(Control::Key(key), event);
            return;
        };
        let age = self.age(event);
        if let (true, Action::Key(press), Some((logical, text))) =
            (repeat, &mut self.events[event].action, self.meanings.get(&key).cloned())
        {
            press.repeats.push(age);
            self.weight += 4;
            self.played.push((
                Phase::Playing,
                event,
                Input::Key { key, pressed: true, repeat, logical, text },
            ));
        }
    }

    pub(super) fn release_key(&mut self, key: KeyCode, released_as: Option<String>) {
        let (Some(event), Some((pressed_as, _))) =
            (self.held.remove(&Control::Key(key)), self.meanings.remove(&key))
        else {
            return;
        };
        let (age, logical) = (self.age(event), released_as.unwrap_or_else(|| pressed_as.clone()));
        if let Action::Key(press) = &mut self.events[event].action {
            press.released_as = (logical != pressed_as).then(|| logical.clone());
            // The release comes first on its frame, and nothing repeats after that.
            if age > 0 {
                press.repeats.retain(|repeat| *repeat < age);
                self.played.retain(|(_, of, _)| *of != event);
            }
        }
        self.end(event, Input::Key { key, pressed: false, repeat: false, logical, text: None });
    }

    /// Leaves a key's meaning unsaid where the player would come to the same. Called in the player's order.
    pub(super) fn spell(&mut self, event: usize, input: &Input) {
        let Input::Key { key, pressed, repeat: false, logical, .. } = input else { return };
        if let (true, Action::Key(press)) = (pressed, &mut self.events[event].action)
            && *logical == key.meaning(!self.shifts.is_empty())
        {
            press.logical = None;
        }
        match pressed {
            true if key.is_shift() => self.shifts.insert(*key),
            _ => self.shifts.remove(key),
        };
    }

    pub(super) fn press_mouse(&mut self, button: MouseButton, clicked: Option<Locator>) {
        if !self.held.contains_key(&Control::Mouse(button)) {
            let press = Action::Mouse { button, position: None, duration: STILL_HELD };
            let event = self.begin(press, Input::Mouse(button, true));
            self.held.insert(Control::Mouse(button), event);
            self.clicks.extend(clicked.zip(self.pointer).map(|click| (event, click)));
            self.pointer_used = Some(self.frame);
        }
    }

    pub(super) fn release_mouse(&mut self, button: MouseButton) {
        if let Some(event) = self.held.remove(&Control::Mouse(button)) {
            if let Some((_, end)) = self.drags.get_mut(&event) {
                *end = self
                    .dropped_on
                    .clone()
                    .map(PointerTarget::middle_of)
                    .or(self.pointer.map(PointerTarget::Point));
            }
            self.end(event, Input::Mouse(button, false));
        }
    }

    /// A button that goes all the way down and up again is one event, and any other a path.
    pub(super) fn pad_button(&mut self, pad: u8, channel: Channel, value: f32) {
        self.connect(pad, true);
        let control = Control::PadButton(channel);
        let before = self.values.insert(channel, value).unwrap_or(0.0);
        match self.held.get(&control).copied() {
            _ if value == before => {}
            Some(_) if value == 0.0 => self.release_pad_button(channel),
            Some(event) => {
                self.held.remove(&control);
                self.events[event].action =
                    Action::Path { channel, samples: vec![Sample { offset: 0, value: [1.0, 0.0] }] };
                self.paths.insert(channel, event);
                self.sample(channel, [value, 0.0]);
            }
            None if before == 0.0
                && value == 1.0
                && let Some(press) = Action::pad_hold(channel, value, STILL_HELD) =>
            {
                let event = self.begin(press, channel.input([value, 0.0]));
                self.held.insert(control, event);
                self.paths.remove(&channel);
            }
            None => {
                // Joining these two would lose a tap within one frame.
                if (value == 0.0 || before == 0.0) && self.sampled_now(channel).is_some() {
                    self.paths.remove(&channel);
                }
                self.sample(channel, [value, 0.0]);
            }
        }
    }

    fn release_pad_button(&mut self, channel: Channel) {
        if let Some(event) = self.held.remove(&Control::PadButton(channel)) {
            self.end(event, channel.input([0.0; 2]));
        }
    }

    pub(super) fn touch(&mut self, id: u64, phase: TouchPhase, position: [f32; 2]) {
        let frame = self.frame;
        match (phase, self.fingers.get_mut(&id)) {
            (TouchPhase::Started, None) => {
                let touch =
                    Action::Touch { id, from: position, to: None, cancelled: false, duration: STILL_HELD };
                let event = self.begin(touch, Input::Touch { id, phase, position });
                self.fingers.insert(id, Finger { event, position, moved: None });
            }
            (TouchPhase::Moved, Some(finger)) if finger.position != position => {
                let before = std::mem::replace(&mut finger.position, position);
                finger.moved = finger.moved.filter(|(moved, _)| *moved == frame).or(Some((frame, before)));
                self.sample(Channel::Touch(id), position);
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(&mut finger)) => self.lift(id, phase, finger),
            _ => {}
        }
    }

    /// A lift comes first on its frame, so the finger no longer moves on it, unless it has only just landed.
    fn lift(&mut self, id: u64, phase: TouchPhase, finger: Finger) {
        self.fingers.remove(&id);
        self.take_back_sample(Channel::Touch(id));
        let before = finger.moved.filter(|(moved, _)| *moved == self.frame).map(|(_, before)| before);
        let mut position = before.unwrap_or(finger.position);
        let is_swipe = self.age(finger.event) == 0 && position != finger.position;
        if is_swipe {
            position = finger.position;
            self.played.push((
                Phase::Playing,
                finger.event,
                Input::Touch { id, phase: TouchPhase::Moved, position },
            ));
        }
        if let Action::Touch { to, cancelled, .. } = &mut self.events[finger.event].action {
            (*to, *cancelled) = (is_swipe.then_some(position), phase == TouchPhase::Cancelled);
        }
        self.end(finger.event, Input::Touch { id, phase, position });
    }
}
