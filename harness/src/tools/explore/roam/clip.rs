//! Input with fixed times, which can be cut at any frame and joined.

use std::ops::Range;

use retake_format::model::{Action, Channel, Event, Replay, Sample, Settings, Start};
use retake_format::source::Place;

/// Events that never wait for the game, each with its frame. All have ended by the clip's end.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Clip {
    /// In the order in which they start.
    pub(crate) events: Vec<(u64, Action)>,
    pub(crate) frames: u64,
}

pub(crate) fn event_at(frame: u64, action: Action) -> Event {
    Event { place: Place::default(), start: Start::At(frame), action, children: None }
}

impl Clip {
    pub(super) fn idle(frames: u64) -> Self {
        Self { events: Vec::new(), frames }
    }

    /// The inverse of [`Self::to_events`]. `None` for events that no clip has.
    pub(super) fn of_events(events: &[Event]) -> Option<Self> {
        let mut clip = Self::default();
        for event in events {
            let (Start::At(frame), None) = (event.start, event.children) else { return None };
            clip.frames = clip.frames.max(frame + event.action.least_length());
            clip.events.extend(
                (!matches!(event.action, Action::Wait { .. })).then(|| (frame, event.action.clone())),
            );
        }
        Some(clip)
    }

    /// They last just as long as the clip.
    pub(super) fn to_events(&self) -> Vec<Event> {
        let events = self.events.iter().map(|(frame, action)| event_at(*frame, action.clone()));
        [event_at(0, Action::Wait { duration: self.frames })].into_iter().chain(events).collect()
    }

    pub(crate) fn to_replay(&self, settings: &Settings) -> Replay {
        let events = self.events.iter().map(|(frame, action)| event_at(*frame, action.clone()));
        Replay {
            strips: vec![events.collect()],
            ..Replay::new(Settings { frames: self.frames, ..settings.clone() })
        }
    }

    /// Adds an event that starts on this frame, which is no earlier than the others.
    pub(super) fn add(&mut self, frame: u64, action: Action) {
        self.frames = self.frames.max(frame + action.least_length());
        self.events.push((frame, action));
    }

    pub(super) fn append(&mut self, later: &Self) {
        self.events.extend(later.events.iter().map(|(frame, action)| (self.frames + frame, action.clone())));
        self.frames += later.frames;
    }

    /// What happens on these frames. What is held at its end is let go, a stick on the last frame. A click
    /// cannot be cut, but no start has one.
    pub(crate) fn excerpt(&self, frames: Range<u64>) -> Self {
        let begun = self.events.iter().take_while(|(start, _)| *start < frames.end);
        let parts = begun.filter_map(|(start, action)| {
            let part = part(action, frames.start.saturating_sub(*start)..frames.end - start)?;
            Some((start.saturating_sub(frames.start), part))
        });
        Self { events: parts.collect(), frames: frames.end - frames.start }
    }
}

/// What an event does at these ages.
fn part(action: &Action, ages: Range<u64>) -> Option<Action> {
    let length = action.least_length();
    if ages.start == 0 && length <= ages.end {
        return Some(action.clone());
    }
    let kept = length.min(ages.end).checked_sub(ages.start).filter(|kept| *kept > 0)?;
    let mut action = action.clone();
    match &mut action {
        Action::Path { channel, samples } => {
            *samples = samples_within(*channel, samples, ages);
            return (!samples.is_empty()).then_some(action);
        }
        Action::Deltas { nanos } => *nanos = nanos[ages.start as usize..][..kept as usize].to_vec(),
        Action::Click { .. } if ages.start == 0 => {}
        Action::Key(press) => {
            press.repeats.retain(|repeat| (ages.start + 1..ages.start + kept).contains(repeat));
            for repeat in &mut press.repeats {
                *repeat -= ages.start;
            }
            press.duration = kept;
        }
        other => *other.duration_mut()? = kept,
    }
    Some(action)
}

fn samples_within(channel: Channel, samples: &[Sample], ages: Range<u64>) -> Vec<Sample> {
    let is_motion = matches!(channel, Channel::Look | Channel::Scroll(_));
    let first = samples.partition_point(|sample| sample.offset <= ages.start);
    let status = samples[..first].last().filter(|sample| !is_motion || sample.offset == ages.start);
    let later = samples[first..].iter().take_while(|sample| sample.offset < ages.end);
    let shifted = |sample: &Sample| Sample { offset: sample.offset.saturating_sub(ages.start), ..*sample };
    let mut kept = Vec::from_iter(status.into_iter().chain(later).map(shifted));
    if channel.pad().is_some() && kept.last().is_some_and(|last| last.value[0] != 0.0) {
        let offset = ages.end - ages.start - 1;
        kept.pop_if(|last| last.offset == offset);
        kept.push(Sample { offset, value: [0.0; 2] });
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clip(events: &str) -> Clip {
        let loaded = retake_format::parse_replay(&format!("<Replay>{events}</Replay>"), "a.xml".as_ref());
        Clip::of_events(&loaded.unwrap().replay.strips[0]).unwrap()
    }

    #[test]
    fn an_excerpt_holds_what_was_held_and_lets_it_go() {
        let whole = clip(
            r#"<Key frame="0" key="A" duration="30" repeats="12 14 25"/><Key frame="2" key="B"/>
               <PadAxisPath frame="5" axis="LeftStickX">0:0.5 10:1 40:0</PadAxisPath>
               <LookPath frame="5">0:1,1 7:2,2 30:3,3</LookPath><Key frame="20" key="C"/>"#,
        );
        let expected = clip(
            r#"<Key frame="0" key="A" duration="10" repeats="2 4"/>
               <PadAxisPath frame="0" axis="LeftStickX">0:0.5 5:1 9:0</PadAxisPath><LookPath frame="0">2:2,2</LookPath>"#,
        );
        assert_eq!(whole.excerpt(10..20), expected);
        assert_eq!(whole.excerpt(0..whole.frames), whole);
    }

    #[test]
    fn no_event_outlasts_its_excerpt() {
        let whole = clip(
            r#"<Deltas frame="0">1 2 3 4 5 6 7 8</Deltas><Touch frame="1" x="1" y="2" duration="3"/><Mouse frame="3" duration="4"/>
               <MovePath frame="4">0:1,1 5:2,2</MovePath><Seed frame="6" value="1"/>"#,
        );
        for (from, to) in (0..12).flat_map(|from| (from + 1..12).map(move |to| (from, to))) {
            let excerpt = whole.excerpt(from..to);
            assert_eq!(Clip::of_events(&excerpt.to_events()), Some(excerpt), "{from}..{to}");
        }
    }
}
