//! The switch for the planted bugs. They have numbers for names, so that a measure's output gives none away.

use std::sync::LazyLock;

pub(crate) fn is_on(name: &str) -> bool {
    static CHOSEN: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("TRIAL_BUG").ok());
    CHOSEN.as_deref() == Some(name)
}
