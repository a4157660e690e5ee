//! A Bevy world, as the player sees it.

mod assets;
pub(super) mod calls;
mod floats;
pub(super) mod hearing;
mod inventory;
#[cfg(feature = "ui")]
mod layers;
mod posts;
#[cfg(feature = "render")]
mod screenshot;
pub(super) mod send;
pub(super) mod spawn_order;
mod stage;
mod tags;
mod types;
pub(super) mod typing;
#[cfg(feature = "ui")]
mod ui;
mod wholes;
pub(super) mod writers;

pub(super) use self::stage::{Effects, Lookup, WorldStage};
pub(super) use self::types::LeftOut;
#[cfg(feature = "ui")]
pub(super) use self::ui::roles::note_declared_roles;
