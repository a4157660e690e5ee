//! What a run has noticed that may explain a failure.

use crate::engine::determinism::assets::FailedLoads;

#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) failed_loads: FailedLoads,
}
