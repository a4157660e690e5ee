//! bevy_kira_audio: a bell, and a count of its rings.

use bevy::prelude::*;
use bevy_kira_audio::{Audio, AudioControl, AudioPlugin, AudioSource};

#[derive(Resource, Reflect)]
struct Ring(Handle<AudioSource>);

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Rings(u32);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(AudioPlugin)
        .init_resource::<Rings>()
        .add_systems(Startup, spawn)
        .add_systems(Update, ring);
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(Camera2d);
    commands.insert_resource(Ring(assets.load("ring.wav")));
}

fn ring(
    keys: Res<ButtonInput<KeyCode>>,
    (audio, ring): (Res<Audio>, Res<Ring>),
    sounds: Res<Assets<AudioSource>>,
    mut rings: ResMut<Rings>,
) {
    if keys.just_pressed(KeyCode::Space) && sounds.contains(&ring.0) {
        audio.play(ring.0.clone());
        rings.0 += 1;
    }
}
