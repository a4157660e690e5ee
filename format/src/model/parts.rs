//! Cutting a replay at each `<Restart>`, into one replay for each start of the game.

use std::collections::HashMap;

use super::{Action, Date, Event, Replay, Start, StripId};
use crate::place::Place;

/// What one start of the game plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Its events, on a clock that starts at 0.
    pub replay: Replay,
    /// The `<Restart>` that follows it.
    pub restart: Option<Restart>,
}

/// A `<Restart>`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Restart {
    /// Where it is written.
    pub place: Place,
    /// When the game starts again. With none, time goes on.
    pub date: Option<Date>,
}

/// Some events of a strip, and the `<Restart>` or the `<Kill>` that follows them.
type Piece = (Vec<Event>, Option<Event>);

impl Restart {
    pub(super) fn of(event: &Event) -> Option<Self> {
        let Action::Restart { date } = event.action else { return None };
        Some(Self { place: event.place, date })
    }
}

impl Replay {
    /// Whether it has a `<Restart>`.
    pub fn restarts(&self) -> bool {
        self.events().any(|event| event.action.is_restart())
    }

    /// Its parts, in order; one at least. A strip that holds a `<Restart>` is cut, and its repeats are unrolled.
    pub fn parts(&self) -> Vec<Part> {
        let mut whole = self.clone();
        let part = |whole: &Self, (events, end): Piece| {
            let restart = end.as_ref().and_then(Restart::of);
            let mut replay = whole.excerpt(&events);
            if restart.is_some() {
                replay.settings.frames = 0;
            }
            Part { replay, restart }
        };
        whole.cut(StripId::ROOT).into_iter().map(|piece| part(&whole, piece)).collect()
    }

    /// A replay of these events alone, with the same settings.
    #[must_use]
    pub fn excerpt(&self, events: &[Event]) -> Self {
        let mut excerpt = Self::new(self.settings.clone());
        excerpt.strips[0] = self.copy_into(&mut excerpt, events, &mut HashMap::new());
        excerpt
    }

    fn copy_into(
        &self,
        other: &mut Self,
        events: &[Event],
        copies: &mut HashMap<StripId, StripId>,
    ) -> Vec<Event> {
        let mut events = events.to_vec();
        for children in events.iter_mut().filter_map(|event| event.children.as_mut()) {
            if !copies.contains_key(children) {
                let inside = self.copy_into(other, self.strip(*children), copies);
                copies.insert(*children, other.add_strip(inside));
            }
            *children = copies[children];
        }
        events
    }

    pub(super) fn cut(&mut self, strip: StripId) -> Vec<Piece> {
        let (mut pieces, mut open) = (Vec::new(), Vec::new());
        for event in self.strip(strip).to_vec() {
            let inner = event.children.map(|children| self.cut(children)).filter(|inner| inner.len() > 1);
            match (&event.action, inner) {
                (action, _) if action.ends_process() => pieces.push((std::mem::take(&mut open), Some(event))),
                (Action::Strip { repeat, include }, Some(inner)) => {
                    let mut start = event.start;
                    for (events, restart) in (0..*repeat).flat_map(|_| inner.clone()) {
                        open.push(Event {
                            place: event.place,
                            start: std::mem::replace(&mut start, Start::After(0)),
                            action: Action::Strip { repeat: 1, include: include.clone() },
                            children: (!events.is_empty()).then(|| self.add_strip(events)),
                        });
                        // An empty rest would stand between a `<CheckExit>` and the end of its part.
                        open.pop_if(|last| last.children.is_none() && last.start == Start::After(0));
                        pieces.extend(restart.map(|restart| (std::mem::take(&mut open), Some(restart))));
                    }
                }
                _ => open.push(event),
            }
        }
        pieces.push((open, None));
        pieces
    }
}
