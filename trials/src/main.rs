//! Small games on Bevy 0.20, each written as the manual of its plugin says. The first argument names the game.

mod bug;
mod clipboard;
mod games;
mod hud;
mod start;

use bevy::prelude::*;

fn text_field() -> impl Bundle {
    bevy::ui_widgets::TextInput
}

fn main() -> AppExit {
    start::named_game(games::ALL)
}
