//! The events of a recording while it grows, and the input that playing them gives.
//!
//! It mirrors the player. On each frame, that first ends the holds of earlier frames and then goes
//! through the events, both in document order.

mod holds;
mod paths;

use std::collections::{BTreeMap, BTreeSet};

use self::holds::{Control, Finger};
use super::event_at;
use crate::input::Input;
use crate::keys::KeyCode;
use crate::model::{Action, Channel, Event, Locator, PointerTarget, Replay};

/// The duration of what has not been released yet.
const STILL_HELD: u64 = u64::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Track {
    pub(super) events: Vec<Event>,
    /// The presses that hit a button and were not dragged, by their index, with where they began.
    pub(super) clicks: BTreeMap<usize, (Locator, [f32; 2])>,
    /// The presses on an object that were dragged, by their index: that object, and where each was let go.
    pub(super) drags: BTreeMap<usize, (Locator, Option<PointerTarget>)>,
    /// As in this frame.
    pub(super) dropped_on: Option<Locator>,
    frame: u64,
    /// After so many frames without a sample, a path ends.
    longest_pause: u64,
    /// The `within` that goes without saying.
    patience: u64,
    /// This frame's input, each with the index of its event.
    played: Vec<(Phase, usize, Input)>,
    /// The event that holds each control down.
    held: BTreeMap<Control, usize>,
    /// What each held key meant and typed when it went down, which its repeats keep.
    meanings: BTreeMap<KeyCode, (String, Option<String>)>,
    /// The event that each channel's next sample may join.
    paths: BTreeMap<Channel, usize>,
    /// Of the pads' axes and buttons; 0 where there is none.
    values: BTreeMap<Channel, f32>,
    fingers: BTreeMap<u64, Finger>,
    pads: BTreeSet<u8>,
    /// What the player will take for held, which decides what a key means by default.
    shifts: BTreeSet<KeyCode>,
    pub(super) pointer: Option<[f32; 2]>,
    /// The frame of the last event that later pointer motion must not overtake.
    pointer_used: Option<u64>,
    unfocused: bool,
    /// The events of the keys that were down when the window lost focus on this frame.
    lost_keys: Vec<usize>,
    window: (Option<[f32; 2]>, f32),
    weight: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Ending,
    Playing,
}

impl Track {
    pub(super) fn new(lead_in: &Replay, start: u64) -> Self {
        let settings = &lead_in.settings;
        let mut track = Self {
            frame: start,
            longest_pause: settings.fps.into(),
            patience: crate::defaults::patience(settings.fps),
            window: (settings.window, settings.scale),
            ..Self::default()
        };
        for event in lead_in.events() {
            track.pads.extend(event.action.channel().and_then(Channel::pad));
            if let Action::PadConnection { pad, connected } = event.action {
                if connected {
                    track.pads.insert(pad)
                } else {
                    track.pads.remove(&pad)
                };
            } else if let Action::Focus { focused } = event.action {
                track.unfocused = !focused;
            } else if let Action::Resize { size, scale } = event.action {
                track.window = (Some(size), scale.unwrap_or(track.window.1));
            }
        }
        track
    }

    pub(super) fn frame(&self) -> u64 {
        self.frame
    }

    pub(super) fn weight(&self) -> usize {
        self.weight
    }

    /// Adds an event that is no input.
    pub(super) fn add(&mut self, action: Action) {
        self.weight += 8 + if let Action::Send { ron, .. } = &action { ron.len() } else { 0 };
        self.events.push(event_at(self.frame, action));
    }

    /// Adds one to the frame that has just ended.
    pub(super) fn add_to_last_frame(&mut self, action: Action) {
        self.events.push(event_at(self.frame.saturating_sub(1), action));
    }

    /// Adds an event that begins with this input, and gives its index.
    fn begin(&mut self, action: Action, input: Input) -> usize {
        self.add(action);
        self.played.push((Phase::Playing, self.events.len() - 1, input));
        self.events.len() - 1
    }

    fn age(&self, event: usize) -> u64 {
        self.frame - super::start_of(&self.events[event])
    }

