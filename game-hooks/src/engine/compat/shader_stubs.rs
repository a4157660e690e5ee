//! Saves parsing the engine's shaders in a run whose render world never runs.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::asset::io::{AssetSourceId, Reader};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::shader::ShaderLoader;

/// Whether the render world runs is known only after the loader must be in place.
static IS_ON: AtomicBool = AtomicBool::new(false);

/// Loads the engine's embedded shaders as empty ones, and the game's own as usual.
#[derive(Default, TypePath)]
struct Stubs(ShaderLoader);

pub(crate) fn register(app: &mut App) {
    if super::patch::speed_patches_are_on() && app.world().contains_resource::<Assets<Shader>>() {
        // Of two loaders for one extension, the later one wins.
        app.register_asset_loader(Stubs::default());
    }
}

pub(crate) fn turn_on() {
    IS_ON.store(true, Ordering::Relaxed);
}

impl AssetLoader for Stubs {
    type Asset = Shader;
    type Settings = <ShaderLoader as AssetLoader>::Settings;
    type Error = <ShaderLoader as AssetLoader>::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &Self::Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<Shader, Self::Error> {
        if IS_ON.load(Ordering::Relaxed) && *context.path().source() == AssetSourceId::from("embedded") {
            return Ok(Shader::from_spirv(Vec::new(), context.path().to_string()));
        }
        self.0.load(reader, settings, context).await
    }

    fn extensions(&self) -> &[&str] {
        self.0.extensions()
    }
}
