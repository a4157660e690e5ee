//! What an engine knows that helps to find a fault, or to explain one.

use super::hierarchy::ObjectId;
use crate::catalog::TypeKey;

/// All that a game could leak.
#[derive(Default)]
pub(crate) struct Inventory {
    /// Each with a number that it keeps while it lives, and that no other of its class has.
    pub(crate) stock: Vec<(u64, Stock)>,
    /// The types of asset that cannot be listed, each with a number that changes when one is added or removed.
    pub(crate) unlisted: Vec<(String, u32)>,
}

#[cfg_attr(not(engine), expect(dead_code, reason = "only an engine keeps an inventory"))]
pub(crate) enum Stock {
    Object(ObjectId),
    Observer { system: String },
    Asset { type_name: String, path: Option<String> },
}

pub(crate) trait Diagnostics {
    /// `None` for a game that has only its objects.
    fn inventory(&self) -> Option<Inventory> {
        None
    }

    /// The source line that last wrote a value.
    fn changed_by(&self, _holder: Option<ObjectId>, _key: TypeKey) -> Option<String> {
        None
    }

    /// What the engine knows that may explain any failure.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}
