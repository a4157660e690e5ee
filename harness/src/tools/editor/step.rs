//! What pointing at the game adds to a replay.

use retake_format::attribute_value;
use retake_format::model::PointerTarget;
use serde::Deserialize;

use crate::tools::Error;
use crate::tools::debugger::Debugger;

/// A key that was down for less is a tap.
const LEAST_HOLD_MILLIS: u64 = 250;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    Click {
        at: [f32; 2],
        button: Option<String>,
    },
    /// Of an object, with the attributes that find it.
    ClickOn(Attributes),
    /// `keys` are the codes of a browser's events, the modifiers first.
    Key {
        keys: Vec<String>,
        millis: u64,
    },
    Type(String),
    Check(Attributes),
}

type Attributes = Vec<(String, String)>;

impl Step {
    /// Its element's name and attributes, without its start.
    pub(super) fn element(
        self,
        debugger: &mut Debugger,
        peer: Option<&str>,
    ) -> Result<(&'static str, Attributes), Error> {
        let pair = |name: &str, value: String| (name.to_owned(), value);
        Ok(match self {
            Self::Click { at, button } => {
                let mut attributes = match debugger.point(peer, at)? {
                    PointerTarget::Point([x, y]) => vec![pair("x", x.to_string()), pair("y", y.to_string())],
                    PointerTarget::Object { locator, at } => {
                        let aim =
                            (at != PointerTarget::CENTRE).then(|| ("at", format!("{}, {}", at[0], at[1])));
                        locator.attributes().chain(aim).map(|(name, value)| pair(name, value)).collect()
                    }
                };
                attributes.extend(button.map(|button| pair("button", button)));
                ("Click", attributes)
            }
            Self::ClickOn(attributes) => ("Click", attributes),
            Self::Key { keys, millis } => {
                let frames = millis.saturating_mul(debugger.opened().context().fps().into()) / 1000;
                let hold =
                    (millis >= LEAST_HOLD_MILLIS && frames > 1).then(|| pair("duration", frames.to_string()));
                let chord = Vec::from_iter(keys.iter().map(|code| key_name(code))).join("+");
                ("Key", [pair("key", chord)].into_iter().chain(hold).collect())
            }
            Self::Type(text) => ("Type", vec![pair("text", text)]),
            Self::Check(attributes) => ("Check", attributes),
        })
    }
}

/// As people write it: `A` for `KeyA`, and `Super` for what browsers call `Meta`.
fn key_name(code: &str) -> String {
    let short = ["Key", "Digit", "Arrow"].iter().find_map(|prefix| code.strip_prefix(prefix));
    short.unwrap_or(code).replace("Meta", "Super")
}

/// An empty element, or the start tag of one if `end` is `>`.
pub(super) fn tag(name: &str, attributes: impl IntoIterator<Item = (String, String)>, end: &str) -> String {
    let attributes =
        attributes.into_iter().map(|(name, value)| format!(" {name}=\"{}\"", attribute_value(&value)));
    format!("<{name}{}{end}", String::from_iter(attributes))
}
