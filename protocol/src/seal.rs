//! What a game is kept from.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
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
    /// Whether it opens a window, and so needs the real display until it has.
    pub has_window: bool,
    /// Whether its UDP and TCP go through the harness, to its peers. That needs its threads to take turns.
    pub has_virtual_network: bool,
}

impl Seal {
    /// In the upper half of a system call's last argument, which Linux does not read, this tells the harness that the hooks
    /// have looked at the address.
    pub const CHECKED: u32 = u32::from_be_bytes(*b"seal");

    /// The hint for a game that has been kept from this place.
    pub fn refusal(place: &str) -> String {
        format!(
            "the game tried to reach {place}, and under test it has no network beyond this machine. If it needs one, give its \
             suite network=\"real\""
        )
    }

    /// Whether it is another machine's.
    pub fn is_beyond(place: SocketAddr) -> bool {
        !place.ip().to_canonical().is_loopback() && !place.ip().to_canonical().is_unspecified()
    }

    /// What one of Linux's socket addresses names, if it is of the internet's kind.
    pub fn place_in(address: &[u8]) -> Option<SocketAddr> {
        const IPV4: u16 = 2;
        const IPV6: u16 = 10;
        let (&[family @ .., high, low], rest) = address.split_first_chunk::<4>()?;
        let host = match u16::from_ne_bytes(family) {
            IPV4 => IpAddr::from(*rest.first_chunk::<4>()?),
            IPV6 => IpAddr::from(*rest.get(4..)?.first_chunk::<16>()?),
            _ => return None,
        };
        Some(SocketAddr::new(host, u16::from_be_bytes([high, low])))
    }

    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let [date, holds_threads, is_offline, has_window, has_virtual_network] =
            Vec::from_iter(text.split(',')).try_into().ok()?;
        let date = date
            .split_once('.')
            .and_then(|(seconds, nanos)| Some(Duration::new(seconds.parse().ok()?, nanos.parse().ok()?)));
        Some(Self {
            date,
            holds_threads: holds_threads.parse().ok()?,
            is_offline: is_offline.parse().ok()?,
            has_window: has_window.parse().ok()?,
            has_virtual_network: has_virtual_network.parse().ok()?,
        })
    }
}

impl fmt::Display for Seal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.date.iter().try_for_each(|date| write!(f, "{}.{:09}", date.as_secs(), date.subsec_nanos()))?;
        write!(
            f,
            ",{},{},{},{}",
            self.holds_threads, self.is_offline, self.has_window, self.has_virtual_network
        )
    }
}
