//! Where the events go as they are read: into the model, or for a lean replay into their encoded form.

use super::builder::{Builder, Strip};
use crate::lean::{self, EncodedStrip};
use crate::limits;
use crate::model::{Event, StripId};

impl Builder<'_> {
    /// The strip's extent is the caller's to update.
    pub(super) fn add_event(&mut self, strip: &mut Strip, event: Event) {
        let Some(encoder) = &mut self.encoder else { return strip.events.push(event) };
        match encoder.add_event(&mut strip.encoded, &event) {
            Ok(bytes) => self.files.meter.add(bytes),
            Err(_) => self.stop(event.place, limits::no_memory()),
        }
        let leads_on = event.children.is_some_and(|children| !self.replay.strip(children).is_empty());
        if leads_on || lean::is_in_outline(&event.action) {
            strip.events.push(event);
        }
    }

    pub(super) fn add_strip(&mut self, strip: Strip) -> StripId {
        if let Some(Err(_)) = self.encoder.as_mut().map(|encoder| encoder.add_strip(strip.encoded)) {
            self.stop(self.replay.settings.place, limits::no_memory());
        }
        self.extents.push(strip.extent);
        self.replay.add_strip(strip.events)
    }

    /// Makes this the document's own strip, and gives what was encoded of it.
    pub(super) fn set_root(&mut self, strip: Strip) -> EncodedStrip {
        (self.replay.strips[0], self.extents[0]) = (strip.events, strip.extent);
        strip.encoded
    }
}