    /// `clicked` goes to the frame's first press of a mouse button.
    pub(super) fn take(&mut self, input: Input, clicked: &mut Option<Locator>) {
        match input {
            Input::Key { key, pressed: true, repeat, logical, text } => {
                self.press_key(key, repeat, logical, text)
            }
            Input::Key { key, logical, .. } => self.release_key(key, Some(logical)),
            Input::Mouse(button, true) => self.press_mouse(button, clicked.take()),
            Input::Mouse(button, false) => self.release_mouse(button),
            Input::Pointer(position) => self.point(position),
            Input::PointerLeave if self.pointer.take().is_some() => {
                self.pointer_used = Some(self.frame);
                self.begin(Action::PointerLeave, input);
            }
            Input::Look(delta) => self.move_by(Channel::Look, delta),
            Input::Scroll(delta, unit) => self.move_by(Channel::Scroll(unit), delta),
            Input::Touch { id, phase, position } => self.touch(id, phase, position),
            Input::PadConnection(pad, connected) => self.connect(pad, connected),
            Input::PadButton(pad, button, value) => {
                self.pad_button(pad, Channel::PadButton(pad, button), value)
            }
            Input::PadButtonCode(pad, code, value) => {
                self.pad_button(pad, Channel::PadButtonCode(pad, code), value)
            }
            Input::PadAxis(pad, axis, value) => self.pad_axis(pad, Channel::PadAxis(pad, axis), value),
            Input::PadAxisCode(pad, code, value) => {
                self.pad_axis(pad, Channel::PadAxisCode(pad, code), value)
            }
            Input::Focus(focused) if focused == self.unfocused => {
                self.unfocused = !focused;
                if !focused {
                    self.lose_keys();
                }
                self.begin(Action::Focus { focused }, input);
            }
            Input::Resize(size, scale) => {
                let scale = scale.filter(|scale| *scale != self.window.1);
                if scale.is_some() || self.window.0 != Some(size) {
                    self.window = (Some(size), scale.unwrap_or(self.window.1));
                    self.pointer_used = Some(self.frame);
                    self.begin(Action::Resize { size, scale }, Input::Resize(size, scale));
                }
            }
            Input::CloseWindow => _ = self.begin(Action::CloseWindow, input),
            Input::Compose(ref text) => {
                self.weight += text.len();
                self.begin(Action::Compose { text: text.clone(), within: self.patience }, input);
            }
            Input::Drop(ref file) => {
                self.pointer_used = Some(self.frame);
                self.begin(Action::Drop { path: file.to_string_lossy().into_owned() }, input);
            }
            Input::PointerLeave | Input::Focus(_) => {}
        }
    }

    /// The window will not hear of the release of the keys that are down. The engine makes one up for each
    /// on the next frame.
    fn lose_keys(&mut self) {
        let keys = self.held.iter().filter(|(control, _)| matches!(control, Control::Key(_)));
        self.lost_keys.extend(keys.map(|(_, event)| *event));
    }

    fn connect(&mut self, pad: u8, connected: bool) {
        if !(if connected { self.pads.insert(pad) } else { self.pads.remove(&pad) }) {
            return;
        }
        let is_of_another = |channel: &Channel| channel.pad() != Some(pad);
        self.release_all(
            |control, _| matches!(control, Control::PadButton(button) if !is_of_another(&button)),
        );
        self.paths.retain(|channel, _| is_of_another(channel));
        self.values.retain(|channel, _| is_of_another(channel));
        self.begin(Action::PadConnection { pad, connected }, Input::PadConnection(pad, connected));
    }

    /// The frame's input, in the player's order.
    pub(super) fn end_frame(&mut self) -> Vec<Input> {
        let mut played = std::mem::take(&mut self.played);
        played.sort_by_key(|(turn, event, _)| (*turn, *event));
        for (_, event, input) in &played {
            self.spell(*event, input);
        }
        self.frame += 1;
        let lost = std::mem::take(&mut self.lost_keys);
        if !lost.is_empty() {
            self.release_all(|_, event| lost.contains(&event));
        }
        played.into_iter().map(|(.., input)| input).collect()
    }
}
