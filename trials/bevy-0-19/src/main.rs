//! Games on Bevy 0.19. All but `ggrs` have the same source and written replays as on Bevy 0.20.

#[path = "../../src/games/avian.rs"]
mod avian;
#[path = "../../src/games/egui.rs"]
mod egui;
mod ggrs;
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
        ("ggrs", ggrs::plugin),
        ("kira", kira::plugin),
        ("tilemap", |app| _ = app.add_plugins((tilemap::plugin, bevy_framepace::FramepacePlugin))),
        ("widgets", widgets::plugin),
    ])
}
