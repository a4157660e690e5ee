//! A menu made with `bsn!` and bevy_ui_widgets, with what is new in the UI of Bevy 0.20.

use bevy::prelude::*;
use bevy::ui::FixedNode;
use bevy::ui_widgets::{Activate, Button};

#[derive(Resource, Reflect, Default)]
struct Chosen(Vec<String>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Chosen>().add_systems(Startup, |mut commands: Commands| {
        commands.spawn(Camera2d);
        commands.spawn_scene(menu());
    });
}

fn button(caption: &'static str) -> impl Scene {
    bsn! {
        Button
        Node { width: px(320), height: px(140) }
        BackgroundColor(Color::BLACK)
        on(move |_: On<Activate>, mut chosen: ResMut<Chosen>| chosen.0.push(caption.to_owned()))
        Children [Text(caption)]
    }
}

fn menu() -> impl Scene {
    bsn! {
        Node { width: px(320), height: px(140), overflow: Overflow::clip() }
        Children [
            @button("Play")
            --
            @button("Help")
            FixedNode
            Node { position_type: PositionType::Absolute, top: px(160), height: px(30) }
            --
            Node { display: Display::None }
            Children [
                @button("Quit")
                FixedNode
                Node { position_type: PositionType::Absolute, top: px(200), height: px(30) }
                --
                @button("Cheat")
            ]
        ]
    }
}
