//! Hiding the machine's sound cards from ALSA, which knows of none without its configuration.

use std::cell::Cell;
use std::ffi::{CStr, c_char};

thread_local!(static ARE_HIDDEN: Cell<bool> = const { Cell::new(false) });

/// From this thread.
#[cfg(all(engine, feature = "audio"))]
pub(crate) fn hide_sound_cards(are_hidden: bool) {
    ARE_HIDDEN.set(are_hidden);
}

/// What `getenv` is to give in place of the real value.
///
/// # Safety
///
/// As for `getenv`.
pub(super) unsafe fn variable(name: *const c_char) -> Option<*const c_char> {
    // SAFETY: the caller vouches for the name.
    (ARE_HIDDEN.get() && unsafe { CStr::from_ptr(name) } == c"ALSA_CONFIG_PATH")
        .then_some(c"/dev/null".as_ptr())
}
