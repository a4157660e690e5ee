//! What a run has noticed that may explain a failure.

use std::sync::PoisonError;

use retake_protocol::Ambiguity;

use super::types::Types;
use crate::engine::compat::names::is_engine;
use crate::engine::determinism::assets::FailedLoads;
use crate::engine::determinism::system_order::Contentions;

#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) failed_loads: FailedLoads,
    pub(crate) contentions: Option<Contentions>,
}

impl Evidence {
    pub(super) fn ambiguities(&self, types: &Types) -> Vec<Ambiguity> {
        let Some(contentions) = &self.contentions else { return Vec::new() };
        let contentions = contentions.lock().unwrap_or_else(PoisonError::into_inner);
        // The game can do nothing about two of the engine's own.
        let the_games =
            contentions.iter().filter(|contention| !contention.systems.iter().all(|name| is_engine(name)));
        the_games
            .map(|contention| {
                let keys = contention.components.iter().filter_map(|&component| types.key(component));
                Ambiguity {
                    schedule: contention.schedule.clone(),
                    systems: contention.systems.clone(),
                    types: keys.map(|key| types.catalog.name(key).to_owned()).collect(),
                }
            })
            .collect()
    }
}
