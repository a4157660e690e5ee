//! What a camera may draw that a layers snapshot cannot describe, such as a tile map, particles or a 3D mesh.

use std::collections::BTreeMap;

use bevy::camera::visibility::{RenderLayers, VisibilityClass};
use bevy::prelude::*;

use super::super::stage::object;
use super::Scene;
use crate::find;
use crate::value::show::escape;

pub(super) fn lines(scene: &Scene<'_>, viewer: Entity) -> Vec<String> {
    let world = scene.world;
    let layers = |entity: Entity| world.get::<RenderLayers>(entity).cloned().unwrap_or_default();
    let is_listed = |object: EntityRef<'_>| {
        let is_flat =
            object.contains::<Sprite>() || object.contains::<Text2d>() || object.contains::<Mesh2d>();
        // Each kind of camera draws only its own kind of mesh.
        is_flat
            || object.contains::<Node>()
            || object.contains::<Mesh3d>() && world.get::<Camera2d>(viewer).is_some()
    };
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    // Whatever Bevy or a plugin draws in the world has a class.
    for entity in scene.entities_with::<VisibilityClass>() {
        let is_drawn = world.get::<VisibilityClass>(entity).is_some_and(|class| !class.is_empty());
        if is_drawn
            && !is_listed(world.entity(entity))
            && layers(entity).intersects(&layers(viewer))
            && scene.lists(entity)
        {
            *counts.entry(escape(&find::path(scene.stage, object(entity)))).or_default() += 1;
        }
    }
    let line = |(path, count): (String, usize)| match count {
        1 => format!("{path}: cannot be listed"),
        _ => format!("{path}: {count} that cannot be listed"),
    };
    counts.into_iter().map(line).collect()
}
