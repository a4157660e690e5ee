//! Motion: each channel's values become a path, with one sample on a frame.

use super::holds::Control;
use super::{Phase, Track};

use crate::model::{Action, Channel, Sample};

/// A press that moves further than this, in logical pixels, is a drag.
const CLICK_SLACK: f32 = 8.0;

impl Track {
    pub(super) fn point(&mut self, position: [f32; 2]) {
        if self.pointer.replace(position) == Some(position) {
            return;
        }
        // An open path lies above the press that has just happened, and would be played before it.
        if self.pointer_used.take() == Some(self.frame) {
            self.paths.remove(&Channel::Pointer);
        }
        for (_, event) in self.held.iter().filter(|(control, _)| matches!(control, Control::Mouse(_))) {
            let is_far = |from: [f32; 2]| (from[0] - position[0]).hypot(from[1] - position[1]) > CLICK_SLACK;
            if self.clicks.get(event).is_some_and(|(_, from)| is_far(*from)) {
                self.drags.extend(self.clicks.remove(event).map(|(object, _)| (*event, (object, None))));
            }
        }
        self.sample(Channel::Pointer, position);
    }

    pub(super) fn move_by(&mut self, channel: Channel, delta: [f32; 2]) {
        if delta != [0.0; 2] {
            let sum = self.sampled_now(channel).map_or(delta, |[x, y]| [x + delta[0], y + delta[1]]);
            self.sample(channel, sum);
        }
    }

    pub(super) fn pad_axis(&mut self, pad: u8, channel: Channel, value: f32) {
        self.connect(pad, true);
        if self.values.insert(channel, value).unwrap_or(0.0) != value {
            self.sample(channel, [value, 0.0]);
        }
    }

    /// The channel's open path: its event, its age and its samples.
    fn path(&mut self, channel: Channel) -> Option<(usize, u64, &mut Vec<Sample>)> {
        let event = *self.paths.get(&channel)?;
        let age = self.age(event);
        let Action::Path { samples, .. } = &mut self.events[event].action else { return None };
        Some((event, age, samples))
    }

    /// The value that the channel's open path has for this frame.
    pub(super) fn sampled_now(&mut self, channel: Channel) -> Option<[f32; 2]> {
        let (_, age, samples) = self.path(channel)?;
        samples.last().filter(|last| last.offset == age).map(|last| last.value)
    }

    /// Gives the channel its value for this frame, in place of any that it has.
    pub(super) fn sample(&mut self, channel: Channel, value: [f32; 2]) {
        let (input, longest_pause) = (channel.input(value), self.longest_pause);
        self.weight += 10;
        // A stick's path is one gesture, which lasts until the stick is let go.
        let is_of_pad = channel.pad().is_some();
        let is_fresh = |age: u64, samples: &[Sample]| {
            samples
                .last()
                .is_some_and(|last| age - last.offset <= longest_pause || is_of_pad && last.value[0] != 0.0)
        };
        match self.path(channel).filter(|(_, age, samples)| is_fresh(*age, samples)) {
            Some((event, offset, samples)) => {
                samples.pop_if(|last| last.offset == offset);
                samples.push(Sample { offset, value });
                self.played.retain(|(_, of, _)| *of != event);
                self.played.push((Phase::Playing, event, input));
            }
            None => {
                let event =
                    self.begin(Action::Path { channel, samples: vec![Sample { offset: 0, value }] }, input);
                self.paths.insert(channel, event);
            }
        }
    }

    /// Ends the channel's path before this frame. One that is left empty is dropped at the end.
    pub(super) fn take_back_sample(&mut self, channel: Channel) {
        if let Some((event, age, samples)) = self.path(channel) {
            samples.pop_if(|last| last.offset == age);
            self.played.retain(|(_, of, _)| *of != event);
        }
        self.paths.remove(&channel);
    }
}
