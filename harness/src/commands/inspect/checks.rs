//! The state as `<Check>` lines that hold when they are pasted into the replay.

use std::collections::HashSet;

use retake_format::model::{Action, Condition, Locator, PointerTarget, Replay, StripId};
use retake_format::protocol::ComponentState;

use super::filter::Selection;
use crate::text::attribute_value;

type Attributes = Vec<(&'static str, String)>;

/// A piece of XML, led by a comment that says where it goes. Empty if nothing can be checked.
pub(super) fn checks(selection: &Selection<'_>, frame: u64, replay: &Replay) -> String {
    let mut seen = HashSet::new();
    // At frame 0 such a check would wait for frame 1, where it may no longer hold.
    let needs_layout = |check: &Attributes| check.iter().any(|(name, _)| ["text", "visible"].contains(name));
    let possible = attributes(selection).into_iter().filter(|check| frame > 0 || !needs_layout(check));
    let written = possible.filter_map(|attributes| {
        let pairs =
            attributes.iter().map(|(name, value)| Some(format!(" {name}=\"{}\"", attribute_value(value)?)));
        pairs.collect::<Option<String>>()
    });
    let checks: Vec<_> = written.filter(|check| seen.insert(check.clone())).collect();
    if checks.is_empty() {
        return String::new();
    }
    if replay.strip(StripId::ROOT).iter().any(|event| may_wait(&event.action)) {
        // A wait stops the clock that `frame` counts on, so these need a strip with a clock of its own.
        let lines: String = checks.iter().map(|check| format!("  <Check{check}/>\n")).collect();
        format!(
            "<!-- Paste single checks where the replay has come this far. To pin frame {frame} itself, paste\n     \
             all of this at the top of the replay: the last line lets the rest start at frame 0. -->\n\
             <EventStrip>\n  <Wait duration=\"{frame}\"/>\n{lines}</EventStrip>\n<Wait frame=\"0\" duration=\"0\"/>\n"
        )
    } else {
        let lines: String =
            checks.iter().map(|check| format!("<Check frame=\"{frame}\"{check}/>\n")).collect();
        format!("<!-- Paste any of these at the end of the replay. -->\n{lines}")
    }
}

/// Whether it can stop the clock of its strip: by `within`, or at frame 0 until things are laid out.
fn may_wait(action: &Action) -> bool {
    let by_text = |locator: Option<&Locator>| locator.is_some_and(|locator| locator.text.is_some());
    match action {
        Action::Click { target, .. } | Action::Move { target, .. } => {
            matches!(target, PointerTarget::Object { .. })
        }
        Action::Check(check) => {
            let by_visibility = check.conditions.iter().any(|wanted| matches!(wanted, Condition::Visible(_)));
            check.within > 0 || by_visibility || by_text(check.subject.locator())
        }
        Action::Set { subject, .. } | Action::Remember { subject, .. } => by_text(subject.locator()),
        Action::CheckHash { selection, .. } => by_text(selection.root.as_ref()),
        Action::CheckLog(check) => check.within > 0,
        Action::CheckExit { .. } | Action::Snapshot { .. } | Action::Screenshot(_) => true,
        _ => false,
    }
}

/// Unless the user asked for more, only what is the game's own: its states, texts and types.
fn attributes(selection: &Selection<'_>) -> Vec<Attributes> {
    let is_wanted = |value: &&&ComponentState| value.own || selection.is_narrowed;
    let mut checks = Vec::new();
    for (name, value) in &selection.states {
        checks.push(vec![("state", name.clone()), ("equals", value.clone())]);
    }
    for resource in selection.resources.iter().filter(is_wanted) {
        checks.extend(of_value(&[], "resource", resource));
    }
    for shown in &selection.objects {
        let text = shown.object.text.as_deref().map(Locator::normalise_text);
        if let Some(text) = text.filter(|text| shown.object.visible && !text.is_empty()) {
            checks.push(vec![("text", text), ("exists", "true".into())]);
        }
        let Some(locator) = shown.object.locator.as_ref().map(of_locator) else { continue };
        if !shown.object.visible {
            checks.push([locator.clone(), vec![("visible", "false".into())]].concat());
        }
        for component in shown.components.iter().filter(is_wanted) {
            checks.extend(of_value(&locator, "component", component));
        }
    }
    checks
}

fn of_locator(locator: &Locator) -> Attributes {
    let attributes = [
        ("tag", locator.tag.as_ref().map(ToString::to_string)),
        ("text", locator.text.clone()),
        ("with", (!locator.with.is_empty()).then(|| locator.with.join(", "))),
        ("index", locator.index.map(|index| index.to_string())),
    ];
    attributes.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

fn of_value(
    locator: &[(&'static str, String)],
    role: &'static str,
    value: &ComponentState,
) -> Vec<Attributes> {
    let subject = [locator, &[(role, value.name.clone())]].concat();
    if value.fields.is_empty() && value.reflected {
        return vec![[subject, vec![("exists", "true".into())]].concat()];
    }
    let checks = value.fields.iter().filter(|field| field.checkable).map(|field| {
        let property = (!field.path.is_empty()).then(|| ("property", field.path.clone()));
        subject.iter().cloned().chain(property).chain([("equals", field.value.clone())]).collect()
    });
    checks.collect()
}
