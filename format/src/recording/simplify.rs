//! Making a recording easier to read and to keep, as far as it still plays the same.

use std::ops::RangeInclusive;

use super::{Recording, event_at, start_of};
use crate::defaults;
use crate::model::{Action, Channel, Event, Locator, PointerTarget, Replay};

/// Each try plays the game once, at most to the end.
const MOST_TRIES_AT_CLICKS: usize = 12;

/// Ways to write a click, the most readable first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// A `Click` that releases on the recorded frame.
    TimedByRelease,
    /// A `Click` that presses on the recorded frame.
    TimedByPress,
    /// A `Move` to the button, and the recorded `Mouse`.
    Aimed,
    AsRecorded,
}

/// Plays a replay, and gives the frame on which it fails.
pub(super) type Trial<'a> = &'a mut dyn FnMut(&Replay) -> Option<u64>;

impl Recording {
    /// The replay with clicks and drags written by their objects, and without the raw motion, key repeats, focus
    /// changes and pointer motion that the game does not use. Each change stays only if `fails_on`, which
    /// plays a replay and gives the frame on which it fails, gives `None` for it.
    pub fn polished(&self, mut fails_on: impl FnMut(&Replay) -> Option<u64>) -> Replay {
        let mut replay = self.with_named_drags(self.with_named_clicks(&mut fails_on), &mut fails_on);
        let points_blindly = |events: &[Event]| {
            let is_aimed = |before: &Event| matches!(before.action, Action::Move { duration: 0, .. });
            let is_press = |event: &Event| matches!(event.action, Action::Mouse { .. });
            events.windows(2).any(|pair| is_press(&pair[1]) && !is_aimed(&pair[0]))
        };
        let keep_pointer = points_blindly(&replay.strips[0]);
        let edits: [&dyn Fn(&mut Event) -> bool; 4] = [
            &|event| {
                !matches!(event.action, Action::Look { .. } | Action::Path { channel: Channel::Look, .. })
            },
            &|event| {
                if let Action::Key(press) = &mut event.action {
                    (press.repeats, press.released_as) = (Vec::new(), None);
                }
                true
            },
            &|event| !matches!(event.action, Action::Focus { .. }),
            &|event| keep_pointer || !(is_pointer_motion(event) || event.action == Action::PointerLeave),
        ];
        for edit in edits {
            let mut simpler = replay.clone();
            simpler.strips[0].retain_mut(edit);
            if simpler != replay && fails_on(&simpler).is_none() {
                replay = simpler;
            }
        }
        replay
    }

    /// Tries all clicks in the best form, and steps down those that lie just before a failure.
    fn with_named_clicks(&self, fails_on: Trial) -> Replay {
        let mut forms = vec![Form::TimedByRelease; self.clicks.len()];
        let pressed = |click: usize| start_of(&self.replay.strips[0][self.clicks[click].0]);
        for tries_left in (0..MOST_TRIES_AT_CLICKS).rev() {
            if forms.iter().all(|form| *form == Form::AsRecorded) {
                break;
            }
            let replay = self.with_clicks(&forms);
            let Some(failed) = fails_on(&replay) else { return replay };
            let before: Vec<usize> = (0..forms.len())
                .filter(|&click| forms[click] != Form::AsRecorded && pressed(click) <= failed + 2)
                .collect();
            let Some(&latest) = before.last() else { break };
            // The checksum before the one that failed was still right.
            let since = failed.saturating_sub(self.replay.settings.fps.into()).min(pressed(latest));
            let suspects: Vec<usize> = before.into_iter().filter(|&click| pressed(click) >= since).collect();
            let first = suspects[0];
            if tries_left == 1 {
                forms[first..].fill(Form::AsRecorded);
            } else if forms[first] == Form::TimedByRelease {
                // A game that acts on the press of one button mostly does so for all.
                for form in &mut forms[first..] {
                    *form = Form::TimedByPress.max(*form);
                }
            } else {
                for click in suspects {
                    forms[click] = if forms[click] < Form::Aimed { Form::Aimed } else { Form::AsRecorded };
                }
            }
        }
        self.replay.clone()
    }

    fn with_clicks(&self, forms: &[Form]) -> Replay {
        let mut replay = self.replay.clone();
        let patience = defaults::patience(replay.settings.fps);
        let events = &mut replay.strips[0];
        let mut still = Vec::new();
        for ((index, button), form) in self.clicks.iter().zip(forms).rev() {
            if let Some((written, frames)) = write_click(&events[*index], button, *form, patience) {
                events.splice(index..=index, written);
                still.push(frames);
            }
        }
        leave_pointer_to(events, &still);
        replay
    }
}

/// Drops the pointer's recorded motion on these frames. It would take the pointer off an object that has since been moved.
pub(super) fn leave_pointer_to(events: &mut Vec<Event>, still: &[RangeInclusive<u64>]) {
    events.retain_mut(|event| {
        let (start, moves) = (start_of(event), is_pointer_motion(event));
        let is_free = |offset: u64| !still.iter().any(|frames| frames.contains(&(start + offset)));
        if moves && let Action::Path { samples, .. } = &mut event.action {
            samples.retain(|sample| is_free(sample.offset));
            return !samples.is_empty();
        }
        !moves || is_free(0)
    });
}

fn is_pointer_motion(event: &Event) -> bool {
    matches!(
        event.action,
        Action::Path { channel: Channel::Pointer, .. } | Action::Move { target: PointerTarget::Point(_), .. }
    )
}

/// The events that stand for a press, and the frames on which they own the pointer.
fn write_click(
    press: &Event,
    object: &Locator,
    form: Form,
    within: u64,
) -> Option<(Vec<Event>, RangeInclusive<u64>)> {
    let Action::Mouse { button, duration, .. } = press.action else { return None };
    let (down, up) = (start_of(press), start_of(press) + duration);
    let target = PointerTarget::middle_of(object.clone());
    // A `Click` takes a frame to move, one to press and one to release.
    let start = match form {
        Form::TimedByRelease => up.checked_sub(2)?,
        Form::TimedByPress => down.checked_sub(1)?,
        Form::Aimed => {
            return Some((
                vec![event_at(down, Action::Move { target, duration: 0, within }), press.clone()],
                down..=up,
            ));
        }
        Form::AsRecorded => return None,
    };
    Some((vec![event_at(start, Action::Click { target, button, count: 1, within })], start..=start + 2))
}
