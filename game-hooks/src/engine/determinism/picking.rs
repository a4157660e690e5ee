//! Puts picking on the virtual clock. It times double clicks and presses by the wall clock.

use std::time::Duration;

use bevy::picking::PickingSettings;
use bevy::picking::events::PointerState;
use bevy::picking::pointer::{PointerButton, PointerId};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::maps::HashMap;

/// Further ahead than any run lasts.
const FAR: Duration = Duration::from_secs(365 * 24 * 3600);

#[derive(Default)]
pub(crate) struct Clock {
    now: Duration,
    /// When each press that is still held began.
    presses: HashMap<(PointerId, PointerButton, Entity), (Duration, Instant)>,
    far_future: Option<Instant>,
}

impl Clock {
    /// Rewrites the times that picking has noted, before an Update of this length.
    pub(crate) fn advance(&mut self, world: &mut World, step: Duration) {
        let (before, now) = (self.now, self.now + step);
        self.now = now;
        let interval = world.get_resource::<PickingSettings>().map(|settings| settings.multi_click_interval);
        let (Some(interval), Some(mut state)) = (interval, world.get_resource_mut::<PointerState>()) else {
            return;
        };
        let far_future = *self.far_future.get_or_insert_with(|| Instant::now() + FAR);
        let presses = std::mem::take(&mut self.presses);
        for (&(pointer, button), state) in &mut state.bypass_change_detection().pointer_buttons {
            // A click in the future never grows old by the wall clock, so only this decides when it has.
            state.clicking.retain(|_, (noted, _)| {
                if *noted < far_future {
                    *noted = far_future + before;
                }
                now - (*noted - far_future) <= interval
            });
            for (&entity, (_, noted, _)) in &mut state.pressing {
                let key = (pointer, button, entity);
                let began = presses
                    .get(&key)
                    .filter(|(_, written)| written == noted)
                    .map_or(before, |(began, _)| *began);
                *noted = Instant::now().checked_sub(now - began).unwrap_or(*noted);
                self.presses.insert(key, (began, *noted));
            }
        }
    }
}
