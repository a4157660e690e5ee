//! A stroll: pressing one button after another at random, whatever that gains or loses. The rest of the search stays where
//! most has been gained, and so would seldom go back to press Play with each mix of options, or Retry after each defeat.

use std::sync::Arc;

use super::Episode;
use super::rollouts::MOST_MARKS;
use crate::tools::explore::roam::clip::Clip;
use crate::tools::explore::roam::{Breakdown, weighted};

/// Of all frames.
const SHARE: f64 = 0.25;
const SHARE_WITH_A_HERO: f64 = 0.05;
const MOST_FRAMES: u64 = 2000;
/// A stroll counts as at least so many, or a game in which each ends at once would get nothing else.
const LEAST_FRAMES: u64 = 300;
/// Those that no pointer can make take no frames.
const MOST_PRESSES: usize = 400;
/// So many times, it waits a sixth of a second for the next screen's buttons.
const WAITS: usize = 3;

impl Episode<'_, '_> {
    pub(super) fn is_stroll_due(&self) -> bool {
        let can_set_out = self.is_in_a_menu() && self.can_look_aside();
        let log = self.shared.log();
        let share = if log.archive.facts.has_hero() { SHARE_WITH_A_HERO } else { SHARE };
        can_set_out && (log.lore.strolled_frames as f64) < share * log.effort.frames as f64
    }

    pub(super) fn stroll(&mut self) -> Result<(), Breakdown> {
        let (limit, mut marks) = (self.game.frames + MOST_FRAMES, 0);
        self.shared.log().findings.rollouts += 1;
        // Its routes are long and wasteful, and would draw the rest of the search after them.
        self.leaves_routes = false;
        for _ in 0..MOST_PRESSES {
            let is_spent = self.game.frames >= limit || marks >= MOST_MARKS || self.is_too_far();
            if is_spent || !self.can_look_aside() || self.is_over() || !self.press_any(&mut marks)? {
                break;
            }
        }
        self.shared.log().lore.strolled_frames += self.game.frames.max(LEAST_FRAMES);
        Ok(())
    }

    fn is_in_a_menu(&self) -> bool {
        self.game.view.usable_buttons().next().is_some() && self.bearings().spot.square.is_none()
    }

    /// A press that leads out of the menus is taken back, if that was foreseen. Says whether the stroll can go on.
    fn press_any(&mut self, marks: &mut usize) -> Result<bool, Breakdown> {
        let screen = Arc::clone(&self.game.view.screen);
        let chosen = {
            let exits = &self.shared.log().lore.exits;
            let names = self.game.view.usable_buttons().map(|button| button.name.clone());
            let choices = names.map(|name| (Arc::clone(&screen), name));
            weighted(self.random, choices.map(|button| (exits.weight(&button), button)).collect())
        };
        let Some(button) = chosen else { return Ok(false) };
        let Some(clip) = self.click(&button.1) else { return Ok(true) };
        let is_marked = self.shared.log().lore.exits.has(&button);
        if is_marked {
            self.game.mark();
        }
        let mut goes_on = self.play(clip)?.0.is_some();
        for _ in 0..WAITS {
            if goes_on && self.game.view.usable_buttons().next().is_none() {
                goes_on = self.play(Clip::idle(self.fps().div_ceil(6)))?.0.is_some();
            }
        }
        if goes_on && self.is_in_a_menu() {
            // So that the way to a fault can do without its detours.
            self.game.route.note_end(self.shared.log().archive.facts.fingerprint(&self.game.view));
            *marks += usize::from(is_marked);
            return Ok(true);
        }
        self.shared.log().lore.exits.note(button, !goes_on);
        Ok(is_marked && self.go_back()?)
    }
}
