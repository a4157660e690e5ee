//! `retake play`: a replay for a person to watch.

use std::time::Duration;

use bevy::prelude::*;
use retake_format::input::Input;

use super::pacer::Pacer;
use super::turn::{Controller, Turn};
use crate::player::Frame;

/// How often a paused window is drawn.
const PAUSED_FRAME: Duration = Duration::from_millis(30);

pub(super) struct Playback {
    skip_to: u64,
    pacer: Pacer,
    paused: bool,
    /// Single steps that were asked for and not yet taken.
    steps: u32,
    /// The frame whose events have been played, and whose Update has yet to run.
    pending: Option<Frame>,
    has_finished: bool,
    status: String,
}

impl Playback {
    pub(super) fn new(skip_to: u64, speed: f64) -> Self {
        let pacer = Pacer::new(speed);
        Self {
            skip_to,
            pacer,
            paused: false,
            steps: 0,
            pending: None,
            has_finished: false,
            status: String::new(),
        }
    }

    fn obey(&mut self, input: &Input) {
        let Input::Key { key, pressed: true, repeat, .. } = input else { return };
        match key.name() {
            "Space" if !repeat => self.paused = !self.paused,
            "ArrowRight" | "Period" => (self.paused, self.steps) = (true, self.steps + 1),
            _ => {}
        }
    }

    fn finish(&mut self, turn: &mut Turn<'_>) {
        if !std::mem::replace(&mut self.has_finished, true) {
            turn.driver.finish(turn.world);
        }
    }

    /// Plays the events of the frame that is on show, unless that is done.
    fn arrive(&mut self, turn: &mut Turn<'_>) {
        if self.pending.is_none() {
            turn.driver.run.patience = Some(PAUSED_FRAME);
            let frame = turn.driver.play(turn.world);
            // A peer waits for the others, and its window must go on being drawn.
            if frame.paused {
                return;
            }
            self.paused |= frame.failed;
            if frame.failed || frame.over {
                self.skip_to = 0;
            }
            if frame.over {
                self.finish(turn);
            }
            self.pending = Some(frame);
        }
    }

    fn wants_update(&mut self, frame: u64) -> bool {
        match self.steps {
            _ if self.has_finished => false,
            // Nothing can be drawn before the first Update.
            _ if frame == 0 => true,
            _ if frame < self.skip_to => self.pacer.has_time(),
            0 => !self.paused && self.pacer.is_due(),
            _ => {
                self.steps -= 1;
                true
            }
        }
    }

    fn describe(&self, frame: u64) -> String {
        let state = match &self.pending {
            Some(Frame { over: true, .. }) => "the end",
            Some(Frame { failed: true, .. }) => "a check failed (Space: go on, Right: step)",
            _ if frame < self.skip_to => "skipping",
            _ if self.paused => "paused (Space: play, Right: step)",
            _ => "playing (Space: pause)",
        };
        format!("frame {frame}, {state}")
    }
}

impl Controller for Playback {
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        for input in &std::mem::take(&mut turn.real.inputs) {
            self.obey(input);
        }
        if turn.real.wants_to_close {
            self.finish(turn);
            return Some(AppExit::Success);
        }
        self.pacer.begin_turn();
        self.arrive(turn);
        while self.pending.is_some() && self.wants_update(turn.driver.frame()) {
            let frame = self.pending.take()?;
            let is_skipping = turn.driver.frame() < self.skip_to;
            turn.set_fast_forwarding(is_skipping);
            if let Some(exit) = turn.update(&frame.inputs, frame.step) {
                turn.driver.game_quit(turn.world, &exit);
                self.finish(turn);
                return Some(exit);
            }
            self.pacer.played(frame.step);
            if is_skipping {
                self.pacer.restart(Duration::ZERO);
            }
            self.arrive(turn);
        }
        if self.paused || self.has_finished {
            self.pacer.restart(PAUSED_FRAME);
        }
        let status = self.describe(turn.driver.frame());
        if status != self.status {
            turn.show_status(&status);
            self.status = status;
        }
        None
    }
}
