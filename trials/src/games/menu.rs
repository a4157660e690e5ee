//! A menu made with `bsn!` and bevy_ui_widgets, with what is new in the UI of Bevy 0.20.

use bevy::ecs::reflect::ReflectCommandExt;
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
    app.add_systems(Startup, spawn_old_button);
}

/// The prelude's button, whose type is private. A scene file can still hold one.
fn spawn_old_button(mut commands: Commands, registry: Res<AppTypeRegistry>) {
    let registry = registry.read();
    let known = registry
        .get_with_short_type_path("DeprecatedButton")
        .and_then(|known| known.data::<ReflectDefault>());
    let button = known.expect("Bevy 0.20 registers it").default();
    commands.spawn(Name::new("Old")).insert_reflect(button.into_partial_reflect());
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
