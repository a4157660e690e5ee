//! Telling Bevy's own crates from other people's.

use crate::catalog::crate_of;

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

/// Whether a type or a system is neither the engine's nor a dependency's.
pub(crate) fn is_games(path: &str, dependencies: &crate::catalog::Dependencies) -> bool {
    !is_engine(path) && !dependencies.have(path)
}
