//! Which screen is up, and the camera that fits it to a window of any size.

use bevy::{camera::ScalingMode, prelude::*};

use crate::{Step, art};

/// The size that the world and the menus are laid out for.
pub(crate) const CANVAS: Vec2 = Vec2::new(640.0, 360.0);

/// The camera looks above the arena's centre, to leave room for the HUD.
pub(crate) const CAMERA_REST: Vec2 = Vec2::new(0.0, 14.0);

#[derive(States, Reflect, Default, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Screen {
    #[default]
    Title,
    Options,
    Lobby,
    NameEntry,
    Match,
    Results,
}

#[derive(SubStates, Reflect, Default, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[source(Screen = Screen::Match)]
pub(crate) enum MatchState {
    #[default]
    Running,
    Paused,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .add_sub_state::<MatchState>()
        .register_type_mutable_state::<Screen>()
        .register_type_mutable_state::<MatchState>()
        .insert_resource(ClearColor(art::NIGHT))
        .add_systems(Startup, spawn_camera)
        .add_systems(Update, fit_ui_to_window.before(Step::Menus));
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((
        Name::new("Camera"),
        Camera2d,
        // Multisampling would bleed neighbouring cells of the sprite sheet into each other.
        Msaa::Off,
        Projection::Orthographic(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin { min_width: CANVAS.x, min_height: CANVAS.y },
            ..OrthographicProjection::default_2d()
        }),
        Transform::from_translation(CAMERA_REST.extend(0.0)),
    ));
}

fn fit_ui_to_window(window: Single<&Window>, mut scale: ResMut<UiScale>) {
    // A minimised window has no size, and text cannot be laid out at none.
    let fit = (window.size() / CANVAS).min_element().max(0.1);
    if scale.0 != fit {
        scale.0 = fit;
    }
}

/// A UI root of the canvas's size in the middle of the window, where the camera puts the world.
pub(crate) fn canvas_node() -> Node {
    Node {
        width: px(CANVAS.x),
        height: px(CANVAS.y),
        align_self: AlignSelf::Center,
        justify_self: JustifySelf::Center,
        flex_direction: FlexDirection::Column,
        align_items: AlignItems::Center,
        ..default()
    }
}
