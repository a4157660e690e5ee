//! Which reader each event has.

use super::fields::Fields;
use super::input::{self, finger, pad, pad_axis, pad_button, scroll_unit};
use super::{checks, goldens, peers, recorded, signals, surveys, values, world};
use crate::defaults;
use crate::model::{Action, Channel, Start};

pub(super) fn start(fields: &mut Fields) -> Start {
    if fields.has("frame") {
        let help = "`frame` counts from the strip's start, and `delay` from the end of the element above";
        fields.forbid("delay", "cannot be combined with `frame`", Some(help));
    }
    match fields.time("frame") {
        Some(frame) => Start::At(frame),
        None => Start::After(fields.time("delay").unwrap_or(0)),
    }
}

/// `None` after a mistake that leaves nothing to build.
pub(super) fn action(fields: &mut Fields) -> Option<Action> {
    let flag = |fields: &mut Fields, name| fields.get(name, values::flag).unwrap_or(true);
    Some(match fields.spec.name {
        "EventStrip" => Action::Strip {
            repeat: fields.get("repeat", |text| values::whole(text, 1..=u64::MAX)).unwrap_or(1),
            include: fields.get("include", values::path),
        },
        "Parallel" => Action::Parallel,
        "Wait" => Action::Wait { duration: fields.time("duration").unwrap_or(0) },
        "Key" => input::key(fields),
        "Type" => Action::Type { text: fields.get("text", values::filled).unwrap_or_default() },
        "Compose" => Action::Compose {
            text: fields.get("text", values::filled).unwrap_or_default(),
            within: fields.patience(),
        },
        "Clipboard" => Action::Clipboard { text: fields.string("text").unwrap_or_default() },
        "Drop" => Action::Drop { path: fields.get("path", values::path).unwrap_or_default() },
        "CloseWindow" => Action::CloseWindow,
        "Move" => input::glide(fields),
        "Mouse" => input::mouse(fields),
        "Click" => input::click(fields),
        "Drag" => input::drag(fields),
        "Scroll" => input::scroll(fields),
        "Look" => input::look(fields),
        "Touch" => input::touch(fields),
        "PadButton" => input::press_pad(fields)?,
        "PadAxis" => input::push_pad(fields)?,
        "PointerLeave" => Action::PointerLeave,
        "Focus" => Action::Focus { focused: flag(fields, "focused") },
        "Resize" => recorded::resize(fields),
        "PadConnection" => Action::PadConnection { pad: pad(fields), connected: flag(fields, "connected") },
        "Deltas" => recorded::deltas(fields),
        "Check" => Action::Check(checks::check(fields, 0)?),
        "Until" => Action::Until(checks::gate(fields, defaults::patience(fields.fps))?),
        "If" => Action::If(checks::gate(fields, 0)?),
        "CheckLayout" => surveys::check_layout(fields),
        "CheckLeaks" => surveys::check_leaks(fields),
        "Remember" => checks::remember(fields)?,
        "CheckLog" => checks::check_log(fields),
        "CheckClipboard" => checks::check_clipboard(fields),
        "CheckMessage" => signals::check_message(fields),
        "CheckSound" => signals::check_sound(fields),
        "Call" => checks::call(fields),
        "Restart" => Action::Restart { date: fields.get("date", world::date) },
        "Kill" => Action::Kill,
        "On" => Action::On { peer: fields.get("peer", peers::peer_name).unwrap_or_default() },
        "Network" => peers::network(fields),
        "CheckSame" => peers::check_same(fields)?,
        "CheckExit" => checks::check_exit(fields),
        "Watch" => checks::watch(fields)?,
        "Seed" => checks::seed(fields),
        "Delta" => checks::delta(fields),
        "Set" => checks::set(fields)?,
        "Send" => checks::send(fields),
        "Snapshot" => goldens::snapshot(fields),
        "CheckHash" => goldens::check_hash(fields),
        "Screenshot" => goldens::screenshot(fields),
        "Baseline" => goldens::baseline(fields),
        "Checksums" => goldens::checksums(fields),
        _ => {
            let channel = channel(fields);
            recorded::path(fields, channel)
        }
    })
}

fn channel(fields: &mut Fields) -> Channel {
    match fields.spec.name {
        "MovePath" => Channel::Pointer,
        "LookPath" => Channel::Look,
        "ScrollPath" => Channel::Scroll(scroll_unit(fields)),
        "TouchPath" => Channel::Touch(finger(fields)),
        "PadAxisPath" => pad_axis(fields),
        "PadButtonPath" => pad_button(fields),
        other => unreachable!("the vocabulary has the event <{other}>, which nothing reads"),
    }
}
