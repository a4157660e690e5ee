//! The buttons that have led out of the menus.

use std::collections::HashMap;
use std::sync::Arc;

/// Beyond so many, all are forgotten and learnt again.
const MOST_EXITS: usize = 10_000;

/// A screen, and the name of a button on it.
type Button = (Arc<str>, String);

/// Each with how often it has ended the game, or has led to a fault.
#[derive(Default)]
pub(super) struct Exits(HashMap<Button, u32>);

impl Exits {
    pub(super) fn note(&mut self, button: Button, has_ended: bool) {
        if self.0.len() >= MOST_EXITS {
            self.0.clear();
        }
        *self.0.entry(button).or_default() += u32::from(has_ended);
    }

    pub(super) fn has(&self, button: &Button) -> bool {
        self.0.contains_key(button)
    }

    /// How likely a stroll is to press it, against 1 for most. An end or a hang takes as long as hundreds of presses.
    pub(super) fn weight(&self, button: &Button) -> f64 {
        f64::from(1 + self.0.get(button).copied().unwrap_or(0)).powi(-3)
    }
}
