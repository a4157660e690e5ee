//! Saves unpacking the tables for tone mapping, a third of a 3D game's start, where nothing is drawn.
#![allow(
    unused_imports,
    dead_code,
    reason = "either the real module or the stand-in is unused: see `optional`"
)]

use bevy::app::{App, PluginGroupBuilder};
use bevy::asset::Assets;
use bevy::image::{Image, ImageLoader};

use super::optional::stand_in;

mod core_pipeline {
    use super::stand_in;

    stand_in!(CorePipelinePlugin);

    pub(super) mod tonemapping {
        use bevy::asset::Handle;
        use bevy::ecs as bevy_ecs;
        use bevy::image::Image;

        #[derive(bevy::ecs::resource::Resource)]
        pub(crate) struct TonemappingLuts {
            pub(crate) blender_filmic: Handle<Image>,
            pub(crate) agx: Handle<Image>,
            pub(crate) tony_mc_mapface: Handle<Image>,
        }

        pub(crate) fn lut_placeholder() -> Image {
            Image::default()
        }
    }
}

/// For the noop device alone.
pub(crate) fn leave_out_tables(group: PluginGroupBuilder) -> PluginGroupBuilder {
    use bevy::*;
    // Bevy does not say whether it has the tables, but they bring this format along.
    let has_tables = ImageLoader::SUPPORTED_FILE_EXTENSIONS.contains(&"ktx2");
    if super::patch::speed_patches_are_on()
        && has_tables
        && group.enabled::<core_pipeline::CorePipelinePlugin>()
    {
        group.add_before::<core_pipeline::CorePipelinePlugin>(add_blank_tables)
    } else {
        group
    }
}

/// One image for each, so that the game's own get the same ids.
fn add_blank_tables(app: &mut App) {
    use bevy::*;
    let Some(mut images) = app.world_mut().get_resource_mut::<Assets<Image>>() else { return };
    let [blender_filmic, agx, tony_mc_mapface] =
        std::array::from_fn(|_| images.add(core_pipeline::tonemapping::lut_placeholder()));
    app.insert_resource(core_pipeline::tonemapping::TonemappingLuts { blender_filmic, agx, tony_mc_mapface });
}
