//! Running a game, and leaving nothing behind.
//!
//! A [`Launch`] says what to start. Starting it gives a [`RunningGame`], the one handle through which every tool talks
//! to a game. Finishing that gives a [`Playback`]: all that the game has reported, and how its process ended.

mod browser;
mod dependencies;
mod display;
pub(crate) mod dropped;
mod ending;
mod error;
mod executable;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod firewall;
mod host;
mod instance;
mod ipc;
mod launch;
mod link;
#[cfg(test)]
mod memory;
mod noise;
mod output;
mod party;
mod playback;
mod printed_error;
mod restarts;
mod running;
mod sandbox;
mod scratch;
mod serial;
mod standby;
mod supervisor;
mod system_error;
mod transport;
mod watchdog;

pub(crate) use self::browser::{Browser, BrowserChoice, BrowserError, PageNotice};
#[cfg(test)]
pub(crate) use self::ending::Ending;
pub(crate) use self::ending::ProcessFailure;
pub(crate) use self::error::LaunchError;
pub(crate) use self::executable::{CargoStart, Game};
pub(crate) use self::launch::{Entropy, Launch};
pub(crate) use self::output::Output;
pub(crate) use self::party::{LinkTraffic, check_peers};
pub(crate) use self::playback::{Expectations, PeerCourse, Playback};
pub(crate) use self::running::{GameEvent, RunningGame};
pub(crate) use self::serial::lock_if_serial;
pub(crate) use self::standby::Standbys;
pub(crate) use self::system_error::SystemError;
