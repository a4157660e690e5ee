//! The game's own sub-apps: one update each for every Update, in one order.

use bevy::platform::cell::SyncCell;
use bevy::prelude::*;

use super::system_order::SystemOrder;

pub(crate) struct SubApps(Vec<SyncCell<SubApp>>);

impl SubApps {
    /// Takes them out of the app, whose runner would update them once for each turn of its own loop.
    /// It must be the last step of the app's `cleanup`.
    pub(crate) fn take(app: &mut App) -> Self {
        let mut labelled = Vec::from_iter(app.sub_apps_mut().sub_apps.drain());
        // Bevy keeps them by the address of their labels.
        labelled.sort_by_cached_key(|(label, _)| format!("{label:?}"));
        for (_, sub_app) in labelled.iter_mut() {
            sub_app.cleanup();
        }
        Self(labelled.into_iter().map(|(_, sub_app)| SyncCell::new(sub_app)).collect())
    }

    pub(crate) fn update(&mut self, world: &mut World, order: &SystemOrder) {
        for sub_app in self.0.iter_mut().map(SyncCell::get) {
            order.for_sub_app().pin_schedules(sub_app.world_mut());
            sub_app.extract(world);
            sub_app.update();
        }
    }
}
