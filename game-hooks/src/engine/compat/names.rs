//! Every system that Retake patches, and every other name of Bevy's that it matches as text.
//!
//! The compiler cannot check these, since Bevy keeps most of them private. The tests below do, for each
//! version. They also check two lists that live outside the adapter: `TELLING` and `CLICKABLE`. A `*` stands for
//! any text.
//!
//! Two more patches for speed need no name: `shader_stubs` and `mipmaps`.

use super::patch::Patch;
use super::patch::Purpose::{Correctness, Speed};
pub(crate) use crate::catalog::crate_of;

macro_rules! table {
    ($list:ident: $kind:ty { $($(#[$attribute:meta])* $name:ident = $value:expr;)* }) => {
        $($(#[$attribute])* #[allow(dead_code, reason = "some features use it")] pub(crate) const $name: $kind = $value;)*
        #[cfg(test)]
        #[allow(unused_doc_comments, reason = "they come along with the `cfg` attributes")]
        const $list: &[$kind] = &[$($(#[$attribute])* $name),*];
    };
}

table!(PATCHES: Patch {
    /// Replaced by a system that does the same on one thread.
    DIRTY_TREES = Patch::new(Speed, "bevy_transform::systems::mark_dirty_trees");
    /// Dropped when the render world never runs, since only it reads their lists.
    MESH_LISTS = Patch::new(Speed, "bevy_*entities_needing_specialization*");

    /// Skipped on frames that give it nothing to do, like the rows down to `SLICES_ON_LOAD`.
    CAMERAS = Patch::new(Speed, "bevy_render::camera::camera_system");
    CLEAR_SCREENSHOTS = Patch::new(Speed, "bevy_render::view::window::screenshot::clear_screenshots");
    TRIGGER_SCREENSHOTS = Patch::new(Speed, "bevy_render::view::window::screenshot::trigger_screenshots");
    DEFERRED_MSAA = Patch::new(Speed, "bevy_core_pipeline::core_3d::check_msaa");
    TRANSPARENCY_MSAA = Patch::new(Speed, "bevy_core_pipeline::oit::check_msaa");
    TILEMAP_CHUNKS = Patch::new(Speed, "bevy_sprite_render::tilemap_chunk::update_tilemap_chunk_indices");
    #[cfg(feature = "bevy-0-19")]
    SPRITE_MESHES = Patch::new(Speed, "bevy_sprite_render::sprite_mesh::add_mesh");
    #[cfg(feature = "bevy-0-19")]
    SPRITE_MATERIALS = Patch::new(Speed, "bevy_sprite_render::sprite_mesh::add_material");
    #[cfg(feature = "bevy-0-19")]
    SLICES_ON_CHANGE = Patch::new(Speed, "bevy_sprite_render::*::compute_slices_on_sprite_change");
    #[cfg(feature = "bevy-0-19")]
    SLICES_ON_LOAD = Patch::new(Speed, "bevy_sprite_render::*::compute_slices_on_asset_event");

    /// Replaced by sounds that end by the virtual clock.
    #[cfg(feature = "audio")]
    AUDIO_OUTPUT = Patch::new(Correctness, "bevy_audio::audio_output::*");
    /// Dropped in a test, which draws to a texture even where it has a real window.
    WINDOW_SURFACES = Patch::new(Correctness, "bevy_render::view::window::extract_windows");
});

// These exist only with a display. One that is not found is an error in the log, which the window tests forbid.
pub(crate) const WINIT_WINDOWS: Patch = Patch::new(Correctness, "bevy_winit::system::changed_windows");
pub(crate) const WINIT_CURSORS: Patch = Patch::new(Correctness, "bevy_winit::system::changed_cursor_options");
pub(crate) const WINIT_FOCUS: Patch =
    Patch::new(Correctness, "bevy_winit::system::check_keyboard_focus_lost");

/// A plugin's system that spawns tasks, and another that blocks on them later in the frame.
pub(crate) struct Handoff {
    pub(crate) spawner: Patch,
    /// The resource that holds the tasks. The spawner changes it only to add one.
    pub(crate) list: Pattern,
    pub(crate) waiter: Patch,
}

macro_rules! collider_trees_of {
    ($avian:literal) => {
        Handoff {
            spawner: Patch::new(Speed, concat!($avian, "::collider_tree::optimization::optimize_trees")),
            list: Pattern(concat!($avian, "::collider_tree::optimization::OptimizationTasks")),
            waiter: Patch::new(
                Speed,
                concat!($avian, "::collider_tree::optimization::block_on_optimize_trees"),
            ),
        }
    };
}

/// Those of avian 0.7, which the trials check.
pub(crate) const HANDOFFS: [Handoff; 2] = [collider_trees_of!("avian2d"), collider_trees_of!("avian3d")];

table!(TYPES: Pattern {
    STATE = Pattern("bevy_state::state::resources::State<*>");
    MESSAGE_QUEUE = Pattern("bevy_ecs::message::messages::Messages<*>");
    ASSET_EVENTS = Pattern("bevy_ecs::*::Messages<bevy_asset::event::AssetEvent<*");
    ENTITIES_TO_SYNC = Pattern("bevy_*::PendingSyncEntity*");
    ASSET_HANDLES = Pattern("bevy_asset::*");
    CAPTURED = Pattern("bevy_render::*::Captured");
    SCREENSHOT = Pattern("bevy_render::*::Screenshot");
    DEFERRED_PREPASS = Pattern("bevy_core_pipeline::*::DeferredPrepass");
    TRANSPARENCY_SETTINGS = Pattern("bevy_core_pipeline::*::OrderIndependentTransparencySettings");
    TILEMAP_CHUNK = Pattern("bevy_sprite_render::*::TilemapChunk");
    #[cfg(feature = "bevy-0-19")]
    SPRITE_MESH = Pattern("bevy_sprite::*::SpriteMesh");
});

table!(SHORT_TYPES: Pattern {
    MESSAGES = Pattern("Messages<*>");
    MESH_MATERIAL = Pattern("MeshMaterial2d<*>");
    PLAIN_MATERIAL = Pattern("ColorMaterial");
    NODE_MATERIAL = Pattern("MaterialNode<*>");
});

/// Bevy's components that are part of the gameplay. Stored checksums depend on this list.
pub(crate) const GAMEPLAY: [&str; 5] = ["Transform", "Visibility", "Text", "Text2d", "TextSpan"];
/// The others that a game sets and a snapshot shows. Stored snapshots depend on this list.
pub(crate) const LOOKS: [&str; 7] =
    ["Sprite", "ImageNode", "BackgroundColor", "TextColor", "Mesh2d", "Mesh3d", "ZIndex"];

/// Entities that Bevy spawns or not by its features, and that hold nothing but these names. The trials have them.
pub(crate) const PLACEHOLDERS: [&str; 3] =
    ["LineGizmoRenderer", "LineStripGizmoRenderer", "LineJointGizmoRenderer"];

/// Log lines about Retake's own doing or about the machine, by crate and message. The engine fixture
/// or the trials fail if one gets through.
pub(crate) const NOISE: &[(&str, Pattern)] = &[
    ("bevy_log", Pattern("Could not set global*")),
    ("bevy_asset", Pattern("Duplicate AssetLoader registered for Asset type `bevy_shader*")),
    ("bevy_render", Pattern("AdapterInfo {*")),
    ("bevy_render", Pattern("The selected adapter is using a driver*")),
    ("bevy_render", Pattern("*on this device*")),
    ("bevy_pbr", Pattern("*on this device*")),
    ("bevy_egui", Pattern("*on this device*")),
    ("bevy_egui", Pattern("Failed to *clipboard*")),
    ("bevy_pbr", Pattern("*GPU lacks support*")),
    ("bevy_core_pipeline", Pattern("*GPU lacks support*")),
    ("bevy_audio", Pattern("No audio device*")),
    ("bevy_kira_audio", Pattern("Failed to setup audio*")),
];

/// These report on the machine's drivers, so only their errors are news of the game.
#[rustfmt::skip]
pub(crate) const DRIVER_CRATES: &[&str] = &[
    "wgpu", "wgpu_core", "wgpu_hal", "wgpu_types", "naga", "naga_oil", "winit", "calloop", "calloop_wayland_source",
    "gilrs", "gilrs_core",
];

/// Other people's crates that use the render world only to draw, so that a test need not run it for them.
/// Each is in the trials.
#[cfg(feature = "render")]
pub(crate) const DRAW_ONLY_CRATES: [&str; 3] = ["bevy_ecs_tilemap", "bevy_egui", "bevy_framepace"];

/// Its widgets take their clicks from picking.
#[cfg(feature = "ui")]
pub(crate) const WIDGETS_CRATE: &str = "bevy_ui_widgets";

/// Their sounds do not pass through Bevy's own audio.
pub(crate) const OTHER_AUDIO_CRATES: [&str; 2] = ["bevy_kira_audio", "bevy_seedling"];

/// The engine's own crates, without `bevy_`. Plugins by others often have that prefix too.
#[rustfmt::skip]
const ENGINE_CRATES: &[&str] = &[
    "a11y", "android", "animation", "anti_alias", "app", "asset", "audio", "camera", "camera_controller",
    "clipboard", "color", "core_pipeline", "curve", "dev_tools", "diagnostic", "ecs", "extract", "feathers",
    "gilrs", "gizmos", "gizmos_render", "gltf", "image", "input", "input_focus", "internal", "light", "log",
    "material", "math", "mesh", "pbr", "picking", "platform", "post_process", "reflect", "remote", "render",
    "scene", "settings", "shader", "shape", "solari", "sprite", "sprite_render", "state", "tasks", "text",
    "time", "transform", "ui", "ui_render", "ui_widgets", "utils", "window", "winit", "world_serialization",
];

/// Whether a type, a system or a log target belongs to Bevy or to Retake.
pub(crate) fn is_engine(path: &str) -> bool {
    let owner = crate_of(path);
    owner == "retake_hooks" || owner.strip_prefix("bevy_").is_some_and(|name| ENGINE_CRATES.contains(&name))
}

/// A name in which each `*` stands for any text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern(pub(crate) &'static str);

impl Pattern {
    pub(crate) fn matches(self, name: &str) -> bool {
        let Some((middle, end)) = self.0.rsplit_once('*') else { return name == self.0 };
        let mut parts = middle.split('*');
        let rest = parts.next().and_then(|start| name.strip_prefix(start));
        parts.fold(rest, |rest, part| Some(rest?.split_once(part)?.1)).is_some_and(|rest| rest.ends_with(end))
    }

    /// What the one `*` of this pattern stands for in `name`.
    pub(crate) fn inside(self, name: &str) -> Option<&str> {
        let (start, end) = self.0.split_once('*')?;
        name.strip_prefix(start)?.strip_suffix(end)
    }
}

#[cfg(all(test, feature = "render", feature = "ui"))]
mod tests;
