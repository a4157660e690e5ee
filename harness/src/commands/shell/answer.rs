//! What the shell says to one line, as text or as JSON.

use retake_format::protocol::{ComponentState, LogLine};
use retake_format::source::Invalid;
use serde_json::{Map, Value, json};

use crate::commands::inspect::filter::Selection;
use crate::outcome::{Fault, FaultKind};
use crate::report;
use crate::text::output_line;

#[derive(Default)]
pub(super) struct Answer {
    /// Warnings too.
    pub(super) faults: Vec<Fault>,
    /// What the game has logged meanwhile.
    pub(super) log: Vec<LogLine>,
    /// For a terminal, and so with colour codes.
    pub(super) text: String,
    pub(super) state: Option<Value>,
}

impl Answer {
    pub(super) fn of_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn refusal(reason: impl AsRef<str>) -> Self {
        let mut lines = reason.as_ref().lines().map(str::trim).filter(|line| !line.is_empty());
        let fault = Fault::new(FaultKind::Invalid, lines.next().unwrap_or_default()).facts("note", lines);
        Self { faults: vec![fault], ..Self::default() }
    }

    pub(super) fn of_invalid(invalid: &Invalid) -> Self {
        Self { faults: Fault::of_invalid(invalid), ..Self::default() }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.faults.iter().any(|fault| fault.kind != FaultKind::Warning)
    }

    /// `frame` is where the game stands now.
    pub(super) fn print(&self, frame: u64, json: bool) {
        if json {
            return say!("{}", self.json(frame));
        }
        // A plugin may log one line on every frame.
        for alike in self.log.chunk_by(|one, next| one.message == next.message) {
            let times = if alike.len() > 1 { format!(" ({} times)", alike.len()) } else { String::new() };
            say!("  {}: {}{times}", alike[0].level.name(), output_line(&alike[0].message));
        }
        self.faults.iter().for_each(|fault| say!("{}", report::fault_text(fault, report::colour_wanted())));
        match (self.text.trim_end(), self.has_failed()) {
            ("", false) => say!("ok, frame {frame}"),
            ("", true) => {}
            (text, _) => say!("{text}"),
        }
    }

    fn json(&self, frame: u64) -> Value {
        let faults = |are_warnings: bool| {
            let faults =
                self.faults.iter().filter(move |fault| (fault.kind == FaultKind::Warning) == are_warnings);
            Value::from_iter(faults.map(|fault| {
                json!({ "message": fault.headline, "frame": fault.frame, "text": report::fault_text(fault, false) })
            }))
        };
        let line = |line: &LogLine| json!({ "frame": line.frame, "level": line.level.name(), "message": line.message });
        json!({
            "ok": !self.has_failed(),
            "frame": frame,
            "errors": faults(false),
            "warnings": faults(true),
            "log": Value::from_iter(self.log.iter().map(line)),
            "text": anstream::adapter::strip_str(&self.text).to_string(),
            "state": self.state,
        })
    }
}

/// Each value is text, as `equals` would take it.
pub(super) fn state(selection: &Selection<'_>) -> Value {
    let values = |types: &[&ComponentState]| {
        let fields = |of: &ComponentState| {
            Map::from_iter(of.fields.iter().map(|it| (it.path.clone(), it.value.clone().into())))
        };
        Map::from_iter(types.iter().map(|it| (it.name.clone(), fields(it).into())))
    };
    let objects = selection.objects.iter().map(|shown| {
        let locator = shown
            .object
            .locator
            .as_ref()
            .map(|it| Map::from_iter(it.attributes().map(|(name, value)| (name.into(), value.into()))));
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
        "resources": values(&selection.resources),
        "objects": Value::from_iter(objects),
    })
}
