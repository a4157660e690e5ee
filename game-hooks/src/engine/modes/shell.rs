//! `retake shell --headed`: a window that shows each line at real speed, and stays drawn between them.

use std::time::Duration;

use bevy::prelude::*;

use super::pacer::Pacer;
use super::turn::{Controller, Turn};
use crate::engine::driver::Driver;

/// How often a paused window is drawn.
const PAUSED_FRAME: Duration = Duration::from_millis(30);

pub(super) struct Shell {
    pacer: Pacer,
    /// Until then, it fast-forwards through the lines so far.
    has_paused: bool,
}

impl Shell {
    pub(super) fn new(driver: &mut Driver) -> Self {
        driver.run.patience = Some(PAUSED_FRAME);
        Self { pacer: Pacer::new(1.0), has_paused: false }
    }
}

impl Controller for Shell {
    fn take_turn(&mut self, turn: &mut Turn<'_>) -> Option<AppExit> {
        turn.real.inputs.clear();
        self.pacer.begin_turn();
        while if self.has_paused { self.pacer.is_due() } else { self.pacer.has_time() } {
            let frame = turn.driver.play(turn.world);
            if frame.paused {
                self.has_paused = true;
                self.pacer.restart(Duration::ZERO);
                turn.show_status(&format!("frame {}, waiting for the shell", turn.driver.run.player.frame()));
                return None;
            }
            let exit = match frame.over {
                true => Some(AppExit::Success),
                false => turn
                    .update(&frame.inputs, frame.step)
                    .inspect(|exit| turn.driver.game_quit(turn.world, exit)),
            };
            if exit.is_some() {
                turn.driver.finish(turn.world);
                return exit;
            }
            self.pacer.played(frame.step);
        }
        if !self.has_paused {
            self.pacer.restart(Duration::ZERO);
        }
        None
    }
}
