//! What a replay that an earlier release has stored comes to today.

use super::{Action, Replay};

impl Replay {
    /// Whether its pointer goes ahead without waiting for a button to be ready. Checksums of version 1 were taken
    /// before Retake waited for that, and hold only if each press comes on the frame on which it did then.
    pub fn presses_at_once(&self) -> bool {
        self.events().any(|event| matches!(&event.action, Action::Checksums(list) if !list.values.is_empty()))
    }

    /// Makes each `<Checksums>` that has no values yet one of the newest version, as blessing will write it.
    pub fn renew_empty_checksums(&mut self) {
        for event in self.strips.iter_mut().flatten() {
            if let Action::Checksums(list) = &event.action
                && list.values.is_empty()
            {
                event.action = Action::Checksums2(list.clone());
            }
        }
    }
}
