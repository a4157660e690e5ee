//! The one monitor that a game finds.

use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, VideoMode, WindowMode};

/// In logical pixels.
const SIZE: Vec2 = Vec2::new(1920.0, 1080.0);
const REFRESH_MILLIHERTZ: u32 = 60_000;

/// The physical size of a monitor that holds this window. One that starts in fullscreen fills it exactly.
pub(super) fn size_for(window: Option<&Window>, scale: f32) -> UVec2 {
    let usual = (SIZE * scale).round().as_uvec2();
    window.map_or(usual, |window| match window.mode {
        WindowMode::Windowed => usual.max(window.physical_size()),
        _ => window.physical_size(),
    })
}

pub(super) fn spawn(world: &mut World, size: UVec2, scale: f32) -> Entity {
    let mode = VideoMode { physical_size: size, bit_depth: 24, refresh_rate_millihertz: REFRESH_MILLIHERTZ };
    let monitor = Monitor {
        name: Some("Retake".to_owned()),
        physical_width: size.x,
        physical_height: size.y,
        physical_position: IVec2::ZERO,
        refresh_rate_millihertz: Some(REFRESH_MILLIHERTZ),
        scale_factor: scale.into(),
        video_modes: vec![mode],
    };
    world.spawn((monitor, PrimaryMonitor)).id()
}
