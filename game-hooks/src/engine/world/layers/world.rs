//! The sprites, text and meshes that a 2D camera draws.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::{TextBounds, TextLayoutInfo};

use super::super::stage::object;
use super::super::ui;
use super::Scene;
use super::line::{Line, Placement, around, asset_name, corners, shows};
use crate::engine::compat::names;
use crate::stage::Values;

/// Describes one kind of thing that an entity draws, and gives its box in the entity's own space.
type Describe = fn(&Scene<'_>, Entity, &mut Line) -> Option<Rect>;

/// Back to front. The engine gives things of one depth no order, so they are sorted by their lines.
pub(super) fn lines(scene: &Scene<'_>, viewer: Entity, camera: &Camera) -> Vec<Line> {
    let world = scene.world;
    let Ok((_, eye)) = world.entity(viewer).get_components::<(&Camera2d, &GlobalTransform)>() else {
        return Vec::new();
    };
    let clip_from_world = camera.clip_from_view() * eye.to_matrix().inverse();
    let layers = |entity: Entity| world.get::<RenderLayers>(entity).cloned().unwrap_or_default();
    let kinds: [(Vec<Entity>, Describe); 3] = [
        (scene.entities_with::<Sprite>(), sprite),
        (scene.entities_with::<Text2d>(), text),
        (scene.entities_with::<Mesh2d>(), mesh),
    ];
    let mut drawn = Vec::new();
    for (entities, describe) in kinds {
        for entity in entities
            .into_iter()
            .filter(|&entity| layers(entity).intersects(&layers(viewer)) && scene.lists(entity))
        {
            let mut line = scene.line(entity);
            let Some(transform) = world.get::<GlobalTransform>(entity) else { continue };
            let Some(area) = describe(scene, entity, &mut line) else { continue };
            let placement = Placement::in_world(transform, area);
            if placement.transform.matrix2.determinant() != 0.0
                && is_in_view(clip_from_world * transform.to_matrix(), area)
            {
                line.place(&placement);
                drawn.push((transform.translation().z, line.to_string(), line));
            }
        }
    }
    // Adding zero turns -0 into 0.
    drawn
        .sort_by(|left, right| (left.0 + 0.0).total_cmp(&(right.0 + 0.0)).then_with(|| left.1.cmp(&right.1)));
    drawn.into_iter().map(|(.., line)| line).collect()
}

/// A mesh of unknown size has an empty box, and may reach into view from anywhere.
fn is_in_view(clip_from_local: Mat4, area: Rect) -> bool {
    let points = corners(area).map(|corner| clip_from_local.project_point3(corner.extend(0.0)));
    let seen = around(points.map(Vec3::truncate)).intersect(Rect::new(-1.0, -1.0, 1.0, 1.0));
    (area.is_empty() || !seen.is_empty())
        && points.iter().any(|point| point.z >= 0.0)
        && points.iter().any(|point| point.z <= 1.0)
}

fn anchored(world: &World, entity: Entity, size: Vec2) -> Option<Rect> {
    let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |anchor| anchor.as_vec());
    Some(Rect::from_center_size(-anchor * size, size.abs())).filter(|area| !area.is_empty())
}

fn sprite(scene: &Scene<'_>, entity: Entity, line: &mut Line) -> Option<Rect> {
    let sprite = scene.world.get::<Sprite>(entity).filter(|sprite| shows(sprite.color))?;
    scene.world.get_resource::<Assets<Image>>()?.get(&sprite.image)?;
    if sprite.image == Handle::default() {
        line.add("sprite");
    } else {
        line.add(format!("sprite {}", asset_name(sprite.image.path())));
    }
    line.cut(sprite.texture_atlas.as_ref(), sprite.rect, [sprite.flip_x, sprite.flip_y]);
    line.tint(sprite.color);
    line.look.image = Some(sprite.image.id());
    anchored(scene.world, entity, ui::sprite_size(scene.world, sprite)?)
}

fn text(scene: &Scene<'_>, entity: Entity, line: &mut Line) -> Option<Rect> {
    line.text(scene.world, entity);
    let (layout, bounds) =
        scene.world.entity(entity).get_components::<(&TextLayoutInfo, &TextBounds)>().ok()?;
    let size = Vec2::new(bounds.width.unwrap_or(layout.size.x), bounds.height.unwrap_or(layout.size.y));
    anchored(scene.world, entity, size).filter(|_| !line.is_empty())
}

fn mesh(scene: &Scene<'_>, entity: Entity, line: &mut Line) -> Option<Rect> {
    let (world, catalog) = (scene.world, scene.stage.catalog());
    // The engine may draw a sprite by giving it a mesh.
    let mesh = world.get::<Mesh2d>(entity).filter(|_| world.get::<Sprite>(entity).is_none())?;
    world.get_resource::<Assets<Mesh>>()?.get(&mesh.0)?;
    let (key, kind) = scene
        .stage
        .components(object(entity))
        .into_iter()
        .find_map(|key| Some((key, names::MESH_MATERIAL.inside(&catalog[key].short)?)))?;
    line.add(
        mesh.0.path().map_or_else(|| "mesh".to_owned(), |path| format!("mesh {}", asset_name(Some(path)))),
    );
    if !names::PLAIN_MATERIAL.matches(kind) {
        line.add(format!("material {kind}"));
    }
    let material =
        scene.stage.value(Some(object(entity)), key).and_then(|holder| ui::material(world, holder));
    let field = |name: &str| material?.reflect_ref().as_struct().ok()?.field(name);
    if let Some(Some(image)) =
        field("texture").and_then(|value| value.try_downcast_ref::<Option<Handle<Image>>>())
    {
        line.add(format!("image {}", asset_name(image.path())));
        line.look.image = Some(image.id());
    }
    if let Some(&colour) = field("color").and_then(|value| value.try_downcast_ref::<Color>()) {
        line.tint(colour);
    }
    let area = |aabb: &Aabb| Rect::from_corners(aabb.min().xy(), aabb.max().xy());
    Some(world.get::<Aabb>(entity).map(area).unwrap_or_default())
}

/// Whether the entity draws something flat that shows. `None` if it is no sprite, text or flat mesh.
pub(super) fn draws(scene: &Scene<'_>, entity: Entity) -> Option<bool> {
    let holder = scene.world.get_entity(entity).ok()?;
    let kinds: [(bool, Describe); 3] = [
        (holder.contains::<Sprite>(), sprite),
        (holder.contains::<Text2d>(), text),
        (holder.contains::<Mesh2d>(), mesh),
    ];
    let (_, describe) = kinds.into_iter().find(|(is_one, _)| *is_one)?;
    let mut line = scene.line(entity);
    Some(describe(scene, entity, &mut line).is_some() && !line.is_clear)
}
