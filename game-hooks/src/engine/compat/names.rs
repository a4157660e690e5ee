//! Every system that Retake patches, and every other name of Bevy's that it matches as text.
//!
//! The compiler cannot check these, since Bevy keeps most of them private. The tests below do, for each
//! version. They also check two lists that live outside the adapter: `TELLING` and `CLICKABLE`. A `*` stands for
//! any text.
//!
//! Two more patches for speed need no name: `shader_stubs` and `mipmaps`.

use retake_format::baseline::Layer;

pub(crate) use super::owner::{is_engine, is_games};
use super::patch::Patch;
use super::patch::Purpose::{Correctness, Speed};
pub(crate) use super::pattern::Pattern;
pub(crate) use crate::catalog::crate_of;
use crate::catalog::{Nature, Noticed};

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

table!(TYPES: Pattern {
    STATE = Pattern("bevy_state::state::resources::State<*>");
    MESSAGE_QUEUE = Pattern("bevy_ecs::message::messages::Messages<*>");
    ASSET_EVENTS = Pattern("bevy_ecs::*::Messages<bevy_asset::event::AssetEvent<*");
    ENTITIES_TO_SYNC = Pattern("bevy_*::PendingSyncEntity*");
    ASSET_HANDLES = Pattern("bevy_asset::*");
    HANDLE = Pattern("bevy_asset::handle::Handle<*>");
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

/// A resource that Bevy's `AudioPlugin` adds.
pub(crate) const AUDIO_SETTINGS: &str = "bevy_audio::volume::GlobalVolume";

/// Bevy's buttons, which `Button` names alike: the one with `Interaction`, in each version, and the widget.
pub(crate) const BUTTONS: [&str; 3] = [
    "bevy_ui::widget::button::Button",
    "bevy_ui::widget::button::DeprecatedButton",
    "bevy_ui_widgets::button::Button",
];

/// The path that one of Bevy's types has in the other version. A replay may use either.
pub(crate) fn alias(path: &str) -> Option<String> {
    const RENAMED: [[&str; 2]; 3] = [
        [BUTTONS[0], BUTTONS[1]],
        ["bevy_ui::focus::Interaction", "bevy_ui::focus::DeprecatedInteraction"],
        ["bevy_picking::pointer::PointerPress", "bevy_picking::pointer::PointerPressState"],
    ];
    const EVENTS: &str = "bevy_picking::events::";
    if let Some([old, new]) = RENAMED.iter().find(|paths| paths.contains(&path)) {
        return Some(if path == *old { *new } else { *old }.to_owned());
    }
    let event = path.strip_prefix(EVENTS)?.strip_prefix("Pointer")?;
    Some(match event.strip_prefix('<') {
        Some(inner) => format!("{EVENTS}Pointer{}", inner.strip_prefix(EVENTS)?.strip_suffix('>')?),
        None => format!("{EVENTS}Pointer<{EVENTS}{event}>"),
    })
}

/// Bevy's components that are part of the gameplay. Stored checksums depend on this list.
pub(crate) const GAMEPLAY: [&str; 5] = ["Transform", "Visibility", "Text", "Text2d", "TextSpan"];
/// The others that a game sets and a snapshot shows. Stored snapshots depend on this list.
pub(crate) const LOOKS: [&str; 7] =
    ["Sprite", "ImageNode", "BackgroundColor", "TextColor", "Mesh2d", "Mesh3d", "ZIndex"];

const fn noticed(layer: Layer, nature: Nature) -> Noticed {
    Noticed { layer, nature, computed: &[] }
}

/// Bevy's types that a baseline covers, by what a player notices of them. Stored baselines depend on this list.
pub(crate) const NOTICED: &[(Noticed, &[&str])] = &[
    (noticed(Layer::Gameplay, Nature::Plain), &["Transform", "Visibility"]),
    (noticed(Layer::Gameplay, Nature::Text), &["Text", "Text2d", "TextSpan"]),
    (noticed(Layer::Looks, Nature::Sprite), &["Sprite"]),
    (noticed(Layer::Looks, Nature::Mesh), &["Mesh2d", "Mesh3d", "MeshMaterial2d<*>", "MeshMaterial3d<*>"]),
    (noticed(Layer::Looks, Nature::Drawn), &["Node", "PointLight", "SpotLight", "DirectionalLight"]),
    (
        Noticed { computed: &["computed", "area", "aspect_ratio"], ..noticed(Layer::Looks, Nature::Drawn) },
        &["Camera", "Projection"],
    ),
    (
        noticed(Layer::Looks, Nature::Plain),
        &[
            "Anchor",
            "ImageNode",
            #[cfg(feature = "bevy-0-20")]
            "InlineImage",
            #[cfg(feature = "bevy-0-20")]
            "FixedNode",
            "MaterialNode<*>",
            "BackgroundColor",
            "BackgroundGradient",
            "BorderColor",
            "BorderGradient",
            "BoxShadow",
            "Outline",
            "UiTransform",
            "ScrollPosition",
            "ZIndex",
            "GlobalZIndex",
            "TextColor",
            "TextBackgroundColor",
            "TextFont",
            "TextLayout",
            "TextShadow",
            "InteractionDisabled",
            "Checked",
            "SliderValue",
            "ClearColor",
            "UiScale",
            "GlobalAmbientLight",
        ],
    ),
    (noticed(Layer::Sounds, Nature::Sound), &["AudioPlayer*", "PlaybackSettings"]),
];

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
    ("bevy_pbr", Pattern("*GPU lacks support*")),
    ("bevy_core_pipeline", Pattern("*GPU lacks support*")),
    ("bevy_audio", Pattern("No audio device*")),
];

/// These report on the machine's drivers, so only their errors are news of the game.
#[rustfmt::skip]
pub(crate) const DRIVER_CRATES: &[&str] = &[
    "wgpu", "wgpu_core", "wgpu_hal", "wgpu_types", "naga", "naga_oil", "winit", "calloop", "calloop_wayland_source",
    "gilrs", "gilrs_core",
];

/// Its widgets take their clicks from picking.
#[cfg(feature = "ui")]
pub(crate) const WIDGETS_CRATE: &str = "bevy_ui_widgets";

#[cfg(all(test, feature = "render", feature = "ui"))]
mod tests;
