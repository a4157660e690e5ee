//! When events start and end on the clocks of their strips.
//!
//! A strip's clock stands still while one of its events waits, so the times are exact but for an event that holds
//! others which wait.

use std::ops::Range;

use super::{Action, Replay, Start, StripId};

/// The times of the events that a replay plays.
#[derive(Clone, Debug)]
pub struct Layout(Vec<StripLayout>);

#[derive(Clone, Debug, Default)]
struct StripLayout {
    spans: Vec<Range<u64>>,
    length: u64,
    is_parallel: bool,
    is_reached: bool,
}

impl Layout {
    /// Measures every strip.
    pub fn of(replay: &Replay) -> Self {
        let mut layout = Self(vec![StripLayout::default(); replay.strips.len()]);
        layout.measure(replay, StripId::ROOT, false);
        layout
    }

    /// Follows a change to one strip's own events. Those around it keep their old times until they are measured too.
    pub fn measure_again(&mut self, replay: &Replay, id: StripId) {
        self.0[id.0 as usize].is_reached = false;
        self.measure(replay, id, self.is_parallel(id));
    }

    fn measure(&mut self, replay: &Replay, id: StripId, is_parallel: bool) -> u64 {
        if !self.0[id.0 as usize].is_reached {
            let mut spans: Vec<Range<u64>> = Vec::new();
            for event in replay.strip(id) {
                let start = match event.start {
                    Start::After(delay) if !is_parallel => spans.last().map_or(0, |span| span.end) + delay,
                    Start::After(time) | Start::At(time) => time,
                };
                let length = event.children.map_or(event.action.least_length(), |children| {
                    self.measure(replay, children, event.action == Action::Parallel) * event.action.repeats()
                });
                spans.push(start..start + length);
            }
            let length = spans.iter().map(|span| span.end).max().unwrap_or(0);
            self.0[id.0 as usize] = StripLayout { spans, length, is_parallel, is_reached: true };
        }
        self.length(id)
    }

    /// One for each event of the strip.
    pub fn spans(&self, id: StripId) -> &[Range<u64>] {
        &self.0[id.0 as usize].spans
    }

    /// When its last event ends.
    pub fn length(&self, id: StripId) -> u64 {
        self.0[id.0 as usize].length
    }

    /// Whether it is the inside of a `Parallel`.
    pub fn is_parallel(&self, id: StripId) -> bool {
        self.0[id.0 as usize].is_parallel
    }
}
