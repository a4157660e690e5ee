//! What a game is kept from.

use std::fmt;
use std::time::Duration;

/// It is needed before `main`, and so travels in [`SEAL_VARIABLE`](crate::SEAL_VARIABLE).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal {
    /// When the replay's clock begins, since 1970. `None` leaves the game the real clock.
    pub date: Option<Duration>,
    /// Whether its threads take turns. That needs the replay's clock.
    pub holds_threads: bool,
    /// Whether it is kept to its own machine.
    pub is_offline: bool,
}

impl Seal {
    /// The hint for a game that has been kept from this place.
    pub fn refusal(place: &str) -> String {
        format!(
            "the game tried to reach {place}, and under test it has no network beyond this machine. If it needs one, give its \
             suite network=\"real\""
        )
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let [date, holds_threads, is_offline] = Vec::from_iter(text.split(',')).try_into().ok()?;
        let date = date
            .split_once('.')
            .and_then(|(seconds, nanos)| Some(Duration::new(seconds.parse().ok()?, nanos.parse().ok()?)));
        Some(Self { date, holds_threads: holds_threads.parse().ok()?, is_offline: is_offline.parse().ok()? })
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date.iter().try_for_each(|date| write!(f, "{}.{:09}", date.as_secs(), date.subsec_nanos()))?;
        write!(f, ",{},{}", self.holds_threads, self.is_offline)
    }
}
