//! The render app: always there for plugins to reach, and run only when something needs it.

pub(super) mod adapter;
mod backlog;
mod canvas;
mod game_screenshots;
mod needs;
mod picture;
mod render_world;
mod renderer;
#[cfg(web)]
mod webgl;

use retake_protocol::Problem;

pub(super) use self::canvas::{no_window, primary_window};
pub(super) use self::renderer::Renderer;

pub(super) fn unplayable(reason: impl Into<String>, remedy: &str) -> Problem {
    Problem::Unplayable { reason: reason.into(), remedy: Some(remedy.to_owned()) }
}
