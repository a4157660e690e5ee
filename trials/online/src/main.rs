//! Small multiplayer games on Bevy 0.20. The first argument names the game, and the second the role.

mod clock;
mod engine;
mod lightyear;
mod replicon;
mod screen;

use bevy::prelude::*;

fn main() -> AppExit {
    let argument = |index| std::env::args().nth(index).unwrap_or_default();
    let mut app = App::new();
    match (argument(1).as_str(), argument(2).as_str()) {
        ("replicon", "host") => app.add_plugins((engine::for_player, replicon::host::plugin)),
        ("replicon", "guest") => app.add_plugins((engine::for_player, replicon::guest::plugin)),
        ("lightyear", "server") => app.add_plugins((engine::dedicated, lightyear::server::plugin)),
        ("lightyear", "client") => app.add_plugins((engine::for_player, lightyear::client::plugin)),
        _ => {
            eprintln!("name a game and a role: replicon host|guest, lightyear server|client");
            return AppExit::from_code(2);
        }
    };
    app.run()
}
