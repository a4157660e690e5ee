//! bevy_asset_loader: a loading state, and then a bell that rings through Bevy's own audio.

use bevy::prelude::*;
use bevy_asset_loader::prelude::*;

#[derive(States, Reflect, Clone, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Loading,
    Playing,
}

#[derive(AssetCollection, Resource, Reflect)]
struct Art {
    #[asset(path = "tile.png")]
    bell: Handle<Image>,
    #[asset(path = "ring.wav")]
    ring: Handle<AudioSource>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .register_type_state::<Screen>()
        .add_loading_state(
            LoadingState::new(Screen::Loading).continue_to_state(Screen::Playing).load_collection::<Art>(),
        )
        .add_systems(OnEnter(Screen::Playing), spawn)
        .add_systems(Update, ring.run_if(in_state(Screen::Playing)));
}

fn spawn(mut commands: Commands, art: Res<Art>) {
    commands.spawn(Camera2d);
    commands.spawn((Name::new("Bell"), Sprite::from_image(art.bell.clone())));
}

fn ring(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, art: Res<Art>) {
    if keys.just_pressed(KeyCode::Space) {
        commands.spawn((Name::new("Ring"), AudioPlayer(art.ring.clone()), PlaybackSettings::DESPAWN));
    }
}
