//! Writing files so that none is lost. [`Changes`] is the one way to change a user's replays, goldens and manifests.

mod autosave;
mod changes;
mod replace;

pub(crate) use self::autosave::Autosave;
pub(crate) use self::changes::{Changes, WriteError, check_writable};
pub(crate) use self::replace::{Replacement, replace_file};
