//! Some of the games on Bevy 0.19, from the same source and with the same written replays.

#[path = "../../src/games/avian.rs"]
mod avian;
#[path = "../../src/games/egui.rs"]
mod egui;
#[path = "../../src/games/kira.rs"]
mod kira;
#[path = "../../src/start.rs"]
mod start;
#[path = "../../src/games/tilemap.rs"]
mod tilemap;
#[path = "../../src/games/widgets.rs"]
mod widgets;

use bevy::prelude::*;

fn text_field() -> impl Bundle {
    bevy::text::EditableText::default()
}

fn main() -> AppExit {
    start::named_game(&[
        ("avian", avian::plugin),
        ("egui", egui::plugin),
        ("kira", kira::plugin),
        ("tilemap", |app| _ = app.add_plugins((tilemap::plugin, bevy_framepace::FramepacePlugin))),
        ("widgets", widgets::plugin),
    ])
}
