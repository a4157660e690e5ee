//! The real clipboard, from which a person pastes while they record.

use std::error::Error;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, CreateWindowAux, WindowClass};
use x11rb::{COPY_DEPTH_FROM_PARENT, COPY_FROM_PARENT, CURRENT_TIME, NONE};

use crate::{clipboard, host};

/// For the program that has the text.
const PATIENCE: Duration = Duration::from_secs(2);

/// The game's copies do not reach it. So its text counts only if the person has copied it since the game last did.
pub(super) struct PersonsClipboard {
    stale: Option<String>,
}

impl PersonsClipboard {
    pub(super) const UNSEEN: Self = Self { stale: None };

    fn news(&self) -> Option<String> {
        let text = clipboard::is_recording().then(read)?.ok().flatten();
        text.filter(|text| Some(text) != self.stale.as_ref())
    }

    pub(super) fn has_news(&self) -> bool {
        self.news().is_some()
    }

    pub(super) fn take_news(&mut self) -> Option<String> {
        self.news().inspect(|text| self.stale = Some(text.clone()))
    }

    pub(super) fn pass_over(&mut self) {
        self.take_news();
    }
}

/// `None` if it holds no text, or so much that it comes in pieces. Under Wayland, XWayland has it too.
fn read() -> Result<Option<String>, Box<dyn Error>> {
    let (display, screen) = x11rb::connect(Some(&super::real_display().unwrap_or_default()))?;
    let (window, root) = (display.generate_id()?, display.setup().roots[screen].root);
    let (class, nothing) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
    display.create_window(
        COPY_DEPTH_FROM_PARENT,
        window,
        root,
        0,
        0,
        1,
        1,
        0,
        class,
        COPY_FROM_PARENT,
        &nothing,
    )?;
    let selection = display.intern_atom(false, b"CLIPBOARD")?.reply()?.atom;
    let text = display.intern_atom(false, b"UTF8_STRING")?.reply()?.atom;
    display.convert_selection(window, selection, text, text, CURRENT_TIME)?.check()?;
    let began = host::now();
    while host::now() - began < PATIENCE {
        match display.poll_for_event()? {
            Some(Event::SelectionNotify(answer)) if answer.property == NONE => break,
            Some(Event::SelectionNotify(_)) => {
                let found = display.get_property(false, window, text, text, 0, u32::MAX / 4)?.reply()?;
                return Ok((found.type_ == text).then(|| String::from_utf8_lossy(&found.value).into_owned()));
            }
            _ => host::sleep(Duration::from_millis(1)),
        }
    }
    Ok(None)
}
