//! Which features of `retake-hooks` fit a game, told from the crates that it is built of.

use super::InitError;
use super::plugins::Integration;
use super::randomness::RandomUse;
use crate::project::{Crate, CrateGraph};

/// The versions of Bevy that the hooks have a feature for.
pub(super) const SUPPORTED: [&str; 2] = ["0.19", "0.20"];

/// What the `ui` feature would turn on in a game that lacks it.
const UI_CRATES: [&str; 4] = ["bevy_ui", "bevy_sprite", "bevy_text", "bevy_picking"];

pub(super) struct Engine {
    /// Otherwise the game has its own loop.
    pub(super) is_bevy: bool,
    /// Of Bevy, or of bevy_reflect: one of [`SUPPORTED`].
    pub(super) version: &'static str,
    /// The engine and all that it is built of. A plugin may use a crate of Bevy that the game's Bevy leaves off.
    crates: Vec<Crate>,
    pub(super) randomness: Vec<RandomUse>,
    pub(super) integrations: Vec<Integration>,
}

impl Engine {
    pub(super) fn of(graph: &CrateGraph) -> Result<Self, InitError> {
        let bevy = graph.find("bevy");
        let engine = bevy.or_else(|| graph.find("bevy_reflect"));
        let version = match engine {
            None => SUPPORTED[0],
            Some(Crate { name, version }) => SUPPORTED
                .into_iter()
                .find(|supported| version.starts_with(&format!("{supported}.")))
                .ok_or_else(|| InitError::Unsupported { name: name.clone(), version: version.clone() })?,
        };
        let crates =
            Vec::from_iter(engine.into_iter().flat_map(|engine| graph.below(engine, |_| true)).cloned());
        let has_ui = missing_for_ui(&crates).is_empty();
        Ok(Self {
            is_bevy: bevy.is_some(),
            version,
            integrations: bevy.map_or_else(Vec::new, |_| Integration::all(graph, version, has_ui)),
            randomness: RandomUse::all(graph, &crates),
            crates,
        })
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.crates.iter().any(|found| found.name == wanted)
    }

    pub(super) fn is_made_of(&self, part: &Crate) -> bool {
        self.crates.contains(part)
    }

    /// The parts of the engine that keep the `ui` feature off.
    pub(super) fn missing_for_ui(&self) -> Vec<&'static str> {
        missing_for_ui(&self.crates)
    }

    /// Whether the hooks' default features add nothing to the game's engine.
    pub(super) fn takes_defaults(&self) -> bool {
        !self.is_bevy || (self.missing_for_ui().is_empty() && self.has("bevy_render"))
    }

    pub(super) fn features(&self) -> Vec<String> {
        let version = self.version.replace('.', "-");
        let main = format!("{}-{version}", if self.is_bevy { "bevy" } else { "reflect" });
        let parts = [
            ("ui", !self.takes_defaults() && self.missing_for_ui().is_empty()),
            ("render", !self.takes_defaults() && self.has("bevy_render")),
            ("audio", self.has("bevy_audio")),
            ("pin-entropy", self.randomness.iter().any(RandomUse::can_be_pinned)),
        ];
        let parts = parts.into_iter().filter(|(_, wanted)| *wanted).map(|(name, _)| name.to_owned());
        let plugins = self.integrations.iter().filter_map(|integration| match integration {
            Integration::Feature(name) => Some(name.clone()),
            Integration::Line { .. } => None,
        });
        [main].into_iter().chain(parts).chain(plugins).collect()
    }
}

fn missing_for_ui(crates: &[Crate]) -> Vec<&'static str> {
    UI_CRATES.into_iter().filter(|name| crates.iter().all(|found| found.name != *name)).collect()
}
