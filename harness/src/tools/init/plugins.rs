//! The plugins that the hooks need an integration for, and how a game's version of each gets one.

use crate::project::{Crate, CrateGraph};

struct Known {
    name: &'static str,
    /// The hooks have a feature for each of these minor versions, with its Bevy. The oldest comes first.
    versions: [(u32, &'static str); 2],
    macro_name: &'static str,
    /// What the integration makes possible.
    gain: &'static str,
    needs_ui: bool,
}

const KNOWN: [Known; 2] = [
    Known {
        name: "bevy_egui",
        versions: [(42, "0.19"), (43, "0.20")],
        macro_name: "egui",
        gain: "find its widgets",
        needs_ui: true,
    },
    Known {
        name: "bevy_kira_audio",
        versions: [(26, "0.19"), (27, "0.20")],
        macro_name: "kira",
        gain: "hear its sounds",
        needs_ui: false,
    },
];

pub(super) enum Integration {
    /// A feature of the hooks gives it.
    Feature(String),
    /// The game must add it.
    Line { call: String, advice: String },
}

impl Integration {
    pub(super) fn all(graph: &CrateGraph, bevy: &str, has_ui: bool) -> Vec<Self> {
        let usable = KNOWN.iter().filter(|known| has_ui || !known.needs_ui);
        usable.filter_map(|known| Some(Self::of(known, graph.find(known.name)?, bevy))).collect()
    }

    fn of(known: &Known, Crate { name, version }: &Crate, bevy: &str) -> Self {
        let fits = |(minor, its_bevy): &&(u32, &str)| {
            version.starts_with(&format!("0.{minor}.")) && *its_bevy == bevy
        };
        if let Some((minor, _)) = known.versions.iter().find(fits) {
            return Self::Feature(format!("{}-0-{minor}", name.replace('_', "-")));
        }
        let (call, gain) = (format!("retake_hooks::{}!(", known.macro_name), known.gain);
        let [(first, _), (last, _)] = known.versions;
        let advice = format!(
            "The hooks have no feature for {name} {version}, only for 0.{first} and 0.{last}. Replays cannot {gain}, and a check \
             that depends on that fails, until you add this line. It compiles against the game's own version:\n\n    \
             app.add_plugins({call}));"
        );
        Self::Line { call, advice }
    }
}
