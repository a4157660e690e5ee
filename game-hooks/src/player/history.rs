//! The events that were played, for the report's timeline.

#![warn(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::VecDeque;

use retake_format::model::{Action, Channel, Gripper, PointerTarget, Replay};
use retake_format::timeline::{DueEvent, EventId};
use retake_protocol::{Bar, Lane};

use super::game_log;

const MOST_EVENTS: usize = 3000;

/// An event, how deeply it is nested, its start, its end and a gate's rounds. Labels are made only for those that are kept.
type Played = (EventId, u8, u64, u64, u64);

#[derive(Clone, Default)]
pub(super) struct History(VecDeque<Played>);

impl History {
    pub(super) fn add(&mut self, due: &DueEvent<'_>, end: u64) {
        if self.0.len() == MOST_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back((due.id, due.around.len() as u8, due.started, end, due.rounds));
    }

    pub(super) fn labelled(&self, replay: &Replay) -> Vec<Bar> {
        let bar = |&(id, depth, start, end, rounds): &Played| {
            let event = id.of(replay);
            let (lane, mut label) = describe(&event.action, depth)?;
            if event.action.is_conditional() && rounds == 0 {
                label += " (passed over)";
            } else if matches!(event.action, Action::Until(_)) {
                label += &format!(" ({})", self::rounds(rounds));
            }
            Some(Bar { place: event.place, lane, label, start, end, peer: None })
        };
        self.0.iter().filter_map(bar).collect()
    }
}

pub(super) fn rounds(count: u64) -> String {
    if count == 1 { "1 round".to_owned() } else { format!("{count} rounds") }
}

pub(super) fn describe(action: &Action, depth: u8) -> Option<(Lane, String)> {
    let target = |target: &PointerTarget| match target {
        PointerTarget::Point([x, y]) => format!("{x}, {y}"),
        PointerTarget::Object { locator, .. } => locator.to_string(),
    };
    let named = |lane: Lane, name: &str| (lane, name.to_owned());
    Some(match action {
        Action::Wait { .. } | Action::Network(_) | Action::CheckSame(_) | Action::Kill => return None,
        Action::On { .. } => named(Lane::Strip(depth), "On"),
        Action::Strip { include, .. } => {
            named(Lane::Strip(depth), include.as_deref().unwrap_or("EventStrip"))
        }
        Action::Parallel => named(Lane::Strip(depth), "Parallel"),
        Action::Until(check) => (Lane::Strip(depth), format!("Until {}", check.subject)),
        Action::If(check) => (Lane::Strip(depth), format!("If {}", check.subject)),
        Action::CheckLeaks(_) => named(Lane::Strip(depth), "CheckLeaks"),
        Action::CheckLayout(_) => named(Lane::Checks, "CheckLayout"),
        Action::Drag(drag) => {
            let lane = if matches!(drag.gripper, Gripper::Button(_)) { Lane::Mouse } else { Lane::Touch };
            (lane, format!("Drag {} to {}", target(&drag.from), target(&drag.to)))
        }
        Action::Key(press) => {
            (Lane::Keyboard, press.keys.iter().map(|key| key.name()).collect::<Vec<_>>().join("+"))
        }
        Action::Type { text } => (Lane::Keyboard, format!("Type {text}")),
        Action::Move { target: to, .. } => (Lane::Mouse, format!("Move {}", target(to))),
        Action::Click { target: to, .. } => (Lane::Mouse, format!("Click {}", target(to))),
        Action::TouchObject(touch) => (Lane::Touch, format!("Touch {}", touch.locator)),
        Action::Compose { text, .. } => (Lane::Keyboard, format!("Compose {text}")),
        Action::Clipboard { .. } => named(Lane::State, "Clipboard"),
        Action::CheckClipboard(_) => named(Lane::Checks, "CheckClipboard"),
        Action::Drop { path } => {
            (Lane::Mouse, format!("Drop {}", path.rsplit(['/', '\\']).next().unwrap_or(path)))
        }
        Action::CloseWindow => named(Lane::State, "CloseWindow"),
        Action::Restart { .. } => named(Lane::State, "Restart"),
        Action::Call(call) => (Lane::Checks, format!("Call {}", call.name)),
        Action::CheckSignal(check) => (Lane::Checks, format!("Check {}", check.signal)),
        Action::Mouse { button, .. } => (Lane::Mouse, button.to_string()),
        Action::Scroll { .. } | Action::Path { channel: Channel::Scroll(_), .. } => {
            named(Lane::Mouse, "Scroll")
        }
        Action::Look { .. } | Action::Path { channel: Channel::Look, .. } => named(Lane::Mouse, "Look"),
        Action::PointerLeave | Action::Path { channel: Channel::Pointer, .. } => {
            named(Lane::Mouse, "Pointer")
        }
        Action::Touch { id, .. } | Action::Path { channel: Channel::Touch(id), .. } => {
            (Lane::Touch, format!("Finger {id}"))
        }
        Action::PadButton { pad, button, .. }
        | Action::Path { channel: Channel::PadButton(pad, button), .. } => {
            (Lane::Pad(*pad), button.to_string())
        }
        Action::PadAxis { pad, axis, .. } | Action::Path { channel: Channel::PadAxis(pad, axis), .. } => {
            (Lane::Pad(*pad), axis.to_string())
        }
        Action::PadButtonCode { pad, code, .. }
        | Action::PadAxisCode { pad, code, .. }
        | Action::Path {
            channel: Channel::PadButtonCode(pad, code) | Channel::PadAxisCode(pad, code), ..
        } => (Lane::Pad(*pad), code.to_string()),
        Action::PadConnection { pad, connected } => {
            named(Lane::Pad(*pad), if *connected { "Connect" } else { "Disconnect" })
        }
        Action::Focus { .. } => named(Lane::State, "Focus"),
        Action::Resize { .. } => named(Lane::State, "Resize"),
        Action::Seed { value, .. } => (Lane::State, format!("Seed {value}")),
        Action::Delta { .. } | Action::Deltas { .. } => named(Lane::State, "Delta"),
        Action::Set { subject, .. } => (Lane::State, format!("Set {subject}")),
        Action::Send { type_name, .. } => (Lane::State, format!("Send {type_name}")),
        Action::Remember { name, .. } => (Lane::Checks, format!("Remember {name}")),
        Action::Check(check) => (Lane::Checks, format!("Check {}", check.subject)),
        Action::CheckLog(check) => (Lane::Checks, format!("CheckLog {}", game_log::describe(check))),
        Action::CheckExit { .. } => named(Lane::Checks, "CheckExit"),
        Action::Snapshot { name, .. } => (Lane::Checks, format!("Snapshot {name}")),
        Action::CheckHash { .. } => named(Lane::Checks, "CheckHash"),
        Action::Screenshot(shot) => (Lane::Checks, format!("Screenshot {}", shot.name)),
        Action::Checksums(_) | Action::Checksums2(_) => named(Lane::Checks, "Checksums"),
        Action::Baseline(_) => named(Lane::Checks, "Baseline"),
        Action::Watch { subject, .. } => (Lane::Checks, format!("Watch {subject}")),
    })
}
