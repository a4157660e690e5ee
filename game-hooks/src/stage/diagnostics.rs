//! What an engine knows that helps to explain a failure.

use super::hierarchy::ObjectId;
use crate::catalog::TypeKey;

pub(crate) trait Diagnostics {
    /// The source line that last wrote a value.
    fn changed_by(&self, _holder: Option<ObjectId>, _key: TypeKey) -> Option<String> {
        None
    }

    /// What the engine knows that may explain any failure.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
