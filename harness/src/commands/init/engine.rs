//! Which features of `retake-hooks` fit a game, told from the crates that it is built of.

use super::InitError;

/// The versions of Bevy that the hooks have a feature for.
pub(super) const SUPPORTED: [&str; 2] = ["0.19", "0.20"];

/// What the `ui` feature would turn on in a game that lacks it.
const UI_CRATES: [&str; 4] = ["bevy_ui", "bevy_sprite", "bevy_text", "bevy_picking"];

pub(super) struct Engine {
    /// Otherwise the game has its own loop.
    pub(super) is_bevy: bool,
    /// Of Bevy, or of bevy_reflect: one of [`SUPPORTED`].
    pub(super) version: &'static str,
    crates: Vec<(String, String)>,
}

impl Engine {
    pub(super) fn of(crates: Vec<(String, String)>) -> Result<Self, InitError> {
        let find = |wanted: &str| crates.iter().find(|(name, _)| name == wanted);
        let version = match find("bevy").or_else(|| find("bevy_reflect")) {
            None => SUPPORTED[0],
            Some((name, version)) => SUPPORTED
                .into_iter()
                .find(|supported| version.starts_with(&format!("{supported}.")))
                .ok_or_else(|| InitError::Unsupported { name: name.clone(), version: version.clone() })?,
        };
        Ok(Self { is_bevy: find("bevy").is_some(), version, crates })
    }

    pub(super) fn has(&self, wanted: &str) -> bool {
        self.crates.iter().any(|(name, _)| name == wanted)
    }

    /// The parts of the engine that keep the `ui` feature off.
    pub(super) fn missing_for_ui(&self) -> Vec<&'static str> {
        UI_CRATES.into_iter().filter(|name| !self.has(name)).collect()
    }

    /// Whether the hooks' default features add nothing to the game's engine.
    pub(super) fn takes_defaults(&self) -> bool {
        !self.is_bevy || (self.missing_for_ui().is_empty() && self.has("bevy_render"))
    }

    pub(super) fn features(&self) -> Vec<String> {
        let version = self.version.replace('.', "-");
        if !self.is_bevy {
            return vec![format!("reflect-{version}")];
        }
        let parts = [
            ("ui", !self.takes_defaults() && self.missing_for_ui().is_empty()),
            ("render", !self.takes_defaults() && self.has("bevy_render")),
            ("audio", self.has("bevy_audio")),
        ];
        let parts = parts.into_iter().filter(|(_, wanted)| *wanted).map(|(name, _)| name.to_owned());
        [format!("bevy-{version}")].into_iter().chain(parts).collect()
    }
}
