//! Sounds that are silent, and end by the virtual clock.
//!
//! The engine's own end by the wall clock, or never where there is no device. Here each gets a real sink,
//! so that the game can pause, stop and ask it as usual, with silence in it that the frames use up.

use std::num::NonZero;
use std::time::Duration;

use bevy::asset::{AssetPath, UntypedAssetId};
use bevy::audio::{AudioPlugin, Decodable, PlaybackMode, Source};
use bevy::ecs as bevy_ecs;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use rodio::mixer::MixerSource;
use rodio::source::Zero;
use rodio::{Player, SpatialPlayer};

use super::audible::Audible;
use crate::engine::compat::names;
use crate::maps::HashMap;

/// One sample a millisecond is enough to tell the time by.
const RATE: NonZero<u32> = NonZero::new(1000).unwrap();
const MONO: NonZero<u16> = NonZero::new(1).unwrap();

#[derive(Component)]
pub(super) struct Silence {
    output: SyncCell<MixerSource>,
    /// `None` for a loop.
    left: Option<Duration>,
    /// Time that has passed and is not yet a whole sample.
    owed: Duration,
    /// Its asset's path, until it is first audible.
    unheard: Option<String>,
}

pub(super) fn listener(audible: &Audible) -> impl FnMut(Query<'_, '_, (&mut Silence, Sinks)>) + use<> {
    fn is_audible(sink: &impl AudioSinkPlayback) -> bool {
        !sink.is_paused() && !sink.is_muted() && sink.volume().to_linear() > 0.0
    }
    let audible = audible.clone();
    move |mut playing| {
        for (mut silence, (plain, spatial)) in &mut playing {
            audible.add(
                silence.unheard.take_if(|_| plain.is_some_and(is_audible) || spatial.is_some_and(is_audible)),
            );
        }
    }
}

pub(crate) fn name(path: &AssetPath<'_>) -> String {
    path.to_string().replace('\\', "/")
}

/// Says whether the game has Bevy's audio.
pub(super) fn silence(app: &mut App, audible: &Audible) -> bool {
    if !app.is_plugin_added::<AudioPlugin>() {
        return false;
    }
    names::AUDIO_OUTPUT.take(app.world_mut());
    app.add_systems(Last, listener(audible)).add_systems(
        PostUpdate,
        (pass_time, tidy::<AudioSource>, tidy::<Pitch>, start::<AudioSource>, start::<Pitch>).chain(),
    );
    true
}

/// Of each sound that has been started. Even to open a decoder can take longer than a frame.
#[derive(Default)]
struct Lengths(HashMap<UntypedAssetId, Duration>);

fn length(sound: &impl Decodable) -> Duration {
    let decoder = sound.decoder();
    decoder.total_duration().unwrap_or_else(|| {
        let rate = f64::from(decoder.sample_rate().get()) * f64::from(decoder.channels().get());
        Duration::from_secs_f64(decoder.count() as f64 / rate)
    })
}

fn played_part(whole: Duration, settings: &PlaybackSettings) -> Duration {
    whole
        .saturating_sub(settings.start_position.unwrap_or_default())
        .min(settings.duration.unwrap_or(Duration::MAX))
}

fn start<Sound: Asset + Decodable>(
    mut commands: Commands,
    sounds: Option<Res<Assets<Sound>>>,
    global: Res<GlobalVolume>,
    queued: Query<(Entity, &AudioPlayer<Sound>, &PlaybackSettings), Silent>,
    mut lengths: Local<Lengths>,
) {
    // Events would tell which sound has changed, but too late for this frame.
    if sounds.as_ref().is_some_and(Res::is_changed) {
        lengths.0.clear();
    }
    for (entity, player, settings) in &queued {
        let Some(sound) = sounds.as_ref().and_then(|sounds| sounds.get(&player.0)) else { continue };
        let (mixer, output) = rodio::mixer::mixer(MONO, RATE);
        let left = (!matches!(settings.mode, PlaybackMode::Loop)).then(|| {
            played_part(*lengths.0.entry(player.0.id().untyped()).or_insert_with(|| length(sound)), settings)
        });
        let mut entity = commands.entity(entity);
        let unheard = Some(player.0.path().map(name).unwrap_or_default());
        entity.try_insert(Silence { output: SyncCell::new(output), left, owed: Duration::ZERO, unheard });
        if settings.spatial {
            let player = SpatialPlayer::connect_new(&mixer, [0.0; 3], [-1.0, 0.0, 0.0], [1.0, 0.0, 0.0]);
            player.append(Zero::new(MONO, RATE));
            entity.try_insert(configured(SpatialAudioSink::new(player), settings, &global));
        } else {
            let player = Player::connect_new(&mixer);
            player.append(Zero::new(MONO, RATE));
            entity.try_insert(configured(AudioSink::new(player), settings, &global));
        }
    }
}

type Silent = (Without<AudioSink>, Without<SpatialAudioSink>);
type Sinks = AnyOf<(&'static AudioSink, &'static SpatialAudioSink)>;

fn configured<Sink: AudioSinkPlayback>(
    mut sink: Sink,
    settings: &PlaybackSettings,
    global: &GlobalVolume,
) -> Sink {
    if settings.muted {
        sink.mute();
    }
    if settings.paused {
        sink.pause();
    }
    sink.set_speed(settings.speed);
    sink.set_volume(settings.volume * global.volume);
    sink
}

fn pass_time(time: Res<Time<Real>>, mut playing: Query<(&mut Silence, Sinks)>) {
    for (mut silence, sinks) in &mut playing {
        match sinks {
            (Some(sink), _) => silence.pass(sink, time.delta()),
            (_, Some(sink)) => silence.pass(sink, time.delta()),
            _ => {}
        }
    }
}

impl Silence {
    fn pass(&mut self, sink: &impl AudioSinkPlayback, step: Duration) {
        const SAMPLE: Duration = Duration::from_millis(1);
        /// A sink notices that it was stopped only after some samples.
        const SAMPLES_TO_STOP: usize = 4096;
        if sink.empty() {
            return;
        }
        self.owed += step;
        while let Some(rest) = self.owed.checked_sub(SAMPLE) {
            self.owed = rest;
            self.output.get().next();
        }
        let heard =
            if sink.is_paused() { Duration::ZERO } else { step.mul_f32(sink.speed().clamp(0.0, 1e6)) };
        self.left = self.left.map(|left| left.saturating_sub(heard));
        if self.left == Some(Duration::ZERO) {
            sink.stop();
            self.output.get().take(SAMPLES_TO_STOP).find(|_| sink.empty());
        }
    }
}

fn tidy<Sound: Asset + Decodable>(
    mut commands: Commands,
    playing: Query<(Entity, &PlaybackSettings, Sinks), With<AudioPlayer<Sound>>>,
) {
    for (entity, settings, (plain, spatial)) in &playing {
        let has_ended = plain.is_some_and(AudioSink::empty) || spatial.is_some_and(SpatialAudioSink::empty);
        match settings.mode {
            PlaybackMode::Despawn if has_ended => commands.entity(entity).try_despawn(),
            PlaybackMode::Remove if has_ended => {
                commands.entity(entity).try_remove::<(
                    AudioPlayer<Sound>,
                    PlaybackSettings,
                    AudioSink,
                    SpatialAudioSink,
                    Silence,
                )>();
            }
            _ => {}
        }
    }
}
