//! How a game stands, put together from its observations.

use std::collections::BTreeMap;
use std::sync::Arc;

use retake_protocol::{Button, Observation, Reading};

/// The screen, and whether it shows buttons. A game without states has menus all the same.
pub(super) type Setting = (Arc<str>, bool);

#[derive(Clone, Default)]
pub(super) struct View {
    /// By the ids of their facts.
    pub(super) readings: BTreeMap<u64, Reading>,
    /// The facts that the last observation has given another value, each with the one before. One that has come or gone
    /// is not among them.
    pub(super) revised: Vec<(u64, Reading)>,
    pub(super) buttons: Arc<[Button]>,
    /// The variants of all its states, in one line.
    pub(super) screen: Arc<str>,
}

impl View {
    pub(super) fn take(&mut self, observation: &Observation) {
        self.revised.clear();
        for (id, reading) in &observation.changed {
            match reading {
                Some(reading) => self
                    .revised
                    .extend(self.readings.insert(*id, reading.clone()).map(|before| (*id, before))),
                None => _ = self.readings.remove(id),
            }
        }
        if let Some(buttons) = &observation.buttons {
            self.buttons = buttons.as_slice().into();
        }
    }

    pub(super) fn enter(&mut self, states: &[(String, String)]) {
        let mut variants =
            Vec::from_iter(states.iter().map(|(state, variant)| format!("{state}::{variant}")));
        variants.sort();
        self.screen = variants.join(", ").into();
    }

    pub(super) fn usable_buttons(&self) -> impl Iterator<Item = &Button> {
        self.buttons.iter().filter(|button| !button.is_hidden && !button.is_disabled)
    }

    pub(super) fn setting(&self) -> Setting {
        (Arc::clone(&self.screen), self.buttons.iter().any(|button| !button.is_hidden))
    }
}
