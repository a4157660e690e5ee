//! `<CheckMessage>` and `<CheckSound>`.

use bevy::prelude::*;
use retake_protocol::{Problem, TypeRole};

use super::WorldStage;
use crate::engine::compat::names;
#[cfg(feature = "audio")]
use crate::engine::determinism::audio;
use crate::stage::{MessageType, Sent, Signals, Values};

impl Signals for WorldStage<'_> {
    fn message_type(&self, name: &str) -> Result<MessageType, Problem> {
        let shared = self.world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        self.effects.ears.as_ref().unwrap_or(&default()).hears(
            self.world,
            &shared.read(),
            self.catalog(),
            name,
        )
    }

    fn take_messages(&mut self) -> Vec<Sent> {
        self.effects.ears.as_ref().map_or_else(Vec::new, |ears| ears.take(self.world))
    }

    fn hears_sounds(&self) -> Result<(), Problem> {
        let deaf = |reason: String, remedy: String| Err(Problem::Unplayable { reason, remedy: Some(remedy) });
        let audible = &self.effects.audible;
        if let Some(plugin) =
            self.types.plugins.iter().find(|plugin| plugin.has_own_audio && !audible.hears_crate(plugin.name))
        {
            return deaf(format!("Retake cannot hear the sounds of {}", plugin.name), plugin.remedy());
        }
        let has_engines = || {
            self.catalog()
                .resolve(TypeRole::Resource, names::AUDIO_SETTINGS)
                .is_ok_and(|key| self.has(None, key))
        };
        if audible.has_engines || audible.hears_any() && !has_engines() {
            return Ok(());
        }
        let remedy = "it needs Bevy's `AudioPlugin`, and the `audio` feature of retake-hooks";
        deaf("this game's hooks cannot hear sounds".to_owned(), remedy.to_owned())
    }

    fn sounds(&self, skipped: usize) -> Option<Vec<String>> {
        self.effects.audible.hears_any().then(|| self.effects.audible.after(skipped))
    }

    #[cfg(feature = "audio")]
    fn known_sounds(&self) -> Vec<String> {
        let Some((sounds, server)) =
            self.world.get_resource::<Assets<AudioSource>>().zip(self.world.get_resource::<AssetServer>())
        else {
            return Vec::new();
        };
        sounds.ids().filter_map(|id| Some(audio::name(&server.get_path(id)?))).collect()
    }

    fn asset_files(&self) -> Option<&[String]> {
        self.effects.asset_files.get_or_init(|| list_assets(self.world.get_resource()?)).as_deref()
    }
}

/// A page cannot list a folder, so the harness does, which serves them.
#[cfg(web)]
fn list_assets(_server: &AssetServer) -> Option<Vec<String>> {
    let listing = String::from_utf8(crate::page::ask("assets", &[]).unwrap_or_default()).ok()?;
    Some(listing.split_terminator('\0').map(str::to_owned).collect())
}

/// Those of the default source, with `/` between their folders.
#[cfg(not(web))]
fn list_assets(server: &AssetServer) -> Option<Vec<String>> {
    use bevy::asset::io::{AssetReaderError, AssetSourceId};
    use bevy::tasks::futures_lite::{StreamExt, future};

    let reader = server.get_source(AssetSourceId::Default).ok()?.reader();
    let (mut files, mut folders) = (Vec::new(), vec![std::path::PathBuf::new()]);
    future::block_on(async {
        while let Some(folder) = folders.pop() {
            let mut paths = match reader.read_directory(&folder).await {
                Err(AssetReaderError::NotFound(_)) => continue,
                listing => listing.ok()?,
            };
            while let Some(path) = paths.next().await {
                match reader.is_directory(&path).await {
                    Ok(true) => folders.push(path),
                    _ => files.push(path.to_string_lossy().replace('\\', "/")),
                }
            }
        }
        Some(files)
    })
}
