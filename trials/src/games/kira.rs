//! bevy_kira_audio: a bell, a count of its rings, and the same sound on other kinds of channel.

use bevy::prelude::*;
use bevy_kira_audio::{
    Audio, AudioApp, AudioChannel, AudioControl, AudioPlugin, AudioSource, DynamicAudioChannels,
};

#[derive(Resource, Reflect)]
struct Ring(Handle<AudioSource>);

#[derive(Resource, Reflect, Default)]
#[reflect(Resource)]
struct Rings(u32);

#[derive(Resource)]
struct Effects;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(AudioPlugin)
        .init_resource::<Rings>()
        .add_systems(Startup, spawn)
        .add_audio_channel::<Effects>()
        .add_systems(Update, (ring, knock));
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

/// Nothing else holds these sounds, so each is loaded anew.
fn knock(
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    effects: Res<AudioChannel<Effects>>,
    mut named: ResMut<DynamicAudioChannels>,
) {
    for key in keys.get_just_pressed() {
        match key {
            KeyCode::KeyK => _ = effects.play(assets.load("knock.wav")),
            KeyCode::KeyN => _ = named.create_channel("door").play(assets.load("knock.wav")),
            KeyCode::KeyL => _ = assets.load::<AudioSource>("knock.wav"),
            _ => {}
        }
    }
}
