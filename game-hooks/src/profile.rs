//! The game's part in `retake profile`: it times frames, and sends the times after each turn.

use std::cmp::Reverse;

use retake_protocol::{FrameTime, Report, Timings};

use crate::link::Link;
use crate::stopwatch;

/// Short enough that a machine's speed is about the same in two games' turns.
const FRAMES_IN_A_TURN: usize = 60;
const LONGEST_OF_A_FRAME: usize = 3;

pub(crate) struct Profiler {
    /// The frame being timed. `None` during start-up.
    frame: Option<u64>,
    turn: Timings,
}

impl Profiler {
    pub(crate) fn start() -> Self {
        stopwatch::start();
        Self { frame: None, turn: Timings { is_start: true, ..Timings::default() } }
    }

    /// Ends the frame before, and after a turn waits for the next.
    pub(crate) fn begin_frame(&mut self, frame: u64, link: &Link) {
        stopwatch::leave_out(|| {
            self.close_frame();
            if self.turn.frames.len() >= if self.turn.is_start { 1 } else { FRAMES_IN_A_TURN } {
                self.send(link, true);
                link.command(None);
            }
        });
        self.frame = Some(frame);
    }

    /// For the frame in which the game has quit, since no other follows it.
    pub(crate) fn end_frame(&mut self) {
        stopwatch::leave_out(|| self.close_frame());
    }

    /// A frame that has begun and not ended had no Update, and is left out.
    pub(crate) fn finish(&mut self, link: &Link) {
        self.send(link, false);
    }

    fn close_frame(&mut self) {
        let Some(frame) = self.frame.take() else { return };
        let (new_work, lap) = stopwatch::end_lap();
        let mut times = Vec::from_iter((0..).zip(lap.iter().map(|time| time.as_nanos() as u64)));
        self.turn.new_work.extend(new_work);
        self.turn.totals.resize(times.len(), 0);
        for (total, (_, time)) in self.turn.totals.iter_mut().zip(&times) {
            *total += time;
        }

        let time = times.iter().map(|(_, time)| time).sum();
        times.retain(|(_, time)| *time > 0);
        times.sort_unstable_by_key(|(_, time)| Reverse(*time));
        times.truncate(LONGEST_OF_A_FRAME);
        self.turn.frames.push(FrameTime { frame, time, longest: times });
    }

    fn send(&mut self, link: &Link, waits: bool) {
        link.send(&Report::Timings(Box::new(Timings { waits, ..std::mem::take(&mut self.turn) })));
    }
}
