//! The screens and the buttons that are known to exist, and which of them have been reached.

use std::collections::{BTreeMap, BTreeSet};

use retake_protocol::Observation;
use serde::{Deserialize, Serialize};

use super::view::View;

/// Texts that a player types could make ever more of either.
const MOST_SCREENS: usize = 256;
const MOST_BUTTONS: usize = 1024;

/// How near a button has come to being pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ButtonStatus {
    Hidden,
    Disabled,
    Untried,
    /// Something lay over it, or it was out of the window.
    Covered,
    Pressed,
}

/// Archives store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Coverage {
    /// Whether each variant of each state has been seen.
    states: BTreeMap<String, BTreeMap<String, bool>>,
    /// By screen, and then by name.
    buttons: BTreeMap<String, BTreeMap<String, ButtonStatus>>,
}

impl Coverage {
    /// `has_moved_on` says that the screen has changed.
    pub(super) fn see(&mut self, view: &View, observation: &Observation, has_moved_on: bool) {
        for (state, variants) in &observation.states {
            // A kept archive may know variants that the game no longer has.
            let known = self.states.remove(state).unwrap_or_default();
            let now = variants.iter().map(|variant| (variant.clone(), known.get(variant) == Some(&true)));
            self.states.insert(state.clone(), now.collect());
        }
        for button in view.buttons.iter().filter(|_| has_moved_on || observation.buttons.is_some()) {
            let status = match (button.is_hidden, button.is_disabled) {
                (true, _) => ButtonStatus::Hidden,
                (false, true) => ButtonStatus::Disabled,
                (false, false) => ButtonStatus::Untried,
            };
            self.raise(&view.screen, &button.name, status);
        }
    }

    pub(super) fn is_untried(&self, screen: &str, button: &str) -> bool {
        self.buttons.get(screen).and_then(|buttons| buttons.get(button)) == Some(&ButtonStatus::Untried)
    }

    pub(super) fn enter(&mut self, state: String, variant: String) {
        self.states.entry(state).or_default().insert(variant, true);
    }

    pub(super) fn raise(&mut self, screen: &str, button: &str, status: ButtonStatus) {
        if let Some(known) = self.buttons.get_mut(screen).and_then(|buttons| buttons.get_mut(button)) {
            *known = status.max(*known);
        } else if self.buttons.len() < MOST_SCREENS || self.buttons.contains_key(screen) {
            let buttons = self.buttons.entry(screen.to_owned()).or_default();
            buttons.extend((buttons.len() < MOST_BUTTONS).then(|| (button.to_owned(), status)));
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (state, variants) in other.states {
            let ours = self.states.entry(state).or_default();
            for (variant, is_seen) in variants {
                *ours.entry(variant).or_default() |= is_seen;
            }
        }
        for (screen, buttons) in other.buttons {
            for (button, status) in buttons {
                self.raise(&screen, &button, status);
            }
        }
    }

    /// Each as `State::Variant`, with whether it has been seen.
    pub(crate) fn screens(&self) -> Vec<(String, bool)> {
        let all = self
            .states
            .iter()
            .flat_map(|(state, variants)| variants.iter().map(move |variant| (state, variant)));
        all.map(|(state, (variant, is_seen))| (format!("{state}::{variant}"), *is_seen)).collect()
    }

    /// Each with its screen and its name. One that only ever lay hidden is given once, and not at all if it shows on
    /// another screen.
    pub(crate) fn buttons(&self) -> Vec<(&str, &str, ButtonStatus)> {
        let all = self.buttons.iter().flat_map(|(screen, buttons)| {
            buttons.iter().map(move |(name, status)| (screen.as_str(), name.as_str(), *status))
        });
        let mut listed = BTreeSet::from_iter(
            all.clone().filter(|button| button.2 != ButtonStatus::Hidden).map(|button| button.1),
        );
        all.filter(|&(_, name, status)| status != ButtonStatus::Hidden || listed.insert(name)).collect()
    }
}
