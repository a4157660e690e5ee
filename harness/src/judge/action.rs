//! What the harness must know of each kind of event. Every match here names all kinds, so that a new one does
//! not compile until it has been thought about.

#![warn(clippy::wildcard_enum_match_arm)]

use retake_format::Edit;
use retake_format::model::{Action, Condition, Locator, PointerTarget, Role, Subject};
use retake_protocol::Problem;

/// The kinds that only give input or time, and name no object. As a pattern.
macro_rules! plain_input {
    () => {
        Action::Wait { .. }
            | Action::Key(_)
            | Action::Type { .. }
            | Action::Mouse { .. }
            | Action::Scroll { .. }
            | Action::Look { .. }
            | Action::Touch { .. }
            | Action::PadButton { .. }
            | Action::PadAxis { .. }
            | Action::PadButtonCode { .. }
            | Action::PadAxisCode { .. }
            | Action::Path { .. }
            | Action::PointerLeave
            | Action::Focus { .. }
            | Action::Resize { .. }
            | Action::PadConnection { .. }
            | Action::Delta { .. }
            | Action::Deltas { .. }
            | Action::CloseWindow
            | Action::Drop { .. }
    };
}

/// Where a check keeps the value that blessing writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Golden<'a> {
    /// In a text file, for this name.
    Text(&'a str),
    /// In a picture, for this name.
    Picture(&'a str),
    /// In a baseline's file, for this name.
    History(&'a str),
    /// In the replay itself.
    Inline,
}

pub(crate) fn golden(action: &Action) -> Option<Golden<'_>> {
    match action {
        Action::Snapshot { name, .. } => Some(Golden::Text(name)),
        Action::Screenshot(screenshot) => Some(Golden::Picture(&screenshot.name)),
        Action::Baseline(baseline) => Some(Golden::History(&baseline.name)),
        Action::CheckHash { .. } | Action::Checksums(_) | Action::Checksums2(_) => Some(Golden::Inline),
        Action::Check(_) if is_mark(action) => Some(Golden::Inline),
        plain_input!()
        | Action::Strip { .. }
        | Action::Parallel
        | Action::Move { .. }
        | Action::Click { .. }
        | Action::Check(_)
        | Action::CheckLog(_)
        | Action::CheckExit { .. }
        | Action::Remember { .. }
        | Action::Watch { .. }
        | Action::Seed { .. }
        | Action::Set { .. }
        | Action::Send { .. }
        | Action::TouchObject(_)
        | Action::Compose { .. }
        | Action::CheckSignal(_)
        | Action::Clipboard { .. }
        | Action::CheckClipboard(_)
        | Action::Call(_)
        | Action::Until(_)
        | Action::If(_)
        | Action::Drag(_)
        | Action::CheckLayout(_)
        | Action::CheckLeaks(_)
        | Action::On { .. }
        | Action::Network(_)
        | Action::CheckSame(_)
        | Action::Kill
        | Action::Restart { .. } => None,
    }
}

/// Whether it is a check that a mark has written, and that blessing may refresh.
pub(crate) fn is_mark(action: &Action) -> bool {
    matches!(action, Action::Check(check) if check.recorded_value().is_some())
}

/// The edit that gives a check which a mark has written this value.
pub(crate) fn mark_edit(action: &Action, value: &str) -> Option<Edit> {
    let Action::Check(check) = action else { return None };
    Some(Edit::Mark(check.recorded_value()?.0, value.to_owned()))
}

/// Whether the same input at other times could keep an event from failing in this way.
pub(crate) fn may_be_timing(problem: &Problem) -> bool {
    let is_of_the_moment = matches!(
        problem,
        Problem::NotFound { .. }
            | Problem::Several { .. }
            | Problem::Hidden { .. }
            | Problem::Covered { .. }
            | Problem::Disabled { .. }
            | Problem::QuitEarly { .. }
    );
    is_of_the_moment || problem.is_unmet_condition()
}

/// What a failure calls it.
pub(crate) fn noun(action: &Action) -> &'static str {
    match action.role() {
        Role::Check if matches!(action, Action::Call(_)) => "call",
        Role::Check if matches!(action, Action::Until(_)) => "<Until>",
        Role::Check => "check",
        Role::Other if matches!(action, Action::If(_)) => "<If>",
        Role::Container if matches!(action, Action::On { .. }) => "<On>",
        Role::Input if matches!(action, Action::Drag(_)) => "drag",
        Role::Input if matches!(action, Action::TouchObject(_)) => "touch",
        Role::Input if matches!(action, Action::Click { .. }) => "click",
        Role::Input if matches!(action, Action::Move { .. }) => "move",
        Role::Input | Role::Container | Role::Other => "event",
    }
}

/// Whether it can stop the clock of its strip: by `within`, or at frame 0 until things are laid out.
pub(crate) fn may_wait(action: &Action) -> bool {
    let by_text = |locator: Option<&Locator>| locator.is_some_and(Locator::needs_layout);
    match action {
        Action::Click { target, .. } | Action::Move { target, .. } => {
            matches!(target, PointerTarget::Object { .. })
        }
        Action::Drag(_) => action.locator().is_some(),
        Action::Check(check) => {
            let by_visibility = check.conditions.iter().any(Condition::needs_layout);
            check.within > 0 || by_visibility || by_text(check.subject.locator())
        }
        Action::Set { subject, .. } => matches!(**subject, Subject::State(_)) || by_text(subject.locator()),
        Action::Remember { subject, .. } => by_text(subject.locator()),
        Action::CheckHash { selection, .. } => by_text(selection.root.as_ref()),
        Action::CheckLog(_)
        | Action::CheckSignal(_)
        | Action::CheckClipboard(_)
        | Action::Call(_)
        | Action::CheckSame(_)
        | Action::Compose { .. } => action.within() > 0,
        Action::CheckExit { .. }
        | Action::Snapshot { .. }
        | Action::Screenshot(_)
        | Action::TouchObject(_)
        | Action::Until(_)
        | Action::If(_)
        | Action::CheckLayout(_)
        | Action::CheckLeaks(_)
        | Action::Restart { .. } => true,
        plain_input!()
        | Action::Strip { .. }
        | Action::Parallel
        | Action::On { .. }
        | Action::Kill
        | Action::Network(_)
        | Action::Checksums(_)
        | Action::Checksums2(_)
        | Action::Baseline(_)
        | Action::Watch { .. }
        | Action::Seed { .. }
        | Action::Clipboard { .. }
        | Action::Send { .. } => false,
    }
}
