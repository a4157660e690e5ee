//! What a player sees: a line of status, and a button below it.

use bevy::camera::RenderTargetInfo;
use bevy::prelude::*;

#[derive(Component, Reflect)]
#[reflect(Component)]
pub(crate) struct Status;

pub(crate) type StatusText<'w, 's> = Single<'w, 's, &'static mut Text, With<Status>>;

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Status>().add_systems(Startup, spawn_screen);
}

fn spawn_screen(mut commands: Commands, window: Single<&Window>) {
    // Layout and picking need the camera's size, which only the renderer would fill in.
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: window.scale_factor() });
    commands.spawn((Camera2d, camera));
    commands.spawn((Name::new("Status"), Status, Text::new("Waiting")));
}

pub(crate) fn button(caption: &str) -> impl Bundle {
    let node = Node { top: px(60), width: px(120), height: px(40), ..default() };
    (node, BackgroundColor(Color::BLACK), children![Text::new(caption)])
}
