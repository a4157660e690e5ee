//! Bevy's `Clipboard`. With `system_clipboard` it asks the system, for which the seal or the page answers. Without, it is a
//! string of its own, which is kept in step here.

use bevy::ecs::change_detection::Tick;
use bevy::log::tracing::{Dispatch, dispatcher};
use bevy::prelude::*;
#[cfg(feature = "bevy-0-19")]
use bevy_clipboard_0_19::Clipboard;
#[cfg(feature = "bevy-0-20")]
use bevy_clipboard_0_20::Clipboard;
use retake_protocol::Problem;

use crate::clipboard;

/// No feature of the hooks tells, but a handle to the system's is smaller than a string.
const IS_STRING: bool = size_of::<Clipboard>() == size_of::<String>();

/// How things stood when the two last agreed.
#[derive(Default)]
pub(crate) struct SharedClipboard {
    text: String,
    written: Option<Tick>,
}

impl SharedClipboard {
    pub(crate) fn share(&mut self, world: &mut World) -> Result<(), Problem> {
        let Some(mut bevys) = world.get_resource_mut::<Clipboard>() else { return Ok(()) };
        if !IS_STRING {
            return cfg!(any(seals, web)).then_some(()).ok_or_else(|| Problem::Unplayable {
                reason:
                    "with Bevy's `system_clipboard`, a test has its own clipboard only on Linux and the web"
                        .to_owned(),
                remedy: Some(
                    "turn that feature off for tests, or <Skip> the replay on this system".to_owned(),
                ),
            });
        }
        let is_touched = self.written.replace(bevys.last_changed()) != Some(bevys.last_changed());
        let bevys = bevys.bypass_change_detection();
        let copied = is_touched.then(|| quietly(|| bevys.fetch_text().poll_result()?.ok())).flatten();
        if let Some(copied) = copied.filter(|copied| *copied != self.text) {
            clipboard::set(&copied);
            self.text = copied;
        } else if let Some(text) = Some(clipboard::text()).filter(|text| *text != self.text) {
            _ = quietly(|| bevys.set_text(&text));
            self.text = text;
        }
        Ok(())
    }
}

/// Bevy warns of each first use of the string, and this one is not the game's.
fn quietly<R>(work: impl FnOnce() -> R) -> R {
    dispatcher::with_default(&Dispatch::none(), work)
}
