//! Writing a recorded drag by the objects at its ends.

use super::simplify::{Trial, leave_pointer_to};
use super::{Recording, event_at, start_of};
use crate::defaults;
use crate::model::{Action, Drag, Gripper, PointerTarget, Replay};

/// Each try plays the game once, at most to the end.
const MOST_TRIES_AT_DRAGS: usize = 12;

impl Recording {
    /// Tries all at once. Where that fails, the last drag before the failure stays as it was recorded.
    pub(super) fn with_named_drags(&self, replay: Replay, fails_on: Trial) -> Replay {
        let mut drags = Vec::from_iter(&self.drags);
        for _ in 0..MOST_TRIES_AT_DRAGS {
            let mut named = replay.clone();
            drags.retain(|(pressed, ends)| write_drag(&mut named, *pressed, ends).is_some());
            if drags.is_empty() {
                break;
            }
            let Some(failed) = fails_on(&named) else { return named };
            // A drag aims on the frame before its press.
            drags.remove(drags.iter().rposition(|(pressed, _)| *pressed <= failed + 1).unwrap_or(0));
        }
        replay
    }
}

/// Puts in a `Drag` that presses and lets go on the recorded frames, if those leave room for one.
fn write_drag(replay: &mut Replay, pressed: u64, [from, to]: &[PointerTarget; 2]) -> Option<()> {
    let (within, events) = (defaults::patience(replay.settings.fps), &mut replay.strips[0]);
    let press = events
        .iter_mut()
        .find(|event| start_of(event) == pressed && matches!(event.action, Action::Mouse { .. }))?;
    let Action::Mouse { button, duration: held, .. } = press.action else { return None };
    let (start, duration) = (pressed.checked_sub(1)?, held.checked_sub(2).filter(|frames| *frames > 0)?);
    let drag =
        Drag { from: from.clone(), to: to.clone(), gripper: Gripper::Button(button), duration, within };
    *press = event_at(start, Action::Drag(Box::new(drag)));
    leave_pointer_to(events, &[start..=pressed + held]);
    Some(())
}
