//! What Retake can do, a module for each tool. The others here are shared by several.
//!
//! A tool returns its result as data, and tells of its progress in events of its own type. It prints nothing and reads
//! no terminal, so that anything can stand in front of it.

#[cfg(feature = "cli")]
pub(crate) mod check;
#[cfg(feature = "cli")]
pub(crate) mod convert;
#[cfg(feature = "cli")]
pub(crate) mod debugger;
#[cfg(feature = "cli")]
pub(crate) mod doctor;
#[cfg(feature = "cli")]
pub(crate) mod editor;
mod error;
#[cfg(feature = "cli")]
pub(crate) mod explore;
#[cfg(feature = "cli")]
pub(crate) mod film;
#[cfg(feature = "cli")]
pub(crate) mod init;
#[cfg(feature = "cli")]
pub(crate) mod inspect;
#[cfg(feature = "cli")]
pub(crate) mod lead_in;
#[cfg(feature = "cli")]
pub(crate) mod opened;
#[cfg(feature = "cli")]
mod paused;
#[cfg(feature = "cli")]
pub(crate) mod play;
#[cfg(feature = "cli")]
pub(crate) mod profile;
mod proof;
#[cfg(feature = "cli")]
pub(crate) mod record;
#[cfg(feature = "cli")]
pub(crate) mod reduce;
#[cfg(feature = "cli")]
pub(crate) mod reflect;
#[cfg(feature = "cli")]
pub(crate) mod repair;
#[cfg(feature = "cli")]
pub(crate) mod replay_file;
#[cfg(feature = "cli")]
pub(crate) mod review;
pub(crate) mod run;
#[cfg(feature = "cli")]
pub(crate) mod search;
#[cfg(feature = "cli")]
pub(crate) mod shell;
#[cfg(feature = "cli")]
pub(crate) mod shrink;
mod swaps;
#[cfg(feature = "cli")]
pub(crate) mod tester;
#[cfg(feature = "cli")]
mod timing;
#[cfg(feature = "cli")]
pub(crate) mod upgrade;
#[cfg(feature = "cli")]
pub(crate) mod watch;

pub(crate) use self::error::Error;

/// Takes a tool's events, from any of its threads.
pub(crate) type Emit<'a, Event> = &'a (dyn Fn(Event) + Sync);
