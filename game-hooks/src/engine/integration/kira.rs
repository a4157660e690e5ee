//! The sounds of bevy_kira_audio.
//!
//! Under Retake kira plays nothing, so a game does the same with and without a sound card. Its channels keep their commands
//! to themselves, but each command to play holds the sound's handle. So emptying the channels tells what was asked for, by
//! how many holders each handle loses.

use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

use bevy::asset::{AssetIndex, LoadState};
use bevy::ecs::message::MessageCursor;
use bevy::ecs::schedule::InternedSystemSet;
use bevy::prelude::*;
pub use bevy::prelude::{SystemSet, World};

use super::Integration;
use crate::engine::compat::pattern::Pattern;
use crate::engine::compat::version;

/// Gives a plugin by which `CheckSound` hears the game's own version of bevy_kira_audio.
///
/// The hooks have a feature that does this for each version that they were tried with. For a later one, write
/// `app.add_plugins(retake_hooks::kira!())`. It also takes the crate's path, if that is not `bevy_kira_audio`.
#[macro_export]
macro_rules! kira {
    () => { $crate::kira!(::bevy_kira_audio) };
    ($($path:tt)+) => {{
        use $($path)+::{Audio, AudioSource, AudioSystemSet, DynamicAudioChannels};
        use $crate::macro_support::kira::{Kira, SystemSet, World};

        fn empty_named_channels(world: &mut World) {
            if let Some(mut channels) = world.get_resource_mut::<DynamicAudioChannels>() {
                for name in Vec::from_iter(channels.iter().map(|(name, _)| name.clone())) {
                    channels.create_channel(&name);
                }
            }
        }

        let players = [AudioSystemSet::PlayTypedChannels, AudioSystemSet::PlayDynamicChannels];
        let players = players.iter().map(SystemSet::intern).collect();
        $crate::IntegrationPlugin::new(Kira::<AudioSource, Audio>::new(players, empty_named_channels))
    }};
}

const CHANNEL: Pattern = Pattern("bevy_kira_audio::*::AudioChannel<*>");
/// How many ids in a row the game may have reserved for sounds, and left unused.
const LONGEST_GAP: u32 = 32;

/// `Channel` is kira's main `AudioChannel`.
pub struct Kira<Sound: Asset, Channel> {
    players: Vec<InternedSystemSet>,
    empty_named_channels: fn(&mut World),
    listener: Mutex<Listener<Sound>>,
    channel: PhantomData<fn() -> Channel>,
}

impl<Sound: Asset, Channel> Kira<Sound, Channel> {
    pub fn new(players: Vec<InternedSystemSet>, empty_named_channels: fn(&mut World)) -> Self {
        let listener = Listener { generations: Vec::new(), events: default(), asked_for: Vec::new() };
        Self { players, empty_named_channels, listener: listener.into(), channel: PhantomData }
    }
}

impl<Sound: Asset, Channel: Resource + Default> Integration for Kira<Sound, Channel> {
    fn crate_name(&self) -> &'static str {
        "bevy_kira_audio"
    }

    fn prepare(&self, app: &mut App) {
        for &players in &self.players {
            app.configure_sets(PostUpdate, players.run_if(|| false));
        }
    }

    fn take_sounds(&self, world: &mut World) -> Option<Vec<String>> {
        // Without it, the game has another version of the crate, or does not use it.
        world.get_resource::<Channel>()?;
        let server = world.get_resource::<AssetServer>()?.clone();
        let mut listener = self.listener.lock().unwrap_or_else(PoisonError::into_inner);
        let held = Vec::from_iter(
            listener.handles(world, &server).into_iter().map(|handle| (holders(&handle), handle)),
        );
        empty_typed_channels::<Channel>(world);
        (self.empty_named_channels)(world);
        for (before, handle) in held {
            let commands = before.saturating_sub(holders(&handle));
            listener.asked_for.extend(std::iter::repeat_n(handle, commands));
        }

        let sounds = world.get_resource::<Assets<Sound>>()?;
        listener.asked_for.retain(|handle| !matches!(server.load_state(handle), LoadState::Failed(_)));
        let loaded = listener.asked_for.extract_if(.., |handle| sounds.contains(&*handle));
        Some(loaded.map(|handle| handle.path().map(ToString::to_string).unwrap_or_default()).collect())
    }
}

fn holders<Sound: Asset>(handle: &Handle<Sound>) -> usize {
    match handle {
        Handle::Strong(shared) => Arc::strong_count(shared),
        Handle::Uuid(..) => 0,
    }
}

fn empty_typed_channels<Channel: Default>(world: &mut World) {
    // The size comes first, since it rules out nearly all at no cost.
    let channels = version::components(world).filter(|(_, info)| {
        info.layout() == std::alloc::Layout::new::<Channel>() && CHANNEL.matches(&info.name())
    });
    for id in Vec::from_iter(channels.map(|(id, _)| id)) {
        if let Some(mut channel) = world.get_resource_mut_by_id(id) {
            // SAFETY: it is an `AudioChannel<T>`, whose `T` is only a marker, so that all have the fields of `Channel`.
            *unsafe { channel.bypass_change_detection().reborrow().deref_mut::<Channel>() } =
                Channel::default();
        }
    }
}

struct Listener<Sound: Asset> {
    /// By the slot of an asset's id: the generation that it has, or that its next asset will have.
    generations: Vec<u32>,
    events: MessageCursor<AssetEvent<Sound>>,
    /// Those that wait for their file, as they would in kira.
    asked_for: Vec<Handle<Sound>>,
}

impl<Sound: Asset> Listener<Sound> {
    /// Those of all sounds that come from files. Bevy does not list the ones that are still loading, so this works out the
    /// ids that it gives: new slots in order, and a freed one with its next generation.
    fn handles(&mut self, world: &World, server: &AssetServer) -> Vec<Handle<Sound>> {
        let events = world.get_resource::<Messages<AssetEvent<Sound>>>();
        for event in events.map(|events| self.events.read(events)).into_iter().flatten() {
            let (id, is_freed) = match *event {
                AssetEvent::Added { id } => (id, false),
                AssetEvent::Unused { id } => (id, true),
                _ => continue,
            };
            let AssetId::Index { index, .. } = id else { continue };
            let (slot, generation) = (index.to_bits() as u32 as usize, (index.to_bits() >> 32) as u32);
            self.generations.resize(self.generations.len().max(slot + 1), 0);
            self.generations[slot] = generation + u32::from(is_freed);
        }
        let (mut handles, mut slot, mut end) = (Vec::new(), 0, self.generations.len() as u32 + LONGEST_GAP);
        while slot < end {
            let generation = self.generations.get(slot as usize).copied().unwrap_or(0);
            let index = AssetIndex::from_bits(u64::from(generation) << 32 | u64::from(slot));
            slot += 1;
            if let Some(handle) = server.get_id_handle(AssetId::<Sound>::from(index)) {
                handles.push(handle);
                end = end.max(slot + LONGEST_GAP);
            }
        }
        handles
    }
}
