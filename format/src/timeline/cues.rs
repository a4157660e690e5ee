//! The timeline of one peer. The events of its root start only when they are cued, and may run side by side.

use std::sync::Arc;

use super::{Around, Executor, Pass, Timeline};
use crate::model::Replay;
use crate::place::Place;

impl<Active> Timeline<Active> {
    /// For the replay of a [`Casting`](crate::model::Casting). It has ended whenever no cue runs.
    pub fn awaiting_cues(replay: Arc<Replay>) -> Self {
        let mut timeline = Self::new(replay);
        (timeline.root.parallel, timeline.root.unended) = (true, 0);
        timeline.root.due.clear();
        timeline
    }

    /// Starts the root's event with this index, on a frame that has been played. `around` encloses it in the whole replay.
    pub fn cue(
        &mut self,
        index: usize,
        around: Vec<Place>,
        frame: u64,
        executor: &mut impl Executor<Active = Active>,
    ) {
        let pass = &mut Pass { schedule: &self.schedule, frame, around: Around::default(), executor };
        self.root.unended += 1;
        let at = self.root.begin(index, around, pass);
        self.root.play_event(at, pass);
    }
}
