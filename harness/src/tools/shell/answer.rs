//! What the shell says to one line.

use retake_protocol::{ComponentState, LogLine, Picture};
use serde_json::{Map, Value, json};

use crate::judge::outcome::{Fault, FaultKind};
use crate::tools::Error;
use crate::tools::inspect::filter::Selection;

#[derive(Default)]
pub(crate) struct Answer {
    /// Warnings too.
    pub(crate) faults: Vec<Fault>,
    /// What the game has logged meanwhile.
    pub(crate) log: Vec<LogLine>,
    /// For a terminal, and so with colour codes.
    pub(crate) text: String,
    pub(crate) state: Option<Value>,
    pub(crate) picture: Option<Picture>,
}

impl Answer {
    pub(crate) fn of_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(crate) fn refusal(reason: impl AsRef<str>) -> Self {
        let mut lines = reason.as_ref().lines().map(str::trim).filter(|line| !line.is_empty());
        let fault = Fault::new(FaultKind::Invalid, lines.next().unwrap_or_default()).facts("note", lines);
        Self { faults: vec![fault], ..Self::default() }
    }

    /// A session goes on after any error but Ctrl-C.
    pub(crate) fn of_error(error: Error) -> Result<Self, Error> {
        match error {
            Error::Invalid(invalid) => Ok(Self { faults: Fault::of_invalid(&invalid), ..Self::default() }),
            error if error.is_interruption() => Err(error),
            error => Ok(Self::refusal(error.to_string())),
        }
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.faults.iter().any(|fault| fault.kind != FaultKind::Warning)
    }
}

/// That of the one game, or `peers` with that of each by its name.
pub(crate) fn states(selections: &[(Option<&str>, Selection<'_>)]) -> Value {
    if let [(None, only)] = selections {
        return state(only);
    }
    let peers =
        selections.iter().map(|(peer, selection)| (peer.unwrap_or_default().to_owned(), state(selection)));
    json!({ "peers": Map::from_iter(peers) })
}

/// Each value is text, as `equals` would take it.
fn state(selection: &Selection<'_>) -> Value {
    let values = |types: &[&ComponentState]| {
        let fields = |of: &ComponentState| {
            Map::from_iter(of.fields.iter().map(|field| (field.path.clone(), field.value.clone().into())))
        };
        Map::from_iter(types.iter().map(|state| (state.name.clone(), fields(state).into())))
    };
    let objects = selection.objects.iter().map(|shown| {
        let locator = shown.object.locator.as_ref().map(|locator| {
            Map::from_iter(locator.attributes().map(|(name, value)| (name.into(), value.into())))
        });
        json!({
            "path": shown.object.path,
            "text": shown.object.text,
            "visible": shown.object.visible,
            "locator": locator,
            "components": values(&shown.components),
        })
    });
    json!({
        "states": Map::from_iter(selection.states.iter().map(|(name, value)| (name.clone(), value.clone().into()))),
        "unread_states": selection.unread_states,
        "resources": values(&selection.resources),
        "objects": Value::from_iter(objects),
    })
}
