//! A Bevy world, as the player sees it.

mod evidence;
mod floats;
#[cfg(feature = "ui")]
mod layers;
#[cfg(feature = "render")]
mod screenshot;
pub(super) mod send;
pub(super) mod spawn_order;
mod stage;
mod tags;
mod types;
#[cfg(feature = "ui")]
mod ui;

pub(super) use self::evidence::Evidence;
pub(super) use self::stage::{Effects, Lookup, WorldStage};
