//! Ending a recording: what is still held is released, and the checksums are made to fit.

use super::{End, Recorder, Recording, event_at, start_of};
use crate::model::{Action, Channel, Event, PointerTarget, Sample, Start};

impl Recorder {
    /// The recording so far, if it holds a frame. The recorder can go on afterwards.
    pub fn finish(&self, end: &End) -> Option<Recording> {
        let next = self.frame();
        let last = match end {
            End::Cut if self.has_checksum_on(next) => next.saturating_sub(2),
            End::Cut if self.has_checksum_on(next + 1) => next - 1,
            End::Cut | End::Orderly { .. } | End::Exit(_) | End::Panic => next,
        };
        let frames = last.checked_sub(self.start).filter(|frames| *frames > 0)?;
        let mut replay = self.lead_in.clone();
        replay.settings.frames = last;
        let step = replay.settings.step().as_nanos();
        let events = &mut replay.strips[0];

        if let Some(mut list) = self.checksums.clone() {
            if let End::Orderly { checksum, .. } = end {
                list.values.push(list.narrow(*checksum));
            }
            list.values.truncate((frames / list.every + 1) as usize);
            events.push(self.at_start(Action::Checksums(list), events.is_empty()));
        }
        let nanos: Vec<u64> = self.steps.iter().copied().take(frames as usize).collect();
        if nanos.iter().any(|nanos| u128::from(*nanos) != step) {
            events.push(event_at(self.start, Action::Deltas { nanos }));
        }

        let mut clicks = Vec::new();
        for (index, event) in self.track.events.iter().enumerate() {
            if let Some(event) = cut_at(last, event.clone()) {
                clicks
                    .extend(self.track.clicks.get(&index).map(|(button, _)| (events.len(), button.clone())));
                events.push(event);
            }
        }
        let (checks, exit) = match end {
            End::Orderly { checks, exit, .. } => (checks.as_slice(), *exit),
            End::Exit(code) => (&[][..], Some(*code)),
            End::Panic | End::Cut => (&[][..], None),
        };
        let checks = checks.iter().map(|check| event_at(last, Action::Check(Box::new(check.clone()))));
        if let Some(code) = exit {
            let within = crate::defaults::patience(replay.settings.fps);
            events.push(event_at(last - 1, Action::CheckExit { code, within, message: None }));
            // The clock stands still while that waits, so these follow it instead.
            events.extend(checks.map(|check| Event { start: Start::After(0), ..check }));
            replay.settings.frames = 0;
        } else {
            events.extend(checks);
        }
        let drags = self.track.drags.iter().filter_map(|(&index, (object, end))| {
            Some((
                start_of(&self.track.events[index]),
                [PointerTarget::middle_of(object.clone()), end.clone()?],
            ))
        });
        Some(Recording { replay, frames, clicks, drags: drags.collect() })
    }

    /// The very first event needs no `frame`.
    fn at_start(&self, action: Action, is_first: bool) -> Event {
        let event = event_at(self.start, action);
        if is_first { Event { start: Start::After(self.start), ..event } } else { event }
    }
}

/// What is left of an event before frame `last`.
fn cut_at(last: u64, mut event: Event) -> Option<Event> {
    let room = last.checked_sub(start_of(&event)).filter(|room| *room > 0)?;
    if let Some(duration) = event.action.held_for() {
        *duration = room.min(*duration);
    }
    if let Action::Key(press) = &mut event.action {
        press.repeats.retain(|repeat| *repeat < room);
    } else if let Action::Path { channel, samples } = &mut event.action {
        samples.retain(|sample| sample.offset < room);
        event.action = simplest(*channel, std::mem::take(samples))?;
    }
    Some(event)
}

/// A path of one sample is written as a person would, and one of none not at all.
fn simplest(channel: Channel, samples: Vec<Sample>) -> Option<Action> {
    Some(match (channel, &*samples) {
        (_, []) => return None,
        (Channel::Pointer, &[Sample { offset: 0, value }]) => {
            Action::Move { target: PointerTarget::Point(value), duration: 1, within: 0 }
        }
        (Channel::Look, &[Sample { offset: 0, value: delta }]) => Action::Look { delta, duration: 1 },
        (Channel::Scroll(unit), &[Sample { offset: 0, value: delta }]) => {
            Action::Scroll { delta, unit, duration: 1 }
        }
        _ => Action::Path { channel, samples },
    })
}
