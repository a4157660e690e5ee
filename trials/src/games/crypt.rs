//! A top-down game on bevy_ecs_tilemap: carry the idol out of the crypt.
//! W, A, S and D walk, E uses what is underfoot, Q drinks the potion, Space lays a bomb, and Enter starts again.

mod bombs;
mod delver;
mod level;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::{clipboard, hud};

#[derive(States, Reflect, Default, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Quest {
    #[default]
    Delving,
    Dead,
    Escaped,
}

pub(super) fn plugin(app: &mut App) {
    clipboard::close(app);
    let play = (
        delver::walk,
        delver::pick_up,
        delver::use_fixture,
        delver::drink,
        delver::wear_off,
        delver::fall,
        bombs::lay,
        bombs::explode,
        delver::shine,
        level::paint,
        delver::end_quest,
    );
    app.add_plugins(TilemapPlugin)
        .init_state::<Quest>()
        .register_type_mutable_state::<Quest>()
        .add_systems(Startup, (hud::spawn, |mut commands: Commands| _ = commands.spawn(Camera2d)))
        .add_systems(OnEnter(Quest::Delving), (level::spawn, delver::spawn))
        .add_systems(
            Update,
            (
                play.chain().run_if(in_state(Quest::Delving)),
                start_again.run_if(not(in_state(Quest::Delving))),
                delver::status.pipe(hud::show),
            )
                .chain(),
        );
}

fn start_again(keys: Res<ButtonInput<KeyCode>>, mut quest: ResMut<NextState<Quest>>) {
    if keys.just_pressed(KeyCode::Enter) {
        quest.set(Quest::Delving);
    }
}
