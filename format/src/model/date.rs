//! A moment of the calendar.

use std::fmt;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// The time since the beginning of 1970, in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Date(pub Duration);

impl Date {
    /// That of a replay which names none: noon on Wednesday, 4 March 2026. Stored baselines depend on it.
    pub const DEFAULT: Self = Self(Duration::from_secs(1_772_625_600));

    /// The whole second in which this time is. `None` before 1970.
    pub fn of(time: SystemTime) -> Option<Self> {
        Some(Self(Duration::from_secs(time.duration_since(SystemTime::UNIX_EPOCH).ok()?.as_secs())))
    }
}

/// As a file has it.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_rfc3339(SystemTime::UNIX_EPOCH + self.0).fmt(f)
    }
}
