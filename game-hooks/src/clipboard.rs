//! The test's own clipboard. Each way by which a game can reach one leads here: its engine's, egui's, X11's and the page's.

use std::sync::{Mutex, PoisonError};

use retake_format::recording::News;
use retake_protocol::Report;

use crate::seal::{self, Mode};

static CLIPBOARD: Mutex<Clipboard> = Mutex::new(Clipboard { text: String::new(), is_recording: false });

struct Clipboard {
    /// In a browser the page keeps it.
    #[cfg_attr(web, expect(dead_code, reason = "see above"))]
    text: String,
    is_recording: bool,
}

fn with<R>(work: impl FnOnce(&mut Clipboard) -> R) -> R {
    Mode::Own.run(|| work(&mut CLIPBOARD.lock().unwrap_or_else(PoisonError::into_inner)))
}

/// With all that the game has copied so far.
pub(crate) fn text() -> String {
    seal::finish_copying();
    stored()
}

/// As another program would.
pub(crate) fn set(text: &str) {
    seal::take_clipboard();
    store(text);
}

/// [`text`], for those who serve the game's copying.
pub(crate) fn stored() -> String {
    cfg_select! {
        web => String::from_utf8_lossy(&crate::page::ask("clipboard", &[]).unwrap_or_default()).into_owned(),
        _ => with(|clipboard| clipboard.text.clone()),
    }
}

/// [`set`], likewise.
pub(crate) fn store(text: &str) {
    cfg_select! {
        web => _ = crate::page::call("copy", text.as_bytes()),
        _ => with(|clipboard| text.clone_into(&mut clipboard.text)),
    }
}

/// From now on a person plays, and can paste from their own clipboard.
pub(crate) fn begin_recording() {
    with(|clipboard| clipboard.is_recording = true);
}

pub(crate) fn is_recording() -> bool {
    with(|clipboard| clipboard.is_recording)
}

/// Takes what the person has on their clipboard into this one and the recording. Call it only when the game asks for the
/// text, since it may be a password that was never meant for the game.
pub(crate) fn record_paste(persons: &str) {
    // No file can hold a zero.
    let persons = persons.replace('\0', "");
    if persons != stored() {
        store(&persons);
        Mode::Own.run(|| crate::link::send(&Report::Recorded(Box::new(News::Pasted(persons)))));
    }
}

/// What a game gets that asks for the text, and would have read it with `real`.
pub(crate) fn paste(real: impl FnOnce() -> Option<String>) -> String {
    if let Some(persons) = is_recording().then(real).flatten() {
        seal::finish_copying();
        record_paste(&persons);
    }
    text()
}
