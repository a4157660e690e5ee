//! Spares a run with no renderer the parsing of the engine's shaders.

use bevy::asset::io::{AssetSourceId, Reader};
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use bevy::shader::ShaderLoader;

/// Loads the engine's embedded shaders as empty ones, and the game's own as usual.
#[derive(Default, TypePath)]
struct Unread(ShaderLoader);

pub(super) fn leave_unread(app: &mut App) {
    if app.world().contains_resource::<Assets<Shader>>() {
        // Of two loaders for one extension, the later one wins.
        app.register_asset_loader(Unread::default());
    }
}

impl AssetLoader for Unread {
    type Asset = Shader;
    type Settings = <ShaderLoader as AssetLoader>::Settings;
    type Error = <ShaderLoader as AssetLoader>::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &Self::Settings,
        context: &mut LoadContext<'_>,
    ) -> Result<Shader, Self::Error> {
        if *context.path().source() == AssetSourceId::from("embedded") {
            return Ok(Shader::from_spirv(Vec::new(), context.path().to_string()));
        }
        self.0.load(reader, settings, context).await
    }

    fn extensions(&self) -> &[&str] {
        self.0.extensions()
    }
}
