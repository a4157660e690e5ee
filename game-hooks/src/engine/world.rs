//! A Bevy world, as the player sees it.

pub(super) mod calls;
mod evidence;
mod floats;
pub(super) mod hearing;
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
#[cfg(egui)]
pub(super) use self::ui::widgets::egui::ask_for_trees;
